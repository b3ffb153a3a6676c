package schema

import (
	"errors"
	"fmt"
	"reflect"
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
	for prefix, name := range prefixNames {
		if name == value && name != "" {
			t.length = Prefix(prefix)
			return nil
		}
	}
	return fmt.Errorf("len=%s is not u8, u16, u32, u64 or varint", value)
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
	for i := range n.Type.NumField() {
		if step := (Step{n.Type, i, n.Type.Field(i)}); isOptionsField(step.StructField) {
			n.report(step, p.readStructTags(step.Tag, &options))
		}
	}
	for i := range n.Type.NumField() {
		step := Step{n.Type, i, n.Type.Field(i)}
		tag, problems := p.readFieldTags(step.Tag)
		if text := step.Tag.Get("fixed"); text != "" && text != "-" {
			n.report(step, []string{`fixed tag: it can only be "-"; options go in the kiln tag, as in kiln:",order=little"`})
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
		case !isOptionsField(step.StructField):
			n.report(step, problems)
		}
		field := &FixedField{Form{tag.fixed.length, tag.fixed.varint}, tag.fixed.order, layout.padding, tag.style.Intern, tag.style.NoCopy}
		if field.Order == InheritedOrder {
			field.Order = options.fixed.order
		}
		_, styleErr := p.checkStyle(tag.style, step.Type)
		for _, err := range []error{styleErr, field.check(step.Type)} {
			if err != nil {
				n.report(step, []string{"kiln tag: " + err.Error()})
			}
		}
		n.Fields = append(n.Fields, Field{Key: step.Name, Path: []Step{step}, Node: p.Member(step.Type), Layout: field})
		layout.padding = 0
	}
}

// check reports an option that would have no effect on a field of type t.
func (f Form) check(t Type) error {
	hasLength := false
	for seen := map[Type]bool{}; !seen[t] && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array); t = t.Elem() {
		seen[t], hasLength = true, hasLength || t.Kind() == reflect.Slice
	}
	switch kind := t.Kind(); {
	case f.Prefix != NoPrefix && !hasLength && kind != reflect.String:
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
		for i := range t.NumField() {
			field, ok := plainSize(t.Field(i).Type)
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
