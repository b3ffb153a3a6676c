package json

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"iter"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// A Decoder is the [codec.Framing] of JSON, with the tokens of encoding/json's decoder.
type Decoder struct {
	streamDecoder
	scanner syntax.Scanner
	started bool // the place for a byte order mark has been passed

	tokens tokenState
	// lineEnd is the offset of the end of the last line that held several values.
	lineEnd int64
}

// Init has a new decoder read from r.
func (d *Decoder) Init(r io.Reader, c *Config) {
	d.Start(stream.NewTextBuffer(r), c, &d.Config.Reader.DecodeOptions.DecodeOptions, d)
}

// Values returns the values of a stream. c is the codec of T.
func Values[T any](c *Codec, r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		d := new(Decoder)
		d.Init(r, &c.Config)
		if c.Config.Reader.Workers > 1 {
			decodeInParallel(d, c.Type(), yield)
			return
		}
		stream.Records(d.Values(c.Type()), yield)
	}
}

// Options returns those of the values to come. Their limits must not be changed.
func (d *Decoder) Options() *wire.DecodeOptions { return &d.Config.Reader.DecodeOptions }

// Buffered returns the input that has been read but not decoded.
func (d *Decoder) Buffered() io.Reader { return bytes.NewReader(d.In.Unread()) }

// Decode reads the next value, which may follow tokens. Like encoding/json it counts no records.
func (d *Decoder) Decode(v any) error {
	if d.Err != nil {
		return d.Err
	}
	if d.readsLines() {
		_, err := d.decodeLine(d.Config.Engine.TypeOf(v), v)
		return err
	}
	if err := d.passSeparator(); err != nil {
		return err
	}
	_, err := d.DecodeNext(d.Config.Engine.TypeOf(v), v)
	if d.Err == nil {
		d.tokens.endValue()
	}
	return err
}

// MayCallUser reports whether decoding a t may run a user's code.
func (d *Decoder) MayCallUser(t *engine.Type) bool { return t.CallsUser }

// DecodeNext decodes the next value, whatever the tokens before it were.
func (d *Decoder) DecodeNext(t *engine.Type, v any) (goOn bool, err error) {
	if d.readsLines() {
		return d.decodeLine(t, v)
	}
	before := d.In.Offset()
	data, err := d.frame()
	if err != nil {
		d.Err = err
		return false, err
	}
	if t != nil && t.CallsUser {
		d.In.KeepPrivate()
	}
	goOn, err = d.pass(data, before, d.Config.Unmarshal(data, t, v))
	d.In.Trim()
	return goOn, err
}

// pass consumes a framed value, unless it is malformed, and finishes the
// engine's error about it. before is the offset at which the last value ended.
func (d *Decoder) pass(data []byte, before int64, err error) (goOn bool, _ error) {
	if err == nil {
		d.In.Consume(len(data))
		return true, nil
	}
	d.resetScanner()
	_, d.Err = d.check(d.window())
	if d.Err != nil {
		return false, d.Err
	}
	_, fromUser := err.(*core.UserError)
	goOn = fromUser || stream.OnlyMismatches(err)
	err = d.valueError(err, data, before)
	d.In.Consume(len(data))
	return goOn, err
}

// valueError finishes the engine's error about the value that has been framed as data.
func (d *Decoder) valueError(err error, data []byte, before int64) error {
	user, fromUser := err.(*core.UserError)
	if fromUser && d.iterates() {
		// Only a Decoder must return it bare, as encoding/json does.
		d.Trail.Mark(user.Placed)
		locate(user.Placed, data, d.In.Position())
		return user.Placed
	}
	if mismatch, ok := errors.AsType[*stdjson.UnmarshalTypeError](err); ok {
		mismatch.Offset += d.In.Offset() - before // encoding/json counts from the end of the last value
	}
	return d.placeError(err, data)
}

// placeError finishes an error about data, which is the start of the unread input.
func (d *Decoder) placeError(err error, data []byte) error {
	if own, ok := err.(*kiln.Error); ok {
		d.Trail.Mark(own)
	}
	return d.Config.Reader.errors.finish(err, data, d.In.Position())
}

// Place is placeError for an error without an offset.
func (d *Decoder) Place(err *kiln.Error) error { return d.placeError(err, nil) }

// peek consumes white space, and returns the byte after it.
func (d *Decoder) peek() (byte, error) {
	if b := d.In.Unread(); len(b) > 0 && b[0] > ' ' && d.started {
		return b[0], nil
	}
	return d.peekPastSpace()
}

// Await is peek between records, where each of several joined files may have left a byte order mark.
func (d *Decoder) Await() error {
	c, err := d.peek()
	if c == syntax.ByteOrderMark[0] {
		d.In.Position() // which makes the mark the start of the buffer
		d.started = false
		_, err = d.peek()
	}
	return err
}

func (d *Decoder) peekPastSpace() (byte, error) {
	// Trailing white space stays in Buffered, as in encoding/json, unless there is much of it.
	const maxKept = 4 << 10
	for i := 0; ; {
		if !d.started {
			d.passByteOrderMark()
		}
		b := d.In.Unread()
		i = syntax.SkipLayout(b, i)
		if i < len(b) && d.started {
			d.In.Consume(i)
			return b[i], nil
		}
		if i > maxKept {
			d.In.Consume(i)
			i = 0
		}
		if err := d.In.Fill(); err != nil {
			if err == io.EOF && !d.started && len(b) > 0 { // the stream ends within what might have been a mark
				d.started = true
				return b[0], nil
			}
			return 0, err
		}
	}
}

// passByteOrderMark sets started, once enough has been read to tell whether there is a mark.
func (d *Decoder) passByteOrderMark() {
	b := d.In.Unread()
	d.In.ConsumeInvisible(syntax.SkipByteOrderMark(b))
	d.started = len(b) >= len(syntax.ByteOrderMark) || !bytes.HasPrefix([]byte(syntax.ByteOrderMark), b)
}
