package json

import (
	"bytes"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// readsLines reports whether the next value is a line, which it is not within brackets that Token has opened.
func (d *Decoder) readsLines() bool { return d.Config.Reader.LineDelimited && len(d.tokens.outer) == 0 }

// decodeLine is DecodeNext for LineDelimited. Framing by the line break alone
// keeps a line that lacks its closing bracket from swallowing the good ones after it.
func (d *Decoder) decodeLine(t *engine.Type, v any) (goOn bool, err error) {
	if t != nil && t.CallsUser {
		d.In.KeepPrivate()
	}
	before := d.In.Offset()
	line, last, err := d.frameLine()
	d.Err = err
	if err != nil {
		return false, err
	}
	if !d.fits(len(line)) {
		err = d.TooLong()
		d.Err = d.dropLine()
		return d.Err != io.EOF, err
	}
	if first := firstOfJoined(line); first != syntax.Bad {
		d.lineEnd = d.In.Offset() + int64(len(line))
		line = line[:first]
	} else if last && d.isCutOff(line) {
		d.Err = d.withinValue(io.EOF)
		return false, d.Err
	}
	goOn, err = d.passLine(line, before, d.Config.Unmarshal(line, t, v))
	d.In.Trim()
	return goOn, err
}

// frameLine reads to the end of the next line that is not blank, and returns it unconsumed and without its line break.
// Of a line that passes MaxBytes it may return only the start. last says that the stream ends without a break.
func (d *Decoder) frameLine() (line []byte, last bool, err error) {
	if err := d.Await(); err != nil {
		return nil, false, err
	}
	for searched := int(max(d.lineEnd-d.In.Offset(), 0)); ; {
		b := d.In.Unread()
		if end := bytes.IndexByte(b[searched:], '\n'); end >= 0 {
			return trimReturn(b[:searched+end]), false, nil
		}
		line = trimReturn(b)
		if !d.fits(len(line)) {
			return line, false, nil
		}
		searched = len(b)
		if err := d.In.Fill(); err == io.EOF {
			return d.In.Unread()[:len(line)], true, nil
		} else if err != nil {
			return nil, false, err
		}
	}
}

func trimReturn(line []byte) []byte { return bytes.TrimSuffix(line, []byte("\r")) }

// firstOfJoined returns the length of the object or array that a line starts with, if another
// follows it, as where something was appended to a file without a last line break. Else it returns syntax.Bad.
func firstOfJoined(line []byte) int {
	if !opensContainer(line[0]) {
		return syntax.Bad
	}
	end := new(syntax.Framer).Find(line)
	if end == syntax.Bad || !opensContainer(syntax.At(line, syntax.SkipLayout(line, end))) {
		return syntax.Bad
	}
	return end
}

// plainLineLength returns the length of the line that b starts with, or syntax.Bad if it must be left to decodeLine.
func (d *Decoder) plainLineLength(b []byte) int {
	if d.In.Offset() < d.lineEnd || syntax.At(b, 0) == syntax.ByteOrderMark[0] {
		return syntax.Bad
	}
	line, _, complete := bytes.Cut(b, []byte("\n"))
	if !complete || firstOfJoined(line) != syntax.Bad {
		return syntax.Bad
	}
	return len(trimReturn(line))
}

// dropLine consumes the rest of a line of any length.
func (d *Decoder) dropLine() error {
	for {
		b := d.In.Unread()
		if end := bytes.IndexByte(b, '\n'); end >= 0 {
			d.In.Consume(end)
			return nil
		}
		d.In.Consume(len(b))
		if err := d.In.Fill(); err != nil {
			return err
		}
	}
}

// isCutOff reports whether b is the start of a value, and not all of one.
func (d *Decoder) isCutOff(b []byte) bool {
	d.resetScanner()
	end, malformed := d.scanner.Scan(b)
	return end == syntax.Bad && malformed == nil && !d.scanner.EndsInNumber()
}

// passLine is pass for a line, which is consumed whatever is wrong with it.
func (d *Decoder) passLine(line []byte, before int64, err error) (goOn bool, _ error) {
	own, _ := err.(*kiln.Error)
	if own != nil {
		explainSecondValue(own)
	}
	if err != nil {
		err = d.valueError(err, line, before)
	}
	d.In.Consume(len(line))
	return own == nil || own.Kind != kiln.KindUsage, err
}

// explainSecondValue replaces Unmarshal's advice on input that holds several values.
func explainSecondValue(err *kiln.Error) {
	if malformed, ok := err.Err.(*syntax.Error); ok && malformed.Hint == syntax.SeveralValues {
		malformed.Hint = "with Options.LineDelimited, only objects and arrays may share a line"
	}
}
