package wire

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/xml"
	"fmt"
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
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

func (f *feed) declare(b binding) {
	f.head.WriteString(" " + declaration)
	if b.prefix != "" {
		f.head.WriteString(":" + b.prefix)
	}
	f.head.WriteString(`="`)
	xml.Escape(&f.head, []byte(b.space))
	f.head.WriteByte('"')
}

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
			s.declare(ns.bindings[s.current])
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
