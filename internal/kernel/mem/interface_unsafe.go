//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package mem

import (
	"reflect"
	"unsafe"
)

// TypeID returns the address of a type's descriptor, which is unique and never moves.
func TypeID(t reflect.Type) uintptr {
	if twoWords {
		return (*[2]uintptr)(unsafe.Pointer(&t))[1]
	}
	return slowTypeID(t)
}

// TypeIDOf returns the TypeID of v's type, or 0 if it cannot tell.
func TypeIDOf(v any) uintptr {
	if twoWords {
		return (*[2]uintptr)(unsafe.Pointer(&v))[0]
	}
	return 0
}

// MayBeNil reports false only if a pointer is not nil.
func MayBeNil(pointer any) bool { return !twoWords || (*[2]uintptr)(unsafe.Pointer(&pointer))[1] == 0 }

// twoWords says that an interface is its type and then its pointer. It is
// checked against package reflect, so that no release of Go can make a shortcut wrong.
var twoWords = func() bool {
	t := reflect.TypeFor[*int]()
	var null any = (*int)(nil)
	return unsafe.Sizeof(t) == unsafe.Sizeof([2]uintptr{}) && unsafe.Sizeof(null) == unsafe.Sizeof(t) &&
		(*[2]uintptr)(unsafe.Pointer(&t))[1] == slowTypeID(t) &&
		*(*[2]uintptr)(unsafe.Pointer(&null)) == [2]uintptr{slowTypeID(t), 0}
}()

//go:noinline
func slowTypeID(t reflect.Type) uintptr { return reflect.ValueOf(t).Pointer() }
