package schema

import (
	"fmt"
	"iter"
	"reflect"
)

// A Part is a value within a fixed layout: its type, and what its field's tag says of it.
// A slice with no Prefix can stand only at the top, where its length is not written.
type Part struct {
	*Node
	Form
}

// partOf keeps only the options that matter to a node, so that equal layouts are equal Parts.
func partOf(n *Node, form Form) Part {
	switch {
	case n.Kind == reflect.Slice, n.Kind == reflect.Array:
	case n.Kind == reflect.String:
		form.Varint = false
	default:
		form = Form{Varint: form.Varint && n.Kind != reflect.Struct}
	}
	return Part{n, form}
}

// Fixed returns the layout of a field in the format Fixed.
func (f *Field) Fixed() *FixedField { return f.Layout.(*FixedField) }

// Part returns the value of a field in the format Fixed.
func (f *Field) Part() Part { return partOf(f.Node, f.Fixed().Form) }

// Element returns what a slice or an array holds.
func (p Part) Element() Part { return partOf(p.Elem, p.Form) }

// Padding returns the size of the blank fields at the end of a struct.
func (p Part) Padding() int { return p.Layout.(*fixedNode).padding }

// IsBytes reports whether a slice or an array can be copied as it is.
func (p Part) IsBytes() bool {
	return p.Elem != nil && p.Elem.Kind == reflect.Uint8 && p.Elem.Type.PkgPath() == "" && !p.Varint
}

// Size returns the fewest bytes that the value takes, and whether it always takes that many.
func (p Part) Size() (least int, exact bool) {
	switch {
	case p.Kind == reflect.Array:
		least, exact = p.Element().Size()
		return least * p.Len, exact || p.Len == 0
	case p.Kind == reflect.Struct:
		least, exact = p.Padding(), true
		for i := range p.Fields {
			size, isExact := p.Fields[i].Part().Size()
			least, exact = least+p.Fields[i].Fixed().Padding+size, exact && isExact
		}
		return least, exact
	case p.Kind == reflect.Slice && p.Prefix != VarintPrefix, p.Kind == reflect.String && p.Prefix != VarintPrefix:
		return int(p.Prefix), false
	case p.Varint, p.Prefix == VarintPrefix:
		return 1, false
	}
	return scalarSizes[p.Kind], true
}

// Parts yields p and all that it holds, once each, with the innermost field that leads there, or nil.
func (p Part) Parts() iter.Seq2[Part, *Field] {
	return func(yield func(Part, *Field) bool) {
		seen := map[Part]bool{}
		var visit func(Part, *Field) bool
		visit = func(p Part, via *Field) bool {
			if seen[p] {
				return true
			}
			seen[p] = true
			if !yield(p, via) || p.Elem != nil && !visit(p.Element(), via) {
				return false
			}
			for f := range p.Members() {
				if !visit(f.Part(), f) {
					return false
				}
			}
			return true
		}
		visit(p, nil)
	}
}

// Flaw returns why a value that stands at the top cannot be laid out, or nil.
func (p Part) Flaw() *Flaw {
	if p.Kind == reflect.Slice {
		p = p.Element()
	}
	for part, via := range p.Parts() {
		if reason := part.ownFlaw(); reason != "" {
			return &Flaw{via, part.Type, reason}
		}
	}
	for part, via := range p.Parts() { // now that all sizes are known to be right
		if part.Kind != reflect.Slice {
			continue
		}
		if least, _ := part.Element().Size(); least == 0 {
			return &Flaw{via, part.Type, fmt.Sprintf("the elements of %v take no bytes, so no input could bound their number", part.Type)}
		}
	}
	return nil
}

func (p Part) ownFlaw() string {
	switch kind := p.Kind; {
	case p.Builtin != Ordinary:
	case p.Prefix == NoPrefix && (kind == reflect.String || kind == reflect.Slice):
		return fmt.Sprintf(`%v needs a length, from a field's tag such as kiln:",len=u32"`, p.Type)
	case kind == reflect.Struct && p.Layout.(*fixedNode).badBlank != "":
		return fmt.Sprintf("%v has a blank field of type %s, which has no fixed size", p.Type, p.Layout.(*fixedNode).badBlank)
	case kind == reflect.Struct, kind == reflect.Array, p.Prefix != NoPrefix, p.Varint, scalarSizes[kind] > 0:
		return ""
	case IsSigned(kind) || IsUnsigned(kind):
		return fmt.Sprintf(`the size of %v depends on the platform: use a sized integer, or the tag kiln:",varint"`, p.Type)
	}
	return fmt.Sprintf(`%v has no fixed layout; the tag fixed:"-" leaves a field out`, p.Type)
}

// Unsettable returns a field that can be written but not read back, or nil.
func (p Part) Unsettable() *Flaw {
	for part := range p.Parts() {
		for f := range part.Members() {
			if step := f.Declared(); !step.Exported && !(step.Embedded && f.Node.Kind == reflect.Struct) {
				return &Flaw{f, f.Node.Type, `it is not exported, so it cannot be decoded; name it _ for padding, or tag it fixed:"-"`}
			}
		}
	}
	return nil
}
