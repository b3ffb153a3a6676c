package wire

import (
	"reflect"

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
