package wire

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml/syntax"
)

// mayCallUser reports false once the input is known to be bad, or a user's method has failed.
func (d *Decoder) mayCallUser() bool {
	return !d.call.Stopped && (d.call.Fault == nil || !d.call.Fault.FromUser)
}

// noteUser records the error of a user's method, if there is one. It will stay bare.
func (d *Decoder) noteUser(at int, err error) {
	if err != nil {
		d.call.Note(call.Fault{At: at, Value: at, Err: err, FromUser: true})
	}
}

// Text gives the UnmarshalText method of v a copy of the text.
func (d *Decoder) Text(i int, v any) int {
	text, end := d.text(i)
	if d.mayCallUser() && d.call.AllowMethod(d.valueAt, v, text) {
		d.noteUser(d.valueAt, v.(encoding.TextUnmarshaler).UnmarshalText(append([]byte(nil), text...)))
	}
	return end
}

// Method has the UnmarshalXML method of v read the element at i.
func (d *Decoder) Method(i int, v any) int {
	if !d.mayCallUser() {
		return d.Skip(i)
	}
	if u, ok := v.(xml.Unmarshaler); ok {
		return d.standardMethod(i, u)
	}
	c, start := &Cursor{d: d, i: i, depth: len(d.open)}, d.startElement()
	err := Own.UnmarshalXML(v, c, start)
	c.d, d.call.Disordered = nil, d.call.Disordered || c.busy
	switch {
	case d.call.Stopped:
		return d.call.End
	case c.busy:
		return d.call.UserFailed(i, i, cmp.Or[error](err, misuse(errPanicked)))
	case err != nil && err == c.handedOut:
		d.call.Note(*c.fault) // so that it is given its place
	case err != nil:
		d.noteUser(i, err)
	case len(d.open) >= c.depth:
		t := reflect.TypeOf(v)
		d.note(i, kiln.KindUsage, t, fmt.Errorf("xml: (%v).UnmarshalXML did not consume entire <%s> element", t, start.Name.Local))
	}
	return d.skipTo(c.i, c.depth-1)
}

// standardMethod checks the element, and then has a decoder of encoding/xml read it once more for the method.
func (d *Decoder) standardMethod(i int, u xml.Unmarshaler) int {
	if d.recording != nil {
		return d.recordedMethod(i, u)
	}
	s, err := d.ns.standardDecoder()
	if err != nil {
		return Reject(d, i, kiln.KindLimit, nil, err)
	}
	start, name := d.startElement(), d.innermost()
	s.head.WriteByte('<')
	s.head.Write(d.src[name.Start:name.End])
	if d.empty {
		s.head.WriteByte('/')
	}
	s.head.WriteByte('>')
	end := d.Skip(i)
	if d.call.Stopped {
		d.ns.standard = nil
		return end
	}
	s.body.Reset(d.src[i:end])
	if _, err = s.Token(); err == nil {
		err = s.DecodeElement(&u, &start)
	}
	s.body.Reset(nil)
	if err != nil {
		d.ns.standard = nil
		d.noteUser(i, err)
	}
	return end
}

// A standardDecoder is a decoder of encoding/xml that is fed one element at a time.
// It learns the bindings of each element from one that is put around those.
type standardDecoder struct {
	*xml.Decoder
	feed
	// open has the number of bindings before each of those, and current counts the bindings that still hold.
	open    []int
	current int
}

// A feed is the input of a standardDecoder: markup that is made for it, and then part of the document.
type feed struct {
	head bytes.Buffer
	body bytes.Reader
}

func (f *feed) ReadByte() (byte, error) {
	if f.head.Len() > 0 {
		return f.head.ReadByte()
	}
	return f.body.ReadByte()
}

func (f *feed) Read(p []byte) (int, error) { return io.MultiReader(&f.head, &f.body).Read(p) }

// standardDecoder returns a decoder that knows the bindings in force.
func (ns *Namespaces) standardDecoder() (*standardDecoder, error) {
	s := ns.standard
	if s == nil {
		s = new(standardDecoder)
		s.Decoder, ns.standard = xml.NewDecoder(&s.feed), s
	}
	s.DefaultSpace = ns.Default
	for len(s.open) > 0 && s.open[len(s.open)-1] >= s.current {
		s.open = s.open[:len(s.open)-1]
		s.head.WriteString("</x>")
	}
	for s.current < len(ns.bindings) {
		s.open = append(s.open, s.current)
		s.head.WriteString("<x")
		for depth := ns.bindings[s.current].depth; s.current < len(ns.bindings) && ns.bindings[s.current].depth == depth; s.current++ {
			ns.bindings[s.current].spell(&s.head)
		}
		s.head.WriteByte('>')
	}
	for s.head.Len() > 0 {
		if _, err := s.Token(); err != nil {
			ns.standard = nil
			return nil, err
		}
	}
	return s, nil
}

// A Cursor reads one element by tokens and by values, for an UnmarshalXML method.
type Cursor struct {
	d *Decoder
	i int
	// depth counts the open elements until that one ends.
	depth int
	text  []byte // of the last token

	// busy is set during Decode, and stays so if the method recovers from a panic in that.
	busy bool

	// handedOut is the error that the method was given for fault.
	handedOut error
	fault     *call.Fault
}

var errPanicked = errors.New("xml: an UnmarshalXML method went on after a panic in a value that it had handed to Kiln")

// check returns why nothing more can be read, if that is so.
func (c *Cursor) check() error {
	switch {
	case c.d == nil:
		return misuse(errors.New("xml: the Decoder is used after its UnmarshalXML method has returned"))
	case c.busy:
		return misuse(errPanicked)
	case c.d.call.Stopped: // the call's own error will have the details
		return &kiln.Error{Kind: kiln.KindSyntax, Err: errors.New("xml: the element is malformed, or passes a limit")}
	case len(c.d.open) < c.depth:
		return io.EOF
	}
	return nil
}

// settled returns the error of a step that has made the Decoder give up.
func (c *Cursor) settled() error {
	if c.d.call.Stopped {
		return c.check()
	}
	return nil
}

// Token returns the next token, or io.EOF after the element's end.
func (c *Cursor) Token() (xml.Token, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	d, start := c.d, c.i
	var kind syntax.Kind
	switch rest := d.src[start:]; {
	case d.recording != nil:
		return c.recordedToken(), nil
	case d.empty || len(rest) < 2 || rest[0] == '<' && rest[1] != '!' && rest[1] != '?':
		return c.tag()
	case rest[0] == '<':
		kind, c.i = syntax.Markup(d.src, start)
	default:
		kind, c.i = syntax.TextToken, d.characters(start, 0)
	}
	if c.i == syntax.Bad || d.call.Stopped {
		c.i = d.call.Malformed()
		return nil, c.check()
	}
	return syntax.Content(kind, d.src[start:c.i], &c.text), nil
}

func (c *Cursor) tag() (xml.Token, error) {
	d := c.d
	var end xml.EndElement
	if d.empty || c.i+1 < len(d.src) && d.src[c.i+1] == '/' {
		end.Name = d.ns.Resolve(&d.call.Arena, d.src, d.innermost(), true)
	}
	var opened bool
	if c.i, opened = d.Next(c.i, 0); opened {
		return d.startElement(), nil
	}
	if err := c.settled(); err != nil {
		return nil, err
	}
	return end, nil
}

// Skip passes over the rest of the innermost element.
func (c *Cursor) Skip() error {
	if err := c.check(); err != nil {
		return err
	}
	c.i = c.d.Skip(c.i)
	return c.settled()
}

// Decode reads the rest of the innermost element, as if it had begun with start. If
// start is nil, it reads the next one. finish makes an error of Kiln's own fit to be returned.
func (c *Cursor) Decode(pointer any, start *xml.StartElement, finish func(*kiln.Error) error) error {
	for start == nil {
		token, err := c.Token()
		if err != nil {
			return err
		}
		if found, ok := token.(xml.StartElement); ok {
			start = &found
		}
	}
	if err := c.check(); err != nil {
		return err
	}
	d := c.d
	if d.call.Hop(1) {
		c.i = d.call.Cyclic(c.i)
		return c.check()
	}
	// The method may deal with an error here, so it is kept apart from the call's.
	outer := d.call.Fault
	d.call.Fault, d.start, c.busy = nil, start, true
	c.i = d.engine.DecodeDynamic(d, c.i, pointer)
	c.busy = false
	d.call.Hop(-1)
	if d.call.Stopped {
		return c.check()
	}
	fault := d.call.Fault
	d.call.Fault, d.start = outer, nil
	switch {
	case fault == nil:
		return nil
	case fault.FromUser:
		return fault.Err
	}
	c.fault, c.handedOut = fault, finish(ErrorOf(fault))
	return c.handedOut
}

// Position returns the place that has been reached. It counts only the lines since it was last called.
func (c *Cursor) Position() place.Position {
	d := c.d
	if d == nil {
		return place.Position{}
	}
	input, reached := d.src, c.i
	if d.recording != nil {
		input, reached = d.recording.Source, d.recording.offsetAt(c.i)
	}
	if from := int(d.counted.Offset - d.origin.Offset); from < reached {
		d.counted = d.counted.After(input[from:reached])
	}
	return d.counted
}

// Rules returns those by which the element has been read.
func (c *Cursor) Rules() Rules {
	if c.d.recording != nil {
		return c.d.recording.Rules
	}
	return Rules{Strict: true}
}

// DefaultSpace returns the namespace of elements without a prefix, where the document declares none.
func (c *Cursor) DefaultSpace() string { return c.d.ns.Default }

// ErrorOf returns the error of a fault that is not a user's, without its place.
func ErrorOf(fault *call.Fault) *kiln.Error {
	err := &kiln.Error{Kind: fault.Kind, Type: fault.Type, Err: fault.Err}
	if !fault.Verbatim {
		err.Err = errors.New("xml: " + fault.Err.Error())
	}
	return err
}
