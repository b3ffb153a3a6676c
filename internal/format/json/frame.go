package json

import (
	"io"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// frame reads until the next value is complete, and returns it unconsumed.
// An array or object may still be malformed: decoding it will tell.
func (d *Decoder) frame() ([]byte, error) {
	c, err := d.peek()
	if err != nil {
		return nil, err
	}
	if opensContainer(c) {
		return d.frameContainer()
	}
	return d.frameScalar()
}

func opensContainer(c byte) bool { return c == '{' || c == '[' }

// frameContainer goes by brackets, so that the value is checked only once, while it is decoded.
func (d *Decoder) frameContainer() ([]byte, error) {
	// A bracket that is never closed must not make the buffer swallow the stream,
	// so even while input flows, the scanner follows at this share of it.
	const checkedShare = 8
	var framer syntax.Framer
	for first := true; ; first = false {
		b := d.window()
		if end := framer.Find(b); end != syntax.Bad && d.fits(end) {
			return b[:end], nil
		}
		if first {
			d.resetScanner()
		}
		if d.In.Flowing() && d.fits(len(b)) {
			b = b[:len(b)/checkedShare]
		}
		if _, err := d.check(b); err != nil {
			return nil, err
		}
		if readErr := d.In.Fill(); readErr != nil {
			if _, err := d.check(d.window()); err != nil {
				return nil, err
			}
			return nil, d.withinValue(readErr)
		}
	}
}

func (d *Decoder) frameScalar() ([]byte, error) {
	d.resetScanner()
	for {
		b := d.window()
		if end, err := d.check(b); err != nil {
			return nil, err
		} else if end != syntax.Bad {
			return b[:end], d.checkRecordEnd(b, end)
		}
		if err := d.In.Fill(); err == io.EOF && d.Outer == 0 && d.scanner.EndsInNumber() {
			return d.In.Unread(), nil
		} else if err != nil {
			return nil, d.withinValue(err)
		}
	}
}

// iterates reports whether d is reading a record for Values or Elements, which encoding/json's quirks do not bind.
func (d *Decoder) iterates() bool { return d.Trail.Record > 0 }

// checkRecordEnd keeps Values and Elements from yielding the start of 2024-01-02 or of 007 as a number.
func (d *Decoder) checkRecordEnd(b []byte, end int) error {
	if !d.iterates() || !runsOn(b, end) {
		return nil
	}
	c, where, lead := b[end], "after top-level value", `""`
	if d.Outer > 0 {
		where, lead = "after array element", `[""`
	}
	err := &syntax.Error{Kind: kiln.KindSyntax, At: end, Read: int64(end) + 1, Message: syntax.Invalid(c, where), Sample: lead + string([]byte{c})}
	return d.placeError(engine.Malformed(b, err), b)
}

// runsOn reports whether b[:end] is a number, and what follows is neither white space nor punctuation.
func runsOn(b []byte, end int) bool {
	return end < len(b) && b[end-1]-'0' < 10 && !strings.ContainsRune(" \t\r\n,[]{}\"", rune(b[end]))
}

// withinValue turns a reader's error into that for a value which it cuts off.
func (d *Decoder) withinValue(err error) error {
	switch {
	case err != io.EOF:
		return err
	case d.iterates():
		return d.Truncated()
	}
	return io.ErrUnexpectedEOF
}

// window returns the unread input, up to the first byte that passes MaxBytes.
func (d *Decoder) window() []byte {
	b := d.In.Unread()
	if !d.fits(len(b)) {
		return b[:d.Config.Reader.MaxBytes+1]
	}
	return b
}

func (d *Decoder) fits(size int) bool { return int64(size) <= d.Config.Reader.MaxBytes }

func (d *Decoder) maxDepth() int { return d.Config.Reader.MaxDepth + d.Outer }

func (d *Decoder) resetScanner() {
	d.scanner.Reset(0, d.maxDepth())
	d.scanner.Nest(d.Outer)
}

// check has the scanner go on through b, the start of the window. It returns the end of the value, or syntax.Bad.
func (d *Decoder) check(b []byte) (end int, err error) {
	end, malformed := d.scanner.Scan(b)
	switch {
	case malformed != nil:
		return syntax.Bad, d.placeError(engine.Malformed(b, malformed), b)
	case !d.fits(end) || end == syntax.Bad && !d.fits(len(b)):
		return syntax.Bad, d.TooLong()
	}
	return end, nil
}
