package protobuf

import (
	"encoding/binary"
	"io"
	"iter"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/protobuf/engine"
)

// A Decoder is the [codec.Framing] of messages that each follow their length.
type Decoder struct{ streamDecoder }

// Init has a new decoder read from r.
func (d *Decoder) Init(r io.Reader, c *Config) {
	d.Start(stream.NewBuffer(r), c, &d.Config.Reader, d)
}

// Values returns the messages of a stream. c is the codec of T.
func Values[T any](c *Codec, r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		d := new(Decoder)
		d.Init(r, &c.Config)
		stream.Records(d.Values(c.Type()), yield)
	}
}

// DecodeNext reads a message that must follow.
func (d *Decoder) DecodeNext(t *engine.Type, v any) (goOn bool, err error) {
	if t == nil || d.MayCallUser(t) {
		d.In.KeepPrivate()
	}
	start, end, err := d.frame()
	if err != nil {
		d.Err = err
		return false, err
	}
	goOn = true
	if failure, ok := d.Config.Unmarshal(d.In.Unread()[start:end], t, v).(*kiln.Error); ok {
		placed := *failure // since that of a bad tag serves every call
		if placed.Kind != kiln.KindUsage {
			placed.Offset += int64(start)
		}
		goOn, err = stream.OnlyMismatches(failure), d.Place(&placed)
	}
	d.In.Consume(end)
	d.In.Trim()
	return goOn, err
}

// frame reads until the next message is complete, and returns its bounds in the unread input.
func (d *Decoder) frame() (start, end int, err error) {
	for {
		b := d.In.Unread()
		switch length, size := binary.Uvarint(b); {
		case size < 0:
			return 0, 0, d.Error(kiln.KindSyntax, "the length before a message is malformed")
		case size > 0 && length > uint64(d.Config.Reader.MaxBytes):
			return 0, 0, d.TooLong()
		case size > 0 && length <= uint64(len(b)-size):
			return size, size + int(length), nil
		}
		if err := d.In.Fill(); err == io.EOF {
			return 0, 0, codec.ErrCutOff
		} else if err != nil {
			return 0, 0, err
		}
	}
}

// MayCallUser reports whether decoding a t may run code that is not Kiln's.
func (d *Decoder) MayCallUser(t *engine.Type) bool { return t.CallsUser || engine.NotesOf(t).Foreign }

// Place finishes an error about the start of the unread input.
func (d *Decoder) Place(err *kiln.Error) error {
	d.Trail.Mark(err)
	if err.Kind != kiln.KindUsage {
		err.Offset += d.In.Offset()
	}
	return err
}
