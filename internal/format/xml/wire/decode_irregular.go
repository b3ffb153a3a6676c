package wire

import (
	"encoding"
	"encoding/xml"
	"reflect"

	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// targetOf returns what a pointer points to, which it makes if it is nil, and any other value itself.
func targetOf(d *Decoder, i int, v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	if v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
		Afford(d, i, int(v.Type().Elem().Size()))
	}
	return v.Elem()
}

// extendValue is [Extend] by reflection.
func extendValue(d *Decoder, i int, v reflect.Value) reflect.Value {
	n, size := v.Len(), int(v.Type().Elem().Size())
	growth := d.growthFor(i, n, size)
	if n == v.Cap() {
		v.Grow(growth)
	}
	v.SetLen(n + 1)
	return v.Index(n)
}

// reader returns v or its address, whichever has the methods of I. A nil pointer is given a target first.
func reader[I any](d *Decoder, i int, v reflect.Value) (I, bool) {
	if v.Kind() == reflect.Pointer && v.Type().Implements(reflect.TypeFor[I]()) {
		targetOf(d, i, v)
	}
	if v.Kind() == reflect.Interface && holdsNil(v) {
		v = reflect.Zero(v.Type())
	}
	return implementer[I](v, true)
}

func holdsNil(iface reflect.Value) bool {
	return iface.Elem().Kind() == reflect.Pointer && iface.Elem().IsNil()
}

// ReflectAttr reads attribute n of the element at i. pointer is the address of its field.
func (d *Decoder) ReflectAttr(i, n int, pointer any) {
	v := reflect.ValueOf(pointer).Elem()
	i = d.Attr(i, n)
	for hops := 0; hops < d.call.Options.MaxDepth; hops++ {
		if isOpt(v) {
			v = optional.Fill(v)
		}
		v = targetOf(d, i, v)
		if u, ok := reader[xml.UnmarshalerAttr](d, i, v); ok {
			if d.mayCallUser() {
				d.noteUser(d.valueAt, u.UnmarshalXMLAttr(d.wholeAttr(n)))
			}
			return
		}
		if d.byText(i, v) {
			return
		}
		if v.Type() == attrType {
			*v.Addr().Interface().(*xml.Attr) = d.wholeAttr(n)
			return
		}
		if v.Kind() != reflect.Slice || isByteSlice(v) {
			DecodeSimple(d, i, targetOf(d, i, v))
			return
		}
		v = extendValue(d, i, v)
	}
	RejectType(d, i, v.Type())
}

// byText reads the given text by a method, if v has one.
func (d *Decoder) byText(i int, v reflect.Value) bool {
	u, ok := reader[encoding.TextUnmarshaler](d, i, v)
	if ok {
		d.Text(i, u)
	}
	return ok
}

// ReflectText reads what a struct has kept and just given. pointer is the address of its field.
func (d *Decoder) ReflectText(i int, mode schema.XMLMode, pointer any) {
	v := reflect.ValueOf(pointer).Elem()
	if isOpt(v) {
		if !mode.IsText() && !d.HasText() {
			return
		}
		v = optional.Fill(v)
	}
	switch {
	case mode.IsText():
		if !d.byText(i, v) {
			DecodeSimple(d, i, targetOf(d, i, v))
		}
	case isByteSlice(v) && d.given == nil:
		v.SetZero()
	case isByteSlice(v) || v.Kind() == reflect.String:
		DecodeSimple(d, i, v)
	case v.Kind() == reflect.Slice && mode == schema.XMLComment:
		RejectType(d, i, v.Type())
	}
}

// DecodeInterface reads an element into the pointer that an interface holds, or else as DecodeIndirect does.
func DecodeInterface(d *Decoder, i int, v reflect.Value) int {
	switch held := v.Elem(); {
	case held.Kind() != reflect.Pointer || held.IsNil():
		return DecodeIndirect(d, i, v)
	case leadsOn(held.Elem()):
		return DecodeIndirect(d, i, held.Elem())
	case d.call.Hop(1):
		return d.call.Cyclic(i)
	}
	i = d.engine.DecodeDynamic(d, i, v.Interface())
	d.call.Hop(-1)
	return i
}

// DecodeIndirect reads an element into a pointer or an interface that encoding/xml does not
// go through, since it has passed one pointer already. Only a method can take the element.
func DecodeIndirect(d *Decoder, i int, v reflect.Value) int {
	receiver := v
	if v.Kind() == reflect.Interface {
		receiver = v.Elem()
		if v.IsNil() || holdsNil(v) {
			return d.Skip(i)
		}
	}
	read := d.Text
	switch t := receiver.Type(); {
	case t.Implements(reflect.TypeFor[xml.Unmarshaler]()), Own.Unmarshaler != nil && t.Implements(Own.Unmarshaler):
		read = d.Method
	case t.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
	case v.Kind() == reflect.Interface:
		return d.Skip(i)
	default:
		return RejectType(d, i, t)
	}
	targetOf(d, i, receiver)
	return read(i, receiver.Interface())
}
