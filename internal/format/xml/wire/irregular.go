package wire

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
)

// This file has what the reflective paths of both directions share.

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
