package input

import (
	"encoding/xml"
	"errors"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// Token returns the next token. Its bytes are valid until the next call.
func (r *Reader) Token() (xml.Token, error) {
	if len(r.empty) > 0 {
		end := r.endElement(r.empty)
		r.closeEmpty()
		return end, nil
	}
	p, err := r.next()
	if err == nil {
		p, err = r.complete(p)
	}
	if err != nil {
		return nil, err
	}
	var token xml.Token
	switch raw := r.buffer.Unread()[:p.End]; p.Kind {
	case syntax.StartToken:
		return r.startElement(p)
	case syntax.EndToken:
		token = r.endElement(raw[len("</"):])
	default:
		token = syntax.Content(p.Kind, raw, &r.text)
	}
	if err := r.consume(p); err != nil {
		return nil, err
	}
	return token, nil
}

// complete extends a piece to the end of its token.
func (r *Reader) complete(p syntax.Piece) (_ syntax.Piece, err error) {
	for err == nil {
		b := r.buffer.Unread()
		if p.Kind == syntax.TextToken && p.End == len(b) {
			if more, err := r.fill(); !more {
				return p, err
			}
		} else if r.checker.Unfinished() || p.Kind == syntax.TextToken && b[p.End] != '<' {
			p, err = r.step(p.End)
		} else {
			_, err = r.extend(p.End, r.checker.Depth()) // which only checks the length
			break
		}
	}
	return p, err
}

// declare takes in the namespaces of a start tag, and returns its name.
func (r *Reader) declare(p syntax.Piece) (name wire.Name, err error) {
	b, depth := r.buffer.Unread(), r.checker.Depth()
	if p.Empty {
		depth++
	}
	if !wire.ScanAttrs(b, p.NameEnd, r.limits.MaxMemory, &r.attrs) {
		return name, r.fail(outOfMemory(r.limits.MaxMemory))
	}
	r.Namespaces.Declare(&r.names, b, r.attrs.List, depth)
	return wire.Name{Start: len("<"), Local: p.Local, End: p.NameEnd}, nil
}

func outOfMemory(maxMemory int64) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("xml: " + limit.Memory(maxMemory))}
}

func (r *Reader) startElement(p syntax.Piece) (xml.Token, error) {
	name, err := r.declare(p)
	if err != nil {
		return nil, err
	}
	b := r.buffer.Unread()
	start := r.Namespaces.StartElement(&r.names, b, name, r.attrs.List)
	if p.Empty {
		r.empty = append(r.empty, b[name.Start:name.End+1]...)
	}
	r.buffer.Consume(p.End)
	return start, nil
}

// endElement is given a name and the byte after it.
func (r *Reader) endElement(b []byte) xml.EndElement {
	local, end := syntax.Name(b, 0)
	return xml.EndElement{Name: r.Namespaces.Resolve(&r.names, b, wire.Name{Local: local, End: end}, true)}
}

func (r *Reader) closeEmpty() {
	r.empty = r.empty[:0]
	r.Namespaces.Leave(r.checker.Depth())
}

// Skip passes the rest of the innermost element. Outside any, it passes the rest of the stream.
func (r *Reader) Skip() error {
	switch {
	case len(r.empty) > 0:
		r.closeEmpty()
		return nil
	case r.err != nil:
		return r.err
	case r.checker.Depth() > 0:
		return r.discard(r.checker.Depth() - 1)
	}
	for {
		if _, err := r.Token(); err != nil {
			return err
		}
	}
}

// An Element is a well-formed element of a stream. It is valid until it is given to [Reader.Done].
type Element struct {
	Text    []byte
	Context wire.Context
	// Recording, if not nil, is read in place of Text, which may then be sloppy.
	Recording *wire.Recording
	// placeless says that its tokens come from a TokenReader, and so have no line.
	placeless bool
	// made counts the bytes of a start tag that stands in for one that was a token.
	made int
	// size counts those of the stream.
	size int
}

// Place gives its line and column to an error that has an offset in the element's text.
func (e *Element) Place(err *kiln.Error) {
	if e.placeless {
		return
	}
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
