package json

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// A Decoder reads values from a stream, and holds one at a time. It may read
// beyond the value that it returns, but never waits for more than that value needs.
type Decoder struct {
	in      stream.Buffer
	config  config
	scanner syntax.Scanner
	started bool  // the place for a byte order mark has been passed
	err     error // what ended the stream

	tokens tokenState
	trail  stream.Trail // kept by Values and Elements
	// outer counts the arrays and objects that Elements is within. They have been taken off config's MaxDepth.
	outer int
	// lineEnd is the offset of the end of the last line that held several values.
	lineEnd int64
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader) *Decoder { return newDecoder(r, defaults) }

func newDecoder(r io.Reader, c config) *Decoder {
	c.decoding.MakeTransient()
	return &Decoder{in: stream.NewTextBuffer(r), config: c, err: c.err}
}

// UseNumber sets [Options.UseNumber].
func (d *Decoder) UseNumber() { d.config.decoding.UseNumber = true }

// DisallowUnknownFields sets [Options.DisallowUnknownFields].
func (d *Decoder) DisallowUnknownFields() { d.config.decoding.DisallowUnknownFields = true }

// Buffered returns the input that has been read but not decoded. It is valid until the next call.
func (d *Decoder) Buffered() io.Reader { return bytes.NewReader(d.in.Unread()) }

// InputOffset returns the number of bytes up to the end of the last value or token returned.
func (d *Decoder) InputOffset() int64 { return d.in.Offset() }

// Decode reads the next value into v, as [Unmarshal] does. It returns io.EOF at
// a clean end and io.ErrUnexpectedEOF within a value. After a value that only
// does not fit v, the next can still be read.
func (d *Decoder) Decode(v any) error {
	if d.err != nil {
		return d.err
	}
	if d.readsLines() {
		_, err := d.decodeLine(d.config.typeOf(v), v)
		return err
	}
	if err := d.passSeparator(); err != nil {
		return err
	}
	_, err := d.decodeValue(d.config.typeOf(v), v)
	if d.err == nil {
		d.tokens.endValue()
	}
	return err
}

// decodeValue decodes the next value, whatever the tokens before it were. goOn is that of a [stream.Source].
func (d *Decoder) decodeValue(t *engine.Type, v any) (goOn bool, err error) {
	before := d.in.Offset()
	data, err := d.frame()
	if err != nil {
		d.err = err
		return false, err
	}
	if t != nil && t.CallsUser {
		d.in.KeepPrivate()
	}
	goOn, err = d.pass(data, before, engine.Unmarshal(t, data, 0, v, &d.config.decoding))
	d.in.Trim()
	return goOn, err
}

// pass consumes a framed value, unless it is malformed, and finishes the
// engine's error about it. before is the offset at which the last value ended.
func (d *Decoder) pass(data []byte, before int64, err error) (goOn bool, _ error) {
	if err == nil {
		d.in.Consume(len(data))
		return true, nil
	}
	d.resetScanner()
	if _, d.err = d.check(d.window()); d.err != nil {
		return false, d.err
	}
	_, fromUser := err.(*core.UserError)
	goOn = fromUser || stream.OnlyMismatches(err)
	err = d.valueError(err, data, before)
	d.in.Consume(len(data))
	return goOn, err
}

// valueError finishes the engine's error about the value that has been framed as data.
func (d *Decoder) valueError(err error, data []byte, before int64) error {
	user, fromUser := err.(*core.UserError)
	if fromUser && d.iterates() {
		// Only a Decoder must return it bare, as encoding/json does.
		d.trail.Mark(user.Placed)
		locate(user.Placed, data, d.in.Position())
		return user.Placed
	}
	if mismatch, ok := errors.AsType[*stdjson.UnmarshalTypeError](err); ok {
		mismatch.Offset += d.in.Offset() - before // encoding/json counts from the end of the last value
	}
	return d.placeError(err, data)
}

// placeError finishes an error about data, which is the start of the unread input.
func (d *Decoder) placeError(err error, data []byte) error {
	if own, ok := err.(*kiln.Error); ok {
		d.trail.Mark(own)
	}
	return decodingError(err, data, d.in.Position())
}

// peek consumes white space, and returns the byte after it.
func (d *Decoder) peek() (byte, error) {
	if b := d.in.Unread(); len(b) > 0 && b[0] > ' ' && d.started {
		return b[0], nil
	}
	return d.peekPastSpace()
}

// peekRecord is peek between records, where each of several joined files may have left a byte order mark.
func (d *Decoder) peekRecord() error {
	c, err := d.peek()
	if c == syntax.ByteOrderMark[0] {
		d.in.Position() // which makes the mark the start of the buffer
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
		b := d.in.Unread()
		if i = syntax.SkipLayout(b, i); i < len(b) && d.started {
			d.in.Consume(i)
			return b[i], nil
		}
		if i > maxKept {
			d.in.Consume(i)
			i = 0
		}
		if err := d.in.Fill(); err != nil {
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
	b := d.in.Unread()
	d.in.ConsumeInvisible(syntax.SkipByteOrderMark(b))
	d.started = len(b) >= len(syntax.ByteOrderMark) || !bytes.HasPrefix([]byte(syntax.ByteOrderMark), b)
}
