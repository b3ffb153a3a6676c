package schema

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
)

// Fixed is the format of fixed binary layouts. As in encoding/binary, every
// declared field counts, whatever other formats' tags say, and no method takes over.
var Fixed = &Format{Name: "fixed", TagKeys: []string{"fixed"}, complete: (*Plan).completeFixed}

// A Prefix is how a length is written: the number of its bytes, or one of these.
type Prefix uint8

const (
	NoPrefix     Prefix = 0
	VarintPrefix Prefix = 9
)

var prefixNames = [...]string{1: "u8", 2: "u16", 4: "u32", 8: "u64", VarintPrefix: "varint"}

func (p Prefix) String() string { return prefixNames[p] }

// A ByteOrder is what an order option says.
type ByteOrder uint8

const (
	InheritedOrder ByteOrder = iota
	BigEndian
	LittleEndian
)

// A Form is the options of a field that reach through its slices and arrays, down to the next struct.
type Form struct {
	Prefix Prefix
	Varint bool
}

// fixedTag is what the kiln tag says about a fixed layout.
type fixedTag struct {
	length Prefix
	order  ByteOrder
	varint bool
}

func (t *fixedTag) setLength(value string) error {
	prefix := slices.Index(prefixNames[:], value)
	if prefix <= int(NoPrefix) {
		return fmt.Errorf("len=%s is not u8, u16, u32, u64 or varint", value)
	}
	t.length = Prefix(prefix)
	return nil
}

func (t *fixedTag) setOrder(value string) error {
	switch value {
	case "big":
		t.order = BigEndian
	case "little":
		t.order = LittleEndian
	default:
		return fmt.Errorf("order=%s is not big or little", value)
	}
	return nil
}

// A FixedField is the [Layout] of a field in the format Fixed.
type FixedField struct {
	Form
	// Order is the field's own, or else its struct's.
	Order ByteOrder
	// Padding is the size of the blank fields just before it.
	Padding        int
	Intern, NoCopy bool
}

// Describe implements [Layout].
func (f *FixedField) Describe() string {
	return fmt.Sprintf("%d %t %d %d %t %t", f.Prefix, f.Varint, f.Order, f.Padding, f.Intern, f.NoCopy)
}

// fixedNode is the [Layout] of every node in the format Fixed.
type fixedNode struct {
	padding  int    // after a struct's last field
	badBlank string // the type of a blank field that has no fixed size
}

func (n *fixedNode) Describe() string {
	return strconv.Itoa(n.padding) + " " + strconv.FormatBool(n.badBlank != "")
}

// Unsupported is false because that depends on the field's tag: see [Part.Flaw].
func (*fixedNode) Unsupported() bool { return false }

func (p *Plan) completeFixed(n *Node) {
	layout := new(fixedNode)
	n.Layout = layout
	if n.Builtin == Number {
		n.Builtin = Ordinary
	}
	switch {
	case n.Builtin != Ordinary:
	case n.Kind == reflect.Array:
		n.Len, n.Elem = n.Type.Len(), p.Member(n.Type.Elem())
	case n.Kind == reflect.Slice:
		n.Elem = p.Member(n.Type.Elem())
	case n.Kind == reflect.Struct:
		p.planFixedFields(n, layout)
	}
}

func (p *Plan) planFixedFields(n *Node, layout *fixedNode) {
	var options structOptions
	p.readStructOptions(n, n.Type, &options)
	for step := range FieldsOf(n.Type) {
		tag, problems := p.readFieldTags(step.Tag)
		if text := step.Tag.Get("fixed"); text != "" && text != "-" {
			n.report(step, `fixed tag: it can only be "-"; options go in the kiln tag, as in kiln:",order=little"`)
		}
		size, isFixed := plainSize(step.Type)
		switch {
		case tag.skip:
			continue
		case step.Name == "_" && !isFixed:
			layout.badBlank = step.Type.String()
			continue
		case step.Name == "_" || !step.Exported && isFixed && size == 0:
			layout.padding += size
			continue
		case !step.holdsOptions():
			n.report(step, problems...)
		}
		order := cmp.Or(tag.fixed.order, options.fixed.order)
		field := &FixedField{Form{tag.fixed.length, tag.fixed.varint}, order, layout.padding, tag.style.Intern, tag.style.NoCopy}
		_, styleErr := p.checkStyle(tag.style, step.Type)
		for _, err := range []error{styleErr, field.check(step.Type)} {
			if err != nil {
				n.report(step, "kiln tag: "+err.Error())
			}
		}
		n.Fields = append(n.Fields, Field{Key: step.Name, Path: []Step{step}, Node: p.Member(step.Type), Layout: field})
		layout.padding = 0
	}
}

// check reports an option that would have no effect on a field of type t.
func (f Form) check(t Type) error {
	withinArrays := descend(t, func(t Type) bool { return t.Kind() == reflect.Array }).Kind()
	switch kind := descend(t, isList).Kind(); {
	case f.Prefix != NoPrefix && withinArrays != reflect.Slice && withinArrays != reflect.String:
		return errors.New("len is for strings and slices")
	case f.Varint && !IsSigned(kind) && !IsUnsigned(kind):
		return errors.New("varint is for integers; a length that is one takes len=varint")
	}
	return nil
}

var scalarSizes = map[reflect.Kind]int{
	reflect.Bool: 1, reflect.Int8: 1, reflect.Uint8: 1, reflect.Int16: 2, reflect.Uint16: 2,
	reflect.Int32: 4, reflect.Uint32: 4, reflect.Float32: 4,
	reflect.Int64: 8, reflect.Uint64: 8, reflect.Float64: 8, reflect.Complex64: 8, reflect.Complex128: 16,
}

// plainSize returns the size that encoding/binary gives a type.
func plainSize(t Type) (size int, ok bool) {
	switch t.Kind() {
	case reflect.Array:
		size, ok = plainSize(t.Elem())
		return size * t.Len(), ok
	case reflect.Struct:
		for f := range FieldsOf(t) {
			field, ok := plainSize(f.Type)
			size += field
			if !ok {
				return 0, false
			}
		}
		return size, true
	}
	size, ok = scalarSizes[t.Kind()]
	return size, ok
}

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
