package pack

import (
	"errors"
	"fmt"
	"io"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// A Decoder reads values from a stream, and holds one at a time.
type Decoder struct {
	in      stream.Buffer
	config  Config
	scanner format.Scanner
	symbols format.Symbols // which last for the whole stream
	err     error          // what ended the stream

	trail stream.Trail
	// outer counts the containers that Elements is within. They have been taken off config's MaxDepth.
	outer int
	// usual is a length that few of the recent values have passed.
	usual int
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader, c Config) Decoder {
	c.decoding.MakeTransient()
	return Decoder{in: stream.NewBuffer(r), config: c, err: c.err}
}

// Decode reads the next value into the target of v.
func (d *Decoder) Decode(v any) error {
	if d.err != nil {
		return d.err
	}
	if d.err = d.await(); d.err != nil {
		return d.err
	}
	d.trail.Record++
	_, err := d.decode(d.config.engine.TypeOf(v), v)
	if err == errCutOff {
		d.err = io.ErrUnexpectedEOF
		return d.err
	}
	return err
}

// errCutOff says that the stream ends within a value. An io.ErrUnexpectedEOF may be the reader's own.
var errCutOff = errors.New("cut off")

// InputOffset returns the number of bytes that have been passed.
func (d *Decoder) InputOffset() int64 { return d.in.Offset() }

// await reads until there is an unread byte.
func (d *Decoder) await() error {
	if len(d.in.Unread()) > 0 {
		return nil
	}
	return d.in.Fill()
}

// decode reads a value that must follow. goOn is that of a [stream.Source].
func (d *Decoder) decode(t *engine.Type, v any) (goOn bool, err error) {
	if d.err = d.checkSymbols(); d.err != nil {
		return false, d.err
	}
	if t == nil || d.callsUser(t) {
		d.in.KeepPrivate()
	} else if end, ok := d.decodeUnframed(t, v); ok {
		d.pass(end)
		return true, nil
	}
	var data []byte
	if data, d.err = d.frame(); d.err != nil {
		return false, d.err
	}
	goOn = true
	if err = engine.Unmarshal(t, data, v, &d.symbols, &d.config.decoding); err != nil {
		if user, ok := err.(*core.UserError); ok {
			err = user.Placed
		}
		goOn, err = stream.OnlyMismatches(err), d.placeError(err)
	}
	d.pass(len(data))
	return goOn, err
}

// decodeUnframed saves the pass that finds the value's end, by guessing that the buffer
// holds it. A failed try must leave no trace, so t must not run a user's code.
func (d *Decoder) decodeUnframed(t *engine.Type, v any) (end int, ok bool) {
	// Blocks for strings and slices are sized by the input ahead, so it should not be much more than the value.
	b := d.window()
	return engine.UnmarshalPrefix(t, b[:min(len(b), d.usual)], v, &d.symbols, &d.config.decoding)
}

func (d *Decoder) callsUser(t *engine.Type) bool {
	return t.CallsUser || len(d.config.decoding.Extensions) > 0
}

// checkSymbols holds what a Binc stream has defined so far against MaxMemory.
func (d *Decoder) checkSymbols() error {
	most := d.config.decoding.MaxMemory
	if d.symbols.Size() <= most {
		return nil
	}
	return d.placeError(&kiln.Error{Kind: kiln.KindLimit, Err: fmt.Errorf("binc: the stream's symbols take more than Limits.MaxMemory (%d bytes)", most)})
}

// pass consumes a value that has been decoded.
func (d *Decoder) pass(length int) {
	d.usual = max(length+length/4, d.usual-d.usual/64)
	d.symbols.EndValue()
	d.in.Consume(length)
	d.in.Trim()
}

// frame reads until the next value is complete, and returns it unconsumed.
func (d *Decoder) frame() ([]byte, error) {
	maxBytes := d.config.decoding.MaxBytes
	for d.resetScanner(maxBytes); ; {
		b := d.window()
		switch end, flaw := d.scanner.Scan(b); {
		case flaw == format.NoFlaw:
			return b[:end], nil
		case flaw == format.TooLong:
			return nil, d.placeError(engine.TooLong(d.config.decoding.Format, maxBytes))
		case flaw != format.CutOff:
			return nil, d.placeError(d.scanner.Error(b, flaw))
		}
		if err := d.in.Fill(); err == io.EOF {
			return nil, errCutOff
		} else if err != nil {
			return nil, err
		}
	}
}

// window returns as much of the unread input as one value may take.
func (d *Decoder) window() []byte {
	b := d.in.Unread()
	return b[:min(int64(len(b)), d.config.decoding.MaxBytes)]
}

func (d *Decoder) resetScanner(maxBytes int64) {
	d.scanner.Reset(d.config.decoding.Format, 0, d.config.decoding.MaxDepth+d.outer, &d.symbols)
	d.scanner.Limit(d.outer, maxBytes)
}

// placeError finishes an error about the start of the unread input.
func (d *Decoder) placeError(err error) error {
	if own, ok := err.(*kiln.Error); ok {
		d.trail.Mark(own)
	}
	return placed(err, d.in.Offset())
}
