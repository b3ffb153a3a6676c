package wire

import (
	"bytes"
	"encoding"
	"encoding/xml"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

func init() {
	schema.DeclareMethod(schema.MarshalXML, reflect.TypeFor[xml.Marshaler]())
	schema.DeclareMethod(schema.UnmarshalXML, reflect.TypeFor[xml.Unmarshaler]())
	schema.DeclareMethod(schema.MarshalXMLAttr, reflect.TypeFor[xml.MarshalerAttr]())
	schema.DeclareMethod(schema.UnmarshalXMLAttr, reflect.TypeFor[xml.UnmarshalerAttr]())
}

// Own calls the methods that take the Encoder and Decoder of Kiln's package xml. That
// package sets it, and any program with such a method has imported it.
var Own struct {
	Unmarshaler  reflect.Type
	MarshalXML   func(v any, w *Writer, start xml.StartElement) error
	UnmarshalXML func(v any, c *Cursor, start xml.StartElement) error
}

// Text writes what the MarshalText method of v returns.
func (e *Encoder) Text(i int, k *Key, v any) int {
	if e.call.Err != nil {
		return i
	}
	text, err := v.(encoding.TextMarshaler).MarshalText()
	if err != nil {
		return e.userFailed(i, err)
	}
	return e.Bytes(i, k, text)
}

// Method has the MarshalXML method of what pointer points to write any number of elements.
func (e *Encoder) Method(i int, k *Key, pointer any) int {
	switch {
	case e.call.Err != nil:
		return i
	case k.unnamed != nil:
		return FailUnsupported(e, i, k, k.unnamed)
	}
	start := xml.StartElement{Name: k.name, Attr: slices.Clone(k.attrs)}
	if _, ok := pointer.(xml.Marshaler); ok {
		return e.standardMethod(i, pointer, start)
	}

	w, hidden := &Writer{e: e, i: i}, e.scope.hidden
	e.scope.hidden = e.depth
	err := Own.MarshalXML(pointer, w, start)
	e.scope.hidden, w.e = hidden, nil
	switch {
	case err != nil:
		return e.userFailed(w.i, err)
	case len(w.open) > 0:
		t := reflect.TypeOf(pointer)
		err = fmt.Errorf("xml: (%v).MarshalXML wrote invalid XML: <%s> not closed", t, w.open[len(w.open)-1].Local)
		return Fail(e, i, k, kiln.KindMarshaler, t, err)
	}
	return w.i
}

// A standardEncoder is an encoder of encoding/xml, for the methods that want one.
type standardEncoder struct {
	*xml.Encoder
	output bytes.Buffer
}

// drain returns what has been written since the last call.
func (s *standardEncoder) drain() []byte {
	s.Flush() // a Buffer cannot fail
	return s.output.Next(s.output.Len())
}

func (e *Encoder) standardEncoder() *standardEncoder {
	if e.standard == nil {
		e.standard = new(standardEncoder)
		e.standard.Encoder = xml.NewEncoder(&e.standard.output)
	}
	return e.standard
}

// borrow has write use the standard encoder at i, and returns its output.
func (e *Encoder) borrow(i int, write func(*xml.Encoder) error) ([]byte, error) {
	s := e.standardEncoder()
	// An encoder allows an XML declaration only while it has nothing buffered.
	filler := xml.CharData("x")[:min(i, 1)]
	s.EncodeToken(filler)
	if err := write(s.Encoder); err != nil {
		e.standard = nil
		return nil, err
	}
	return s.drain()[len(filler):], nil
}

// standardMethod gives the standard encoder the indent and the prefixes of this place, by an
// element around the method's output that is thrown away. Its tokens are sound, and cannot fail.
func (e *Encoder) standardMethod(i int, pointer any, start xml.StartElement) int {
	s, l := e.standardEncoder(), &e.layout
	around := xml.StartElement{Name: xml.Name{Local: "x"}}
	for _, prefix := range e.scope.prefixes {
		if !prefix.numbered { // the other encoder would give it another number
			around.Attr = append(around.Attr, xml.Attr{Name: xml.Name{Space: prefix.space, Local: "x"}})
		}
	}
	nested := l.on() && l.level > 0
	s.Indent(l.prefix, l.indent)
	if nested {
		s.Indent(l.prefix+strings.Repeat(l.indent, l.level-1), l.indent)
	} else if l.on() && l.started {
		s.EncodeElement("", around) // so that it has begun a line too
	}
	wrapped := nested || !l.on() && len(around.Attr) > 0
	if wrapped {
		s.EncodeToken(around)
	}
	s.drain()

	output, err := e.borrow(i, func(standard *xml.Encoder) error { return standard.EncodeElement(pointer, start) })
	if err != nil {
		return e.userFailed(i, err)
	}
	i = e.put(i, mem.String(output))
	l.started = l.started || l.on() && bytes.Contains(output, []byte("</"))
	if wrapped {
		s.EncodeToken(around.End())
		hadChild := string(s.drain()) != "</x>"
		l.inLeaf = l.inLeaf && !hadChild
	}
	return i
}
