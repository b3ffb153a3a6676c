package input

import (
	"bytes"
	"encoding/xml"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// A Delegate takes the place of a [Reader] where Kiln's grammar does not apply: for sloppy input, raw tokens
// and a TokenReader. A decoder of encoding/xml makes and balances the tokens. The Reader still
// converts the input, and keeps its place, the open elements and the error.
type Delegate struct {
	Rules wire.Rules

	r        *Reader
	standard *xml.Decoder
	// meter is the input of standard, and nil for a TokenReader.
	meter *meter
	// passed counts the unread bytes that have become tokens, and lines those lines that standard has not seen.
	passed, lines int
	// name is that of the last start tag, as it was written.
	name      []byte
	recording wire.Recording
}

// DelegateTo returns a delegate that reads tokens, and never the stream of r.
func (r *Reader) DelegateTo(tokens xml.TokenReader) *Delegate {
	r.begun = true
	return &Delegate{r: r, standard: xml.NewTokenDecoder(tokens)}
}

// Delegate returns a delegate that goes on from where r stands, for good.
func (r *Reader) Delegate() *Delegate {
	d := &Delegate{r: r, meter: &meter{r: r}, lines: r.Position().Lines}
	d.standard = xml.NewDecoder(d.meter)

	// The decoder is first shown the tags that are open, so that it knows their names and their namespaces.
	isEmpty := len(r.empty) > 0
	if isEmpty {
		r.checker.Open(r.empty[:len(r.empty)-1])
		r.empty = nil
	}
	d.meter.prelude = r.Namespaces.StartTags(r.checker.Names())
	if isEmpty {
		d.meter.prelude = append(bytes.TrimSuffix(d.meter.prelude, []byte(">")), "/>"...)
	}
	for range r.checker.Depth() {
		if _, err := d.standard.Token(); err != nil {
			r.err = err
		}
	}
	return d
}

// Token is that of the Reader.
func (d *Delegate) Token() (xml.Token, error) {
	token, err := d.balanced()
	if err != nil {
		return nil, err
	}
	if err := d.handOut(token); err != nil {
		return nil, err
	}
	return token, nil
}

// RawToken returns the next token as it was written. It opens and closes no element.
func (d *Delegate) RawToken() (xml.Token, error) {
	token, err := d.read((*xml.Decoder).RawToken)
	if err != nil {
		return token, err // a TokenReader may give both
	}
	if err := d.consume(token); err != nil {
		return nil, err
	}
	return token, nil
}

// Skip is that of the Reader.
func (d *Delegate) Skip() error {
	for open := 1; open > 0; {
		token, err := d.Token()
		if err != nil {
			return err
		}
		open += nesting(token)
	}
	return nil
}

// nesting returns how a token changes the number of open elements.
func nesting(token xml.Token) int {
	switch token.(type) {
	case xml.StartElement:
		return 1
	case xml.EndElement:
		return -1
	}
	return 0
}

// Next is that of the Reader.
func (d *Delegate) Next(e *Element) error {
	for {
		token, err := d.balanced()
		if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok {
			d.r.Namespaces.DeclareToken(start, d.r.checker.Depth())
			return d.Rest(e, &start)
		}
		if err := d.handOut(token); err != nil {
			return err
		}
	}
}

// Rest is that of the Reader.
func (d *Delegate) Rest(e *Element, start *xml.StartElement) error {
	r := d.r
	context := wire.Context{Origin: r.Position(), Namespaces: &r.Namespaces, Depth: max(r.checker.Depth()-1, 0)}
	if err := d.record(*start); err != nil {
		d.recording.Reset()
		r.err = err // even a TokenReader's, since the tokens before it are lost
		return err
	}
	*e = Element{Text: r.buffer.Unread()[:d.passed], Recording: &d.recording, Context: context, placeless: d.meter == nil}
	d.recording.Source, d.recording.Rules = e.Text, d.Rules
	return nil
}

// record holds all the tokens of the innermost element, so that nothing is decoded of one that turns out to be malformed.
func (d *Delegate) record(start xml.StartElement) error {
	r := d.r
	d.recording.Reset()
	d.recording.AddStart(start.Copy(), r.checker.Innermost(), d.passed)
	length, memory := wire.Weigh(start)
	for open := 1; open > 0; {
		token, err := d.balanced()
		if err != nil {
			return err
		}
		open += nesting(token)
		tokenLength, tokenMemory := wire.Weigh(token)
		length, memory = length+max(tokenLength, 1), memory+tokenMemory
		if d.meter == nil && length > r.limits.MaxBytes {
			return d.fail(codec.TooLong("xml", r.limits.MaxBytes))
		}
		if memory > wire.MaxHeld(r.limits.MaxMemory) {
			return d.fail(outOfMemory(r.limits.MaxMemory))
		}
		if child, ok := token.(xml.StartElement); ok {
			d.recording.AddStart(child.Copy(), d.name, d.passed)
		} else if token != nil { // which is a TokenReader's way to say that nothing has happened
			d.recording.Add(token, d.passed)
		}
	}
	return nil
}

// Done is that of the Reader.
func (d *Delegate) Done(*Element) {
	d.recording.Reset()
	d.r.buffer.Consume(d.release())
	d.r.buffer.Trim()
}

// read takes a token from the standard decoder, and adds its bytes to those that are passed.
func (d *Delegate) read(next func(*xml.Decoder) (xml.Token, error)) (xml.Token, error) {
	r := d.r
	r.begin()
	if r.err != nil {
		return nil, r.err
	}
	d.Rules.Apply(d.standard)
	d.standard.DefaultSpace = r.Namespaces.Default
	if d.meter == nil {
		token, err := next(d.standard)
		if malformed, ok := err.(*xml.SyntaxError); ok {
			return nil, d.fail(&kiln.Error{Kind: kiln.KindSyntax, Err: syntax.NewError(*malformed, nil)})
		}
		return token, err
	}

	// The Reader converts the input. As in its own grammar, the encoding cannot change within an element.
	d.standard.CharsetReader = nil
	if r.checker.Depth() == 0 {
		d.standard.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	}
	d.meter.startToken(d.passed, d.Rules.Entity)
	before := d.standard.InputOffset()
	token, err := next(d.standard)
	start, end := d.passed, d.passed+int(d.standard.InputOffset()-before)
	switch {
	case r.err != nil: // the decoder may have made a token of the text before it
		return nil, r.err
	case err == io.EOF:
		return nil, err
	case err != nil:
		return nil, d.malformed(err, start, end)
	}
	if err := d.meter.checkLength(end); err != nil {
		return nil, err
	}
	d.passed = end
	return token, nil
}

// balanced reads a token, and follows the elements that are open.
func (d *Delegate) balanced() (xml.Token, error) {
	r, start := d.r, d.passed
	token, err := d.read((*xml.Decoder).Token)
	if err != nil {
		return nil, err
	}
	// These may be the bytes of the next token, if AutoClose has put an end before it.
	if raw := r.buffer.Unread()[start:d.passed]; len(raw) > 0 && raw[0] == '<' {
		if _, end := syntax.Name(raw, len("<")); end != syntax.Bad {
			d.name = append(d.name[:0], raw[len("<"):end]...)
		}
	}
	switch t := token.(type) {
	case xml.StartElement:
		if d.meter == nil {
			d.name = append(d.name[:0], t.Name.Local...)
		}
		if r.checker.Depth() >= r.limits.MaxDepth {
			return nil, d.fail(syntax.TooDeep(start, r.limits.MaxDepth))
		}
		r.checker.Open(d.name)
	case xml.EndElement:
		r.checker.Close()
	}
	return token, nil
}

// handOut ends a balanced token that is no part of a recording.
func (d *Delegate) handOut(token xml.Token) error {
	switch t := token.(type) {
	case xml.StartElement:
		d.r.Namespaces.DeclareToken(t, d.r.checker.Depth())
	case xml.EndElement:
		d.r.Namespaces.Leave(d.r.checker.Depth())
	}
	return d.consume(token)
}

// consume lets go of a token's bytes, after which a declaration may change the encoding.
func (d *Delegate) consume(token xml.Token) error {
	piece := syntax.Piece{End: d.release()}
	if instruction, ok := token.(xml.ProcInst); ok && instruction.Target == "xml" {
		piece.Kind = syntax.Declaration
	}
	return d.r.consume(piece)
}

// release returns the number of bytes that are passed, which must then be consumed.
func (d *Delegate) release() int {
	n := d.passed
	d.passed = 0
	if d.meter != nil {
		d.meter.release(n)
	}
	return n
}

// malformed ends the stream with the standard decoder's error about the unread bytes from start to end.
func (d *Delegate) malformed(err error, start, end int) error {
	own := syntax.Adopt(err, d.r.buffer.Unread()[:end], start)
	d.r.fail(own)
	if cause, ok := own.Err.(*syntax.Error); ok {
		cause.Standard.Line = d.lines + err.(*xml.SyntaxError).Line
	}
	return own
}

// fail is that of the Reader, but a TokenReader's tokens have no line.
func (d *Delegate) fail(err *kiln.Error) error {
	d.r.fail(err)
	if d.meter == nil {
		err.Line, err.Column = 0, 0
	}
	return err
}
