package compare

import (
	"cmp"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compares the values that have no parts: numbers, strings, times, bytes and types with methods.

func (c *comparison) timeFormat(v value) string {
	if format := v.Style.Format; c.format.Packed || format != time.RFC3339 && format != time.RFC3339Nano {
		return strings.Replace(format, time.DateOnly, "date", 1)
	}
	return ""
}

func bitsOf(kind reflect.Kind) int {
	_, most := schema.RangeOf(kind)
	return bits.Len64(most)
}

// fits reports whether a kind of number has all the values of another of its class.
func fits(from, to reflect.Kind) bool {
	if schema.IsFloat(from) {
		return from <= to
	}
	fromLeast, fromMost := schema.RangeOf(from)
	toLeast, toMost := schema.RangeOf(to)
	return toLeast <= fromLeast && fromMost <= toMost
}

// scalars compares two integers, two floats or two strings.
func (c *comparison) scalars(w, r *schema.Node) {
	switch {
	case schema.IsDuration(w.Type) != schema.IsDuration(r.Type):
		c.report(Unit, keepType, "%s is read as %s, and a duration counts nanoseconds", describe(w), describe(r))
	case w.Style.Percent != r.Style.Percent, w.Style.Quoted != r.Style.Quoted:
		c.report(Unit, "keep the option, and put the new form in a new field", "%v is written in another form than it is read in", w.Type)
	case w.Kind != reflect.String && !fits(w.Kind, r.Kind):
		c.narrowed(w, r)
	}
	c.constants(w, r)
}

func (c *comparison) narrowed(w, r *schema.Node) {
	c.report(Narrowed, "keep a type that is at least as wide", "%s is read as %s, which cannot hold every value", describe(w), describe(r))
}

func (c *comparison) integerAsFloat(w, r *schema.Node) {
	mantissa := map[reflect.Kind]int{reflect.Float32: 24, reflect.Float64: 53}[r.Kind]
	switch {
	case schema.IsDuration(w.Type) || r.Style.Percent || w.Style.Quoted != r.Style.Quoted:
		c.changedKind(w, r)
	case bitsOf(w.Kind) > mantissa:
		c.narrowed(w, r)
	}
}

// constants finds those that have changed their value, as all do after a new line in a list of iota.
func (c *comparison) constants(w, r *schema.Node) {
	before, after := c.writer.Source.Type(w.Type), c.reader.Source.Type(r.Type)
	if before.Values == nil || !c.isNew(w, r, Constant) {
		return
	}
	for name, value := range before.Values {
		now, isKept := after.Values[name]
		hasValue := slices.ContainsFunc(after.Constants, func(other about.Constant) bool { return other.Value == value })
		c.within(w, r, name, nil, nil, func() {
			switch {
			case isKept && now != value:
				c.report(Constant, "give it its old value, and add new constants at the end", "the constant is written as %#v, and read as %#v", value, now)
			case after.Closed && !hasValue:
				c.report(Constant, "keep the constant, and mark it as deprecated", "the value %#v is none of the enumeration's", value)
			}
		})
	}
}

// ownForms takes a type that keeps its name and its methods to keep its form.
func (c *comparison) ownForms(w, r *schema.Node, written, rewritten schema.Method) {
	isSame := about.NameOf(w.Type) == about.NameOf(r.Type) && w.Builtin == r.Builtin
	switch {
	case !isSame || written != rewritten || w.Style.Format != r.Style.Format || w.Decode != schema.NoMethod && r.Decode == schema.NoMethod:
		c.changedKind(w, r)
	case w.Type.PkgPath() != r.Type.PkgPath():
		c.report(Unchecked, "check that it reads what the old type has written", "%s of %s is read as that of %s", w.Type.Name(), w.Type.PkgPath(), r.Type.PkgPath())
	case c.isNew(w, r, Unchecked) && outline(w.Type, map[schema.Type]bool{}) != outline(r.Type, map[schema.Type]bool{}):
		c.within(w, r, "", nil, nil, func() {
			c.report(Unchecked, "check that it reads what the old type has written", "its fields have changed, and only its own methods know its form")
		})
	}
}

// outline spells what a type's methods are likely to write: its kind and its exported fields, at any depth.
func outline(t schema.Type, seen map[schema.Type]bool) string {
	if seen[t] {
		return t.Name()
	}
	seen[t] = true
	text := t.Kind().String()
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return text + " " + outline(t.Elem(), seen)
	}
	for f := range schema.FieldsOf(t) {
		if f.Exported || f.Embedded || schema.IsOpt(t) {
			text += fmt.Sprintf("(%s %s %s)", f.Name, f.Tag, outline(f.Type, seen))
		}
	}
	return text
}

func (c *comparison) byteStrings(w, r *schema.Node) {
	encoding := func(n *schema.Node) string {
		if n.Style.Format == "" && c.format != schema.XML {
			return "base64"
		}
		return cmp.Or(n.Style.Format, "string")
	}
	if encoding(w) != encoding(r) {
		c.report(Unit, "keep the format, and put the new one in a new field", "%s is read as %s", describe(w), describe(r))
	} else if r.Kind == reflect.Array && (w.Kind != reflect.Array || w.Len != r.Len) {
		c.narrowed(w, r)
	}
}
