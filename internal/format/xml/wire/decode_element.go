package wire

import (
	"encoding/xml"
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// Keep says what a struct collects of its element's content.
type Keep uint8

// The parts that can be kept.
const (
	KeepText Keep = 1 << iota
	KeepComments
	KeepInner
)

// Next goes on to the next child of the innermost element, and passes its start tag.
// If there is none, it passes the end tag and reports false.
func (d *Decoder) Next(i int, keep Keep) (next int, more bool) {
	if d.empty {
		if d.recording != nil {
			return d.nextRecorded(i, keep)
		}
		d.empty, d.closedAt = false, i
		d.pop()
		return i, false
	}
	for b := d.src; !d.call.Stopped; {
		if keep&KeepText == 0 {
			i = syntax.SkipSpace(b, i)
		}
		switch {
		case uint(i+1) >= uint(len(b)):
			d.call.Malformed()
		case b[i] != '<':
			i = d.characters(i, keep)
		case b[i+1] == '/':
			return d.closeTag(i), false
		case b[i+1] == '!' || b[i+1] == '?':
			i = d.markup(i, keep)
		default:
			return d.openTag(i)
		}
	}
	return d.call.End, false
}

// characters passes over text, and collects it if that is kept.
func (d *Decoder) characters(i int, keep Keep) int {
	end, escaped := syntax.Text(d.src, i)
	switch {
	case end == i:
		return d.call.Malformed()
	case keep&KeepText == 0:
	case !d.makeRoom(&d.kept, i, end):
		return d.call.End
	case escaped:
		d.kept = syntax.AppendText(d.kept, d.src[i:end])
	default:
		d.kept = append(d.kept, d.src[i:end]...)
	}
	return end
}

// markup is characters for a CDATA section, a comment, an instruction or a directive.
func (d *Decoder) markup(i int, keep Keep) int {
	kind, end := syntax.Markup(d.src, i)
	switch {
	case end == syntax.Bad:
		return d.call.Malformed()
	case kind == syntax.CDATAToken && keep&KeepText != 0:
		if !d.makeRoom(&d.kept, i, end) {
			return d.call.End
		}
		d.kept = syntax.AppendCDATA(d.kept, d.src[i+len(syntax.CDATAOpen):end-len(syntax.CDATAClose)])
	case kind == syntax.CommentToken && keep&KeepComments != 0:
		if !d.makeRoom(&d.comments, i, end) {
			return d.call.End
		}
		d.comments = append(d.comments, d.src[i+len(syntax.CommentOpen):end-len(syntax.CommentClose)]...)
	}
	return end
}

// makeRoom lets working space take the text between two positions. It gives up if all that it holds could not be kept within MaxMemory.
func (d *Decoder) makeRoom(space *[]byte, i, end int) bool {
	if !d.call.AllowText(i, len(*space)+end-i) {
		return false
	}
	if end-i > cap(*space)-len(*space) {
		*space = slices.Grow(*space, max(end-i, call.Growth(len(*space))))
	}
	return true
}

// openTag passes a start tag, and keeps its name and its attributes at hand.
func (d *Decoder) openTag(i int) (next int, ok bool) {
	b := d.src
	local, end := syntax.Name(b, i+1)
	if end == syntax.Bad || len(d.open) >= d.maxOpen {
		return d.call.Malformed(), false
	}
	d.open, d.attrs.List = append(d.open, Name{i + 1, local, end}), d.attrs.List[:0]
	if d.start != nil { // which spares most tags a write barrier
		d.start = nil
	}
	if b[end] == '>' { // Name has made sure of that byte
		return end + 1, true
	}
	if next, d.empty = syntax.TagEnd(b, end, &d.attrs); next != syntax.Bad {
		d.ns.Declare(&d.call.Arena, b, d.attrs.List, d.outer+len(d.open))
		return next, true
	}
	if d.attrs.Full {
		return d.call.OutOfMemory(end), false
	}
	return d.call.Malformed(), false
}

func (d *Decoder) closeTag(i int) int {
	name := d.innermost()
	end := syntax.EndTag(d.src, i, d.src[name.Start:name.End])
	if end == syntax.Bad {
		return d.call.Malformed()
	}
	d.closedAt = i
	d.pop()
	return end
}

func (d *Decoder) innermost() Name { return d.open[len(d.open)-1] }

func (d *Decoder) pop() {
	d.open = d.open[:len(d.open)-1]
	if depth := d.outer + len(d.open); d.ns.deepest > depth {
		d.ns.Leave(depth)
	}
}

// Skip checks the rest of the innermost element, and passes over it.
func (d *Decoder) Skip(i int) int {
	if i == Given {
		return i
	}
	return d.skipTo(i, len(d.open)-1)
}

// skipTo goes on until only depth elements are open.
func (d *Decoder) skipTo(i, depth int) int {
	for len(d.open) > depth && !d.call.Stopped {
		i, _ = d.Next(i, 0)
	}
	return i
}

// Unknown passes over a child that no field takes.
func (d *Decoder) Unknown(i int) int {
	if d.call.Options.DisallowUnknownFields && d.call.Fault == nil {
		d.note(i, kiln.KindUnknownField, nil, fmt.Errorf("xml: unknown element <%s>", excerpt.Of(d.Local())))
	}
	return d.Skip(i)
}

// Local returns the name of the child that Next has come to, without its prefix.
func (d *Decoder) Local() []byte {
	name := &d.open[len(d.open)-1]
	return d.src[name.Local:name.End]
}

// In reports whether that child is in a namespace.
func (d *Decoder) In(space string) bool {
	if d.start != nil {
		return d.start.Name.Space == space
	}
	name := d.innermost()
	if have, known := d.ns.lookUp(d.src, name, true); known { // as in d.ns.In, without one more call for each child
		return have == space
	}
	return string(name.prefix(d.src)) == space
}

// Name returns the name of the element that is to be read.
func (d *Decoder) Name() xml.Name {
	if d.start != nil {
		return d.start.Name
	}
	return d.ns.Resolve(&d.call.Arena, d.src, d.innermost(), true)
}

// Expect reports whether the element at i has the name, and any namespace, that
// an XMLName's tag asks for. If not, it notes that. pointer is the struct's address.
func (d *Decoder) Expect(i int, space, name string, pointer any) bool {
	if d.start == nil && string(d.Local()) == name && (space == "" || d.In(space)) {
		return true
	}
	var message string
	switch have := d.Name(); {
	case have.Local != name:
		message = fmt.Sprintf("expected element type <%s> but have <%s>", name, excerpt.Of(have.Local))
	case space == "" || have.Space == space:
		return true
	case have.Space == "":
		have.Space = "no name space"
		fallthrough
	default:
		message = fmt.Sprintf("expected element <%s> in name space %s but have %s", name, space, excerpt.Of(have.Space))
	}
	d.note(i, kiln.KindTypeMismatch, reflect.TypeOf(pointer).Elem(), xml.UnmarshalError(message))
	return false
}

// WasStruct reports whether the element at i has been read to its end, so that what it lacks can be judged.
func (d *Decoder) WasStruct(int) bool { return !d.call.Stopped }

// Require notes the required fields of the struct at i that have not been seen.
func (d *Decoder) Require(i int, seen []bool, keys ...string) { d.call.Require(i, seen, keys) }

// A Body marks where an element's content starts, and so what has been kept of it.
type Body struct{ start, text, comments int }

// Body is called at the start of a struct's content. After its end, each part that is kept must be taken.
func (d *Decoder) Body(i int, keep Keep) Body {
	if keep&KeepInner != 0 {
		d.inners++
	}
	return Body{i, len(d.kept), len(d.comments)}
}

// CharData gives the text of the element that has just ended, and returns [Given].
func (d *Decoder) CharData(b Body) int {
	text := d.kept[b.text:]
	d.kept = d.kept[:b.text]
	return d.give(text, b.start, false)
}

// Comments is CharData for its comments.
func (d *Decoder) Comments(b Body) int {
	text := d.comments[b.comments:]
	d.comments = d.comments[:b.comments]
	if len(text) == 0 {
		text = nil
	}
	return d.give(text, b.start, false)
}

// Inner is CharData for its XML, as it stands in the input.
func (d *Decoder) Inner(b Body) int {
	d.inners--
	var inner []byte
	switch {
	case d.call.Stopped:
	case d.recording != nil:
		inner = d.recordedInner(b.start)
	case d.inners == 0 && d.closedAt == b.start && d.src[b.start-2] == '/': // encoding/xml gives nil for <a/>
	default:
		inner = d.src[b.start:d.closedAt]
	}
	// What lies within another such element is copied once more, so a small input could ask for much.
	if d.inners > 0 && !d.call.Stopped && !Afford(d, b.start, len(inner)) {
		return d.give(nil, b.start, false)
	}
	return d.give(inner, b.start, true)
}

// HasText reports whether the text that was last given is not empty.
func (d *Decoder) HasText() bool { return len(d.given) > 0 }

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
		if d.recording != nil && d.start == &d.recording.start {
			i -= len(d.start.Attr) - n // to the attribute's gap
		}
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
	attrs.List, attrs.Max = attrs.List[:0], MaxAttrs(maxMemory)
	end, _ := syntax.TagEnd(src, nameEnd, attrs)
	return end != syntax.Bad
}
