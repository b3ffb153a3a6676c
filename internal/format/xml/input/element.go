package input

import (
	"encoding/xml"
	"errors"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// An Element is a well-formed element of a stream. It is valid until it is given to [Reader.Done].
type Element struct {
	Text    []byte
	Context wire.Context
	// made counts the bytes of a start tag that stands in for one that was a token.
	made int
	// size counts those of the stream.
	size int
}

// Place gives its line and column to an error that has an offset in the element's text.
func (e *Element) Place(err *kiln.Error) {
	err.Offset = max(err.Offset, int64(e.made))
	Place(err, e.Text, e.Context.Origin)
}

// Done passes an element.
func (r *Reader) Done(e *Element) {
	r.buffer.Consume(e.size)
	r.buffer.Trim()
}

// Next finds the next element, at any depth.
func (r *Reader) Next(e *Element) error {
	if len(r.empty) > 0 {
		r.closeEmpty()
	}
	for {
		depth := r.checker.Depth()
		p, err := r.next()
		if err != nil {
			return err
		}
		if p.Kind == syntax.StartToken {
			return r.take(e, p, depth)
		}
		if err := r.consume(p); err != nil {
			return err
		}
	}
}

// take reads all of the element that starts with p, inside depth others.
func (r *Reader) take(e *Element, p syntax.Piece, depth int) error {
	end, err := r.extend(p.End, depth)
	if err == nil {
		*e = Element{Text: r.buffer.Unread()[:end], Context: wire.Context{Origin: r.Position(), Namespaces: &r.Namespaces, Depth: depth}, size: end}
	}
	return err
}

// Rest finds the rest of the innermost element, which is to be read as if it had begun with start.
func (r *Reader) Rest(e *Element, start *xml.StartElement) error {
	*e = Element{Context: wire.Context{Namespaces: &r.Namespaces, Depth: r.checker.Depth(), Start: start}}
	r.text = append(r.text[:0], '<')
	switch {
	case len(r.empty) > 0:
		r.text = append(append(r.text, r.empty[:len(r.empty)-1]...), "/>"...)
		r.empty = r.empty[:0]
	case r.err != nil:
		return r.err
	case r.checker.Depth() == 0:
		return &kiln.Error{Kind: kiln.KindUsage, Err: errors.New("xml: DecodeElement is given a start element, but none is open")}
	default:
		r.text = append(append(r.text, r.checker.Innermost()...), '>')
		e.Context.Depth--
		var err error
		if e.size, err = r.extend(0, e.Context.Depth); err != nil {
			return err
		}
	}
	// The origin moves back over the tag that was made, so that what follows has its true place.
	e.made, e.Context.Origin = len(r.text), r.Position()
	e.Context.Origin.Offset -= int64(e.made)
	e.Context.Origin.Columns -= utf8.RuneCount(r.text)
	r.text = append(r.text, r.buffer.Unread()[:e.size]...)
	e.Text = r.text
	return nil
}
