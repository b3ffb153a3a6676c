package wire

import (
	"encoding"
	"encoding/xml"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file serves what encoding/xml decides from a value at run time, by other rules for each mode: fields that
// are no child elements and not plain text ([schema.XMLField.Regular]), and elements behind interfaces and
// chains of pointers. Generated code and the engine both hand those over.

// implementer returns v or its address, whichever has the methods of I.
// It does not offer a nil pointer to a method that would dereference it at once.
func implementer[I any](v reflect.Value, addressable bool) (found I, ok bool) {
	if !v.CanInterface() {
		return found, false
	}
	if v.Kind() == reflect.Interface {
		v, addressable = v.Elem(), false
	}
	switch {
	case !v.IsValid(), v.Kind() == reflect.Pointer && v.IsNil() && v.Type().Elem().Implements(reflect.TypeFor[I]()):
		return found, false
	case addressable && v.CanAddr() && v.Kind() != reflect.Pointer:
		v = v.Addr()
	}
	return reflect.TypeAssert[I](v)
}

func isOpt(v reflect.Value) bool {
	return v.Kind() == reflect.Struct && v.CanInterface() && v.Type().PkgPath() == schema.Module && schema.IsOpt(schema.Reflect(v.Type()))
}

var (
	bytesType  = reflect.TypeFor[[]byte]()
	stringType = reflect.TypeFor[string]()
)

func isByteSlice(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
}

func leadsOn(v reflect.Value) bool {
	return v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface
}

// EncodeIrregular writes a field of any type that is no child element, by the rules of its mode.
func EncodeIrregular(e *Encoder, i int, k *Key, v reflect.Value, addressable bool) int {
	if isOpt(v) {
		if optional.StateOf(v) == optional.Null {
			return e.Null(i, k)
		}
		v, addressable = optional.Value(v), true
	}
	switch {
	case e.call.Err != nil || !v.IsValid():
		return i
	case k.mode.IsAttr():
		return e.anyAttr(i, k, v, addressable)
	case k.mode.IsText():
		if m, ok := implementer[encoding.TextMarshaler](v, addressable); ok {
			return e.Text(i, k, m)
		}
	}

	for hops := 1; leadsOn(v) && !v.IsNil(); hops++ {
		if hops > e.call.MaxDepth {
			return TooDeep(e, i, k)
		}
		v, addressable = v.Elem(), v.Kind() == reflect.Pointer
	}
	switch t := v.Type(); {
	case k.mode == schema.XMLComment && t.Kind() != reflect.String && !isByteSlice(v):
		return Fail(e, i, k, kiln.KindUnsupported, t, fmt.Errorf("xml: bad type for comment field %s: %v", k.name.Local, t))
	case k.mode == schema.XMLComment, t == stringType, t == bytesType, k.mode.IsText() && schema.IsScalar(t.Kind()):
		return EncodeSimple(e, i, k, v)
	case k.mode.IsText(), leadsOn(v):
		return i // encoding/xml writes nothing, even for a named slice of bytes
	case !v.CanInterface():
		return FailUnsupported(e, i, k.element, t)
	case addressable && v.CanAddr():
		v = v.Addr()
	}
	return EncodeAny(e, i, k.element, v.Interface())
}

var attrType = reflect.TypeFor[xml.Attr]()

func (e *Encoder) anyAttr(i int, k *Key, v reflect.Value, addressable bool) int {
	if m, ok := implementer[xml.MarshalerAttr](v, addressable); ok {
		attr, err := m.MarshalXMLAttr(k.name)
		if err != nil {
			return e.userFailed(i, err)
		}
		return e.attr(i, attr)
	}
	if m, ok := implementer[encoding.TextMarshaler](v, addressable); ok {
		return e.Text(i, k, m)
	}
	if leadsOn(v) {
		if v.IsNil() {
			return i
		}
		v = v.Elem()
	}
	switch {
	case v.Type() == attrType:
		name := v.Field(0)
		return e.attr(i, xml.Attr{Name: xml.Name{Space: name.Field(0).String(), Local: name.Field(1).String()}, Value: v.Field(1).String()})
	case v.Kind() != reflect.Slice || isByteSlice(v):
		return EncodeSimple(e, i, k, v)
	case !Hop(e, i, k):
		return i
	}
	for n := range v.Len() {
		i = EncodeIrregular(e, i, k, v.Index(n), true)
	}
	e.call.Hop(-1)
	return i
}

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
