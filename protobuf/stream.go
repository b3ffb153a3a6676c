package protobuf

import (
	"io"
	"iter"

	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/format/protobuf"
)

// An Encoder writes messages to a stream, each after its length as a varint.
// That is the form of protobuf-go's package protodelim, and of Java's writeDelimitedTo.
type Encoder struct{ stream protobuf.Encoder }

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return Options{}.NewEncoder(w) }

// NewEncoder is [NewEncoder] with these options.
func (o Options) NewEncoder(w io.Writer) *Encoder {
	c := o.config()
	return &Encoder{codec.NewEncoder(w, c.Writer, c.Err)}
}

// Encode writes v in one call of Write, or nothing if v cannot be encoded.
// Once the writer has failed, every call returns its error.
func (e *Encoder) Encode(v any) error { return e.stream.Encode(v) }

// A Decoder reads what an [Encoder] writes, and holds one message at a time. It may read
// beyond the message that it returns, but never waits for more than that message needs.
type Decoder struct{ stream protobuf.Decoder }

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader) *Decoder { return Options{}.NewDecoder(r) }

// NewDecoder is [NewDecoder] with these options.
func (o Options) NewDecoder(r io.Reader) *Decoder {
	c, d := o.config(), new(Decoder)
	d.stream.Init(r, &c)
	return d
}

// Decode reads the next message into v, as [Unmarshal] does. It returns io.EOF at a clean end and
// io.ErrUnexpectedEOF within a message. After an error that lies inside a message, the next can still be read.
func (d *Decoder) Decode(v any) error { return d.stream.Decode(v) }

// InputOffset returns the number of bytes up to the end of the last whole message.
// After io.ErrUnexpectedEOF, that is where the good data ends.
func (d *Decoder) InputOffset() int64 { return d.stream.InputOffset() }

// Values returns the messages that an [Encoder] has written to r, each decoded into a zero T. A generated message
// must not be copied, so for one of those T is its pointer type. A message that only does not fit T comes with an error,
// and iteration can go on. Any other error is the last thing yielded. For a torn last message it holds a [kiln.TruncatedError].
func Values[T any](r io.Reader) iter.Seq2[T, error] { return For[T](Options{}).Values(r) }
