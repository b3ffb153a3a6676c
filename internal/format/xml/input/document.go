package input

import (
	"bytes"
	"io"
	"math"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml/syntax"
)

// A Document is input that is all at hand.
type Document struct {
	// Text is the input in UTF-8, and Root the position of its first start tag.
	Text []byte
	Root int
	// Origin is the place of the start of Text.
	Origin place.Position
	// flaw says why Text ends before the input does.
	flaw error
}

// Open finds the first element of data. Its error is io.EOF if there is none, or a *kiln.Error with an offset in Text.
func (d *Document) Open(data []byte, maxBytes int64, custom Converter) error {
	d.Text = data
	if int64(len(data)) > maxBytes {
		return codec.TooLong("xml", maxBytes)
	}
	if atStartTag(data, 0) && data[1] != 0 { // a NUL there would be UTF-16's or UTF-32's
		return nil
	}
	var saved encoding
	stated, mark := saved.open(data)
	if stated != charset.UTF8 {
		d.Text, d.flaw = stated.Decode(data[mark:])
	} else if mark > 0 {
		d.Root = mark
		d.Origin.Columns-- // it is a character, but takes no column
	}

	// The prolog (XML 1.0, section 2.8), in which encoding/xml allows text too.
	for c := (syntax.Checker{MaxDepth: 1}); c.Unfinished() || !atStartTag(d.Text, d.Root); {
		start, p := d.Root, c.Step(d.Text, d.Root)
		if p.End == syntax.Bad {
			return d.explain(&c, start)
		}
		d.Root = p.End
		if p.Kind != syntax.Declaration {
			continue
		}
		convert, err := saved.declare(d.Text[start:p.End], custom)
		if convert != nil {
			err = d.convertRest(convert, maxBytes)
		}
		if err != nil {
			return syntax.Errorf(start, "%w", err)
		}
	}
	return nil
}

func atStartTag(b []byte, i int) bool {
	return i+1 < len(b) && b[i] == '<' && b[i+1] != '?' && b[i+1] != '!' && b[i+1] != '/'
}

func (d *Document) convertRest(convert func(io.Reader) (io.Reader, error), maxBytes int64) error {
	r, err := convert(bytes.NewReader(d.Text[d.Root:]))
	if err != nil {
		return err
	}
	// No byte stands for more than one character, of at most four bytes.
	const growth = 4
	text := bytes.NewBuffer(make([]byte, 0, len(d.Text)+len(d.Text)/8+bytes.MinRead))
	text.Write(d.Text[:d.Root])
	_, d.flaw = text.ReadFrom(io.LimitReader(r, min(maxBytes, math.MaxInt64/growth)*growth))
	d.Text = text.Bytes()
	return nil
}

// Check returns what is wrong with the first element, whatever it is decoded into. Nothing after that is looked at.
func (d *Document) Check(maxDepth int) error {
	c := syntax.Checker{MaxDepth: maxDepth}
	if at, ok := c.Pass(d.Text, d.Root, 0); !ok {
		return d.explain(&c, at)
	}
	return nil
}

func (d *Document) explain(c *syntax.Checker, at int) error {
	var err *kiln.Error
	var boundary syntax.Boundary
	if d.flaw != nil && !boundary.Complete(c, d.Text[at:]) {
		err = syntax.Errorf(len(d.Text), "%w", d.flaw)
	} else if err = c.Explain(d.Text, at, true); err == nil {
		return io.EOF
	}
	err.Path = syntax.PathTo(d.Text, at)
	return err
}

// Place gives its line and column to an error that has an offset in text, which stands at origin.
func Place(err *kiln.Error, text []byte, origin place.Position) {
	if err.Kind == kiln.KindUsage { // for which the input is not to blame
		err.Offset = 0
		return
	}
	at := origin.After(text[:err.Offset])
	err.Offset, err.Line, err.Column = at.Offset, at.Lines+1, max(at.Columns, 0)+1
	if malformed, ok := err.Err.(*syntax.Error); ok {
		malformed.Standard.Line += origin.Lines
	}
}
