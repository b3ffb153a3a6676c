package compare

import (
	"cmp"
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
)

// This file compares fixed layouts, in which every byte must keep its place and its meaning.

// A part is a value of a layout, with the byte order that holds there.
type part struct {
	schema.Part
	order schema.ByteOrder
}

func (p part) field(f *schema.Field) part { return part{f.Part(), cmp.Or(f.Fixed().Order, p.order)} }
func (p part) element() part              { return part{p.Element(), p.order} }

// hasOrder reports whether the part itself has a number of several bytes.
func (p part) hasOrder() bool {
	size, _ := p.Size()
	return p.Kind != reflect.Struct && p.Kind != reflect.Array && size > 1
}

const keepLayout = "keep the layout, and give the new one a type and a version of its own"

func (c *comparison) parts(w, r part) {
	isList := func(p part) bool { return p.Kind == reflect.Slice || p.Kind == reflect.Array }
	isText := func(p part) bool { return p.Kind == reflect.String || p.Kind == reflect.Slice && p.IsBytes() }
	isInteger := func(p part) bool { return schema.IsSigned(p.Kind) || schema.IsUnsigned(p.Kind) }
	widens := isInteger(w) && isInteger(r) && w.Varint && schema.IsSigned(w.Kind) == schema.IsSigned(r.Kind)
	switch {
	case w.Prefix != r.Prefix || w.Varint != r.Varint:
		c.report(Kind, keepLayout, "its length or its integers are written in another form than they are read in")
	case w.Kind != r.Kind && !widens && !(isText(w) && isText(r)), w.Len != r.Len:
		c.report(Kind, keepLayout, "%s is read as %s", describe(w.Node), describe(r.Node))
	case w.order != r.order && w.hasOrder():
		c.report(Unit, keepLayout, "its byte order has changed")
	case isText(w):
	case isInteger(w):
		c.scalars(w.Node, r.Node)
	case !c.isNew(w.Node, r.Node, [4]any{w.Form, r.Form, w.order, r.order}) && w.Kind == reflect.Struct:
	case w.Kind == reflect.Struct:
		c.layouts(w, r)
	case isList(w) && w.Elem != w.Node:
		c.parts(w.element(), r.element())
	}
}

// layouts compares two structs. A new field may stand where there was padding, which is written as zeros.
func (c *comparison) layouts(w, r part) {
	next := 0 // of the fields that are read
	// skips reports whether the reader passes a padding of the writer's, and comes to a field with none left over, or to its end.
	skips := func(padding int) bool {
		for ; next < len(r.Fields); next++ {
			rf := &r.Fields[next]
			size, isExact := rf.Part().Size()
			if padding -= rf.Fixed().Padding; padding <= 0 || !isExact || named(w.Fields, rf.Key) != nil {
				return padding == 0
			}
			padding -= size
		}
		return padding == r.Padding()
	}
	for i := range w.Fields {
		wf := &w.Fields[i]
		isAligned := skips(wf.Fixed().Padding) && next < len(r.Fields)
		namesake := named(r.Fields, wf.Key)
		isInPlace := isAligned && (namesake == &r.Fields[next] || namesake == nil && named(w.Fields, r.Fields[next].Key) == nil)
		switch {
		case isInPlace:
			rf := &r.Fields[next]
			c.within(w.Node, r.Node, wf.Key, wf, rf, func() {
				c.parts(w.field(wf), r.field(rf))
				if namesake == nil {
					c.replaced(rf)
				}
			})
			next++
			continue
		case namesake != nil:
			c.within(w.Node, r.Node, wf.Key, wf, namesake, func() { c.report(Reordered, keepLayout, "it is read from another place than it is written in") })
		default:
			c.within(w.Node, r.Node, wf.Key, wf, nil, func() { c.report(Removed, keepLayout, "its bytes are not read") })
		}
		return // since all that follows has moved
	}
	if !skips(w.Padding()) || next < len(r.Fields) {
		var added *schema.Field
		name := ""
		if next < len(r.Fields) {
			added, name = &r.Fields[next], r.Fields[next].Key
		}
		c.within(w.Node, r.Node, name, nil, added, func() { c.report(Required, keepLayout, "it is read at another size than it is written") })
	}
}
