package wire

import (
	"reflect"
	"slices"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file tells the forms of one type apart, by the kinds and the keys of a value, without decoding it.

// resembles reports whether the value at i could have been written for a node
// by its fields or its kind. A struct may lack members, but has no others.
func (d *Decoder) resembles(i int, n *schema.Node) bool {
	h, _ := d.format.Head(d.buf, i)
	if !hasKind(n, &h) {
		return false
	}
	if h.Kind != format.Array && h.Kind != format.Map {
		return true
	}
	return d.endOf(i) != format.Bad && d.endIfResembles(i, n) != format.Bad
}

// endOf returns the end of the value at i, or Bad. Each level of a recursive type
// looks ahead, so far down the ends are remembered, which keeps that linear.
func (d *Decoder) endOf(i int) int {
	const shallow = 16
	if d.call.Options.MaxDepth-d.call.Depth < shallow {
		return d.format.Skip(d.buf, i, d.call.Depth, d.symbols)
	}
	end := d.skipRemembering(i)
	if d.call.Stopped {
		return format.Bad
	}
	return end
}

// endIfResembles returns the end of the well-formed value at i, or Bad.
func (d *Decoder) endIfResembles(i int, n *schema.Node) int {
	h, _ := d.format.Head(d.buf, i)
	for h.Kind != format.Null && n.Elem != nil && (n.Kind == reflect.Pointer && !n.Endless || n.Builtin == schema.Opt) {
		n = n.Elem
	}
	switch extended := n.Extensible && d.HasExtensions() && d.ruleAt(&h) != nil; {
	case !extended && !hasKind(n, &h):
		return format.Bad
	case h.Kind != format.Array && h.Kind != format.Map || !isByParts(n):
		return d.endOf(i)
	}
	i = h.Next
	count := 0
	for ; i != format.Bad && (uint64(count) < h.Value || h.Open && d.buf[i] != format.Break); count++ {
		i = d.endIfPartResembles(i, n, h.Kind, count)
	}
	switch {
	case i == format.Bad || n.Kind == reflect.Struct && h.Kind == format.Array && !n.ToArray && count != len(n.Fields):
		return format.Bad
	case h.Open:
		return i + 1
	}
	return i
}

// endIfPartResembles is endIfResembles for one element or member of a container of some kind.
func (d *Decoder) endIfPartResembles(i int, n *schema.Node, container format.Kind, index int) int {
	switch {
	case n.Kind == reflect.Map:
		if i = d.endIfResembles(i, n.Key); i == format.Bad {
			return i
		}
		return d.endIfResembles(i, n.Elem)
	case n.Kind != reflect.Struct:
		return d.endIfResembles(i, n.Elem)
	case container == format.Map:
		index = d.fieldOfKey(i, n)
		takesAny := i == d.call.Discriminator || index < 0 && n.Unknown != nil
		i = d.endOf(i)
		if i == format.Bad {
			return i
		}
		if takesAny {
			return d.endOf(i)
		}
	}
	switch {
	case index < 0 || index >= len(n.Fields):
		return format.Bad
	case n.Fields[index].BehindPointer() && d.IsNull(i):
		return i + 1
	}
	return d.endIfResembles(i, n.Fields[index].Node)
}

// fieldOfKey returns the index of the field that has the well-formed key at i, or -1.
func (d *Decoder) fieldOfKey(i int, n *schema.Node) int {
	key := d.format.KeyText(d.buf, i, d.symbols)
	return slices.IndexFunc(n.Fields, func(f schema.Field) bool { return f.HasKey(key) })
}

// isByParts reports whether a node is, and always was, written by its fields, elements or entries.
func isByParts(n *schema.Node) bool {
	return n.Encode == schema.NoMethod && !n.HasFormer && n.Builtin == schema.Ordinary && n.Kind != reflect.Interface
}

// hasKind reports whether a node is written as the kind of value that starts with h.
func hasKind(n *schema.Node, h *format.Head) bool {
	isInteger := h.Kind == format.Uint || h.Kind == format.Negative
	kind := n.Kind
	switch {
	case n.HasFormer:
		return true
	case n.Encode.Has(textMethods | binaryMethods):
		if h.Kind == format.Null || h.Kind == format.Map { // for want of any output
			return true
		}
		return isString(h.Kind) == n.Encode.Has(textMethods) && (isString(h.Kind) || h.Kind == format.Bytes)
	case kind == reflect.Interface && n.Builtin == schema.Ordinary && n.Type.NumMethod() > 0 && !core.IsUnion(n):
		return h.Kind == format.Null || h.Kind == format.Ext || h.Kind == format.Tag // no other value says which type to read
	case !isByParts(n):
		return true
	case n.Opaque:
		return false
	case kind == reflect.Struct:
		return h.Kind == format.Map || h.Kind == format.Array
	case kind == reflect.Bool:
		return h.Kind == format.Bool
	case kind == reflect.String:
		return isString(h.Kind)
	case schema.IsFloat(kind): // as a member, a whole one may have come through JSON
		return h.Kind == format.Float || isInteger && n.Style.As == schema.AsUsual
	case schema.IsScalar(kind):
		return isInteger
	case h.Kind == format.Null:
		return kind != reflect.Array
	case kind == reflect.Map:
		return h.Kind == format.Map
	case n.ReadsBytes() && h.Kind == format.Bytes:
		return true
	}
	return (kind == reflect.Slice || kind == reflect.Array) && h.Kind == format.Array && !n.WritesBytes()
}
