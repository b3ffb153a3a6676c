package wire

import (
	"bytes"
	"encoding/xml"

	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/arena"
)

// Namespaces are the prefixes that the open elements of a document have declared
// (Namespaces in XML 1.0, section 6). The zero value has none.
type Namespaces struct {
	// Default is the namespace of elements without a prefix, where the document declares none.
	Default string

	// deepest is the depth of the innermost element that has declared one.
	deepest  int
	bindings []binding
	// unprefixed and byPrefix find the bindings in force, counted from 1.
	unprefixed int
	byPrefix   map[string]int
	text       []byte // working space

	standard *standardDecoder
}

type binding struct {
	prefix, space string
	depth         int
	hides         int // the earlier binding of the prefix
}

// spell writes the attribute that makes the binding.
func (b binding) spell(tag *bytes.Buffer) {
	tag.WriteString(" " + declaration)
	if b.prefix != "" {
		tag.WriteString(":" + b.prefix)
	}
	tag.WriteString(`="`)
	xml.Escape(tag, []byte(b.space))
	tag.WriteByte('"')
}

const declaration = "xmlns"

// A Name has the positions of a name in the input.
type Name struct{ Start, Local, End int }

func (n Name) prefix(src []byte) []byte { return src[n.Start:max(n.Start, n.Local-1)] }

func nameOf(a *syntax.Attr) Name { return Name{a.Name, a.Local, a.NameEnd} }

// Declare takes in the declarations among the attributes of the element at depth.
func (ns *Namespaces) Declare(a *arena.Arena, src []byte, attrs []syntax.Attr, depth int) {
	for n := range attrs {
		attr := &attrs[n]
		if src[attr.Name] != declaration[0] {
			continue
		}
		if string(src[attr.Name:attr.NameEnd]) == declaration {
			ns.bind("", a.Intern(ns.value(src, attr)), depth)
		} else if string(nameOf(attr).prefix(src)) == declaration {
			ns.bind(a.Intern(src[attr.Local:attr.NameEnd]), a.Intern(ns.value(src, attr)), depth)
		}
	}
}

// DeclareToken is Declare for a token.
func (ns *Namespaces) DeclareToken(start xml.StartElement, depth int) {
	for _, attr := range start.Attr {
		if attr.Name == (xml.Name{Local: declaration}) {
			ns.bind("", attr.Value, depth)
		} else if attr.Name.Space == declaration {
			ns.bind(attr.Name.Local, attr.Value, depth)
		}
	}
}

// StartTags spells the tags of the open elements, given their names. Each has its declarations, and no other attribute.
func (ns *Namespaces) StartTags(names [][]byte) []byte {
	var tags bytes.Buffer
	bindings := ns.bindings
	for outer, name := range names {
		tags.WriteByte('<')
		tags.Write(name)
		for len(bindings) > 0 && bindings[0].depth == outer+1 {
			bindings[0].spell(&tags)
			bindings = bindings[1:]
		}
		tags.WriteByte('>')
	}
	return tags.Bytes()
}

// value returns the text of an attribute, which is valid until the next call.
func (ns *Namespaces) value(src []byte, attr *syntax.Attr) []byte {
	if !attr.Escaped {
		return src[attr.Value:attr.ValueEnd]
	}
	ns.text = syntax.AppendText(ns.text[:0], src[attr.Value:attr.ValueEnd])
	return ns.text
}

func (ns *Namespaces) bind(prefix, space string, depth int) {
	hides := ns.unprefixed
	if prefix != "" {
		hides = ns.byPrefix[prefix]
	}
	ns.bindings = append(ns.bindings, binding{prefix, space, depth, hides})
	ns.deepest = depth
	ns.point(prefix, len(ns.bindings))
}

// point makes a binding, counted from 1, the one in force for a prefix. 0 stands for none.
func (ns *Namespaces) point(prefix string, to int) {
	switch {
	case prefix == "":
		ns.unprefixed = to
	case to == 0:
		delete(ns.byPrefix, prefix)
	case ns.byPrefix == nil:
		ns.byPrefix = map[string]int{prefix: to}
	default:
		ns.byPrefix[prefix] = to
	}
}

// Leave forgets what the elements below depth have declared.
func (ns *Namespaces) Leave(depth int) {
	for ns.deepest > depth {
		last := len(ns.bindings) - 1
		ns.point(ns.bindings[last].prefix, ns.bindings[last].hides)
		ns.bindings[last], ns.bindings, ns.deepest = binding{}, ns.bindings[:last], 0
		if last > 0 {
			ns.deepest = ns.bindings[last-1].depth
		}
		if ns.standard != nil {
			ns.standard.current = min(ns.standard.current, last)
		}
	}
}

// lookUp returns the namespace of a name. If known is false, its prefix stands for itself.
func (ns *Namespaces) lookUp(src []byte, name Name, isElement bool) (space string, known bool) {
	switch prefix := name.prefix(src); string(prefix) {
	case "": // the default namespace does not apply to attributes (section 6.2)
		if !isElement || string(src[name.Local:name.End]) == declaration {
			return "", true
		} else if ns.unprefixed == 0 {
			return ns.Default, true
		}
		return ns.bindings[ns.unprefixed-1].space, true
	case "xml": // which is bound by definition, as is xmlns (section 3)
		return xmlSpace, true
	case declaration:
		return declaration, true
	default:
		if at := ns.byPrefix[string(prefix)]; at > 0 {
			return ns.bindings[at-1].space, true
		}
		return "", false
	}
}

// In reports whether a name is in a namespace.
func (ns *Namespaces) In(src []byte, name Name, isElement bool, want string) bool {
	if space, known := ns.lookUp(src, name, isElement); known {
		return space == want
	}
	return string(name.prefix(src)) == want
}

// Resolve returns a name with its namespace.
func (ns *Namespaces) Resolve(a *arena.Arena, src []byte, name Name, isElement bool) xml.Name {
	space, known := ns.lookUp(src, name, isElement)
	if !known {
		space = a.Intern(name.prefix(src))
	}
	return xml.Name{Space: space, Local: a.Intern(src[name.Local:name.End])}
}

func (ns *Namespaces) attr(a *arena.Arena, src []byte, attr *syntax.Attr) xml.Attr {
	return xml.Attr{Name: ns.Resolve(a, src, nameOf(attr), false), Value: string(ns.value(src, attr))}
}

// StartElement makes the token of a start tag, whose declarations have been taken in.
func (ns *Namespaces) StartElement(a *arena.Arena, src []byte, name Name, attrs []syntax.Attr) xml.StartElement {
	start := xml.StartElement{Name: ns.Resolve(a, src, name, true), Attr: make([]xml.Attr, len(attrs))}
	for n := range attrs {
		start.Attr[n] = ns.attr(a, src, &attrs[n])
	}
	return start
}
