package pack

import (
	"fmt"
	"io"
	"iter"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// A Decoder is the [codec.Framing] of a binary format.
type Decoder struct {
	streamDecoder
	scanner format.Scanner
	symbols format.Symbols // which last for the whole stream

	// usual is a length that few of the recent values have passed.
	usual int
}

// Init has a new decoder read from r.
func (d *Decoder) Init(r io.Reader, c *Config) {
	d.Start(stream.NewBuffer(r), c, &d.Config.Reader.DecodeOptions.DecodeOptions, d)
	d.Config.Reader.symbols = &d.symbols
}

// Values returns the values of a stream. c is the codec of T.
func Values[T any](c *Codec, r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		d := new(Decoder)
		d.Init(r, &c.Config)
		stream.Records(d.Values(c.Type()), yield)
	}
}

// DecodeNext reads a value that must follow.
func (d *Decoder) DecodeNext(t *engine.Type, v any) (goOn bool, err error) {
	d.Err = d.checkSymbols()
	if d.Err != nil {
		return false, d.Err
	}
	if t == nil || d.MayCallUser(t) {
		d.In.KeepPrivate()
	} else if end, ok := d.decodeUnframed(t, v); ok {
		d.pass(end)
		return true, nil
	}
	data, err := d.frame()
	if err != nil {
		d.Err = err
		return false, err
	}
	goOn = true
	switch failure := d.Config.Unmarshal(data, t, v).(type) {
	case *core.UserError:
		err = d.Place(failure.Placed)
	case *kiln.Error:
		goOn, err = stream.OnlyMismatches(failure), d.Place(failure)
	}
	d.pass(len(data))
	return goOn, err
}

// decodeUnframed saves the pass that finds the value's end, by guessing that the buffer
// holds it. A failed try must leave no trace, so t must not run a user's code.
func (d *Decoder) decodeUnframed(t *engine.Type, v any) (end int, ok bool) {
	// Blocks for strings and slices are sized by the input ahead, so it should not be much more than the value.
	b := d.window()
	return d.Config.Reader.decodePrefix(b[:min(len(b), d.usual)], t, v)
}

// MayCallUser reports whether decoding a t may run a user's code.
func (d *Decoder) MayCallUser(t *engine.Type) bool {
	return t.CallsUser || len(d.Config.Reader.Extensions) > 0
}

// checkSymbols holds what a Binc stream has defined so far against MaxMemory.
func (d *Decoder) checkSymbols() error {
	maxMemory := d.Config.Reader.MaxMemory
	if d.symbols.Size() <= maxMemory {
		return nil
	}
	return d.Error(kiln.KindLimit, fmt.Sprintf("the stream's symbols take more than Limits.MaxMemory (%d bytes)", maxMemory))
}

// pass consumes a value that has been decoded.
func (d *Decoder) pass(length int) {
	d.usual = max(length+length/4, d.usual-d.usual/64)
	d.symbols.EndValue()
	d.In.Consume(length)
	d.In.Trim()
}

// frame reads until the next value is complete, and returns it unconsumed.
func (d *Decoder) frame() ([]byte, error) {
	d.resetScanner(d.Config.Reader.MaxBytes)
	for {
		b := d.window()
		switch end, flaw := d.scanner.Scan(b); {
		case flaw == format.NoFlaw:
			return b[:end], nil
		case flaw == format.TooLong:
			return nil, d.TooLong()
		case flaw != format.CutOff:
			return nil, d.Place(d.scanner.Error(b, flaw))
		}
		if err := d.In.Fill(); err == io.EOF {
			return nil, codec.ErrCutOff
		} else if err != nil {
			return nil, err
		}
	}
}

// window returns as much of the unread input as one value may take.
func (d *Decoder) window() []byte {
	b := d.In.Unread()
	return b[:min(int64(len(b)), d.Config.Reader.MaxBytes)]
}

func (d *Decoder) resetScanner(maxBytes int64) {
	d.scanner.Reset(d.Config.Reader.Format, 0, d.Config.Reader.MaxDepth+d.Outer, &d.symbols)
	d.scanner.Limit(d.Outer, maxBytes)
}

// Place finishes an error about the start of the unread input.
func (d *Decoder) Place(err *kiln.Error) error {
	d.Trail.Mark(err)
	if err.Kind != kiln.KindUsage {
		err.Offset += d.In.Offset()
	}
	return err
}
