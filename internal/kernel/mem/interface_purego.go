//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe

package mem

import "reflect"

// TypeID returns the address of a type's descriptor, which is unique and never moves.
func TypeID(t reflect.Type) uintptr { return reflect.ValueOf(t).Pointer() }

// TypeIDOf returns the TypeID of v's type, or 0 if it cannot tell.
func TypeIDOf(v any) uintptr {
	if v == nil {
		return 0
	}
	return TypeID(reflect.TypeOf(v))
}

// MayBeNil reports false only if a pointer is not nil.
func MayBeNil(pointer any) bool { return reflect.ValueOf(pointer).IsNil() }

// twoWords is false where the words of an interface cannot be seen.
const twoWords = false
