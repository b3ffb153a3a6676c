package wire

import (
	"encoding/xml"
	"fmt"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// Attrs returns the number of attributes of the element that is to be read.
func (d *Decoder) Attrs() int {
	if d.start != nil {
		return len(d.start.Attr)
	}
	return len(d.attrs.List)
}

// AttrName returns the name of attribute n, without its prefix.
func (d *Decoder) AttrName(n int) []byte {
	if d.start != nil {
		return []byte(d.start.Attr[n].Name.Local)
	}
	attr := &d.attrs.List[n]
	return d.src[attr.Local:attr.NameEnd]
}

// AttrIn reports whether attribute n is in a namespace.
func (d *Decoder) AttrIn(n int, space string) bool {
	if d.start != nil {
		return d.start.Attr[n].Name.Space == space
	}
	return d.ns.In(d.src, nameOf(&d.attrs.List[n]), false, space)
}

// Attr gives the value of attribute n of the element at i, and returns [Given].
func (d *Decoder) Attr(i, n int) int {
	if d.start != nil {
		return d.give([]byte(d.start.Attr[n].Value), i, false)
	}
	attr := &d.attrs.List[n]
	return d.give(d.ns.value(d.src, attr), attr.Name, !attr.Escaped)
}

func (d *Decoder) wholeAttr(n int) xml.Attr {
	if d.start != nil {
		return d.start.Attr[n]
	}
	return d.ns.attr(&d.call.Arena, d.src, &d.attrs.List[n])
}

// Declares reports whether attribute n declares a namespace, and so is no data.
func (d *Decoder) Declares(n int) bool {
	name := d.wholeAttr(n).Name
	return name.Space == declaration || name == xml.Name{Local: declaration}
}

// UnknownAttr deals with an attribute of the element at i that no field takes.
func (d *Decoder) UnknownAttr(i, n int) {
	if d.call.Options.DisallowUnknownFields {
		d.refuseAttr(i, n)
	}
}

// NoAttrs is UnknownAttr for all of them.
func (d *Decoder) NoAttrs(i int) {
	if d.call.Options.DisallowUnknownFields {
		d.refuseAttrs(i)
	}
}

func (d *Decoder) refuseAttrs(i int) {
	for n := range d.Attrs() {
		d.refuseAttr(i, n)
	}
}

func (d *Decoder) refuseAttr(i, n int) {
	if d.call.Fault == nil && !d.Declares(n) {
		err := fmt.Errorf("xml: unknown attribute %q", excerpt.Of(d.AttrName(n)))
		d.note(d.place(d.Attr(i, n)), kiln.KindUnknownField, nil, err)
	}
}

// startElement returns the start tag that is at hand.
func (d *Decoder) startElement() xml.StartElement {
	if d.start != nil {
		return *d.start
	}
	return d.ns.StartElement(&d.call.Arena, d.src, d.innermost(), d.attrs.List)
}

// ScanAttrs collects the attributes of a well-formed start tag, for a stream.
func ScanAttrs(src []byte, nameEnd int, maxMemory int64, attrs *syntax.Attrs) (fits bool) {
	attrs.List, attrs.Max = attrs.List[:0], maxAttrs(maxMemory)
	end, _ := syntax.TagEnd(src, nameEnd, attrs)
	return end != syntax.Bad
}
