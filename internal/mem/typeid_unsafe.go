//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package mem

import (
	"reflect"
	"unsafe"
)

// TypeID returns the address of a type's descriptor, which is unique and never moves.
func TypeID(t reflect.Type) uintptr {
	if idIsSecondWord {
		return secondWord(t)
	}
	return slowTypeID(t)
}

func secondWord(t reflect.Type) uintptr { return (*[2]uintptr)(unsafe.Pointer(&t))[1] }

// idIsSecondWord checks the shortcut against package reflect, so that no release of Go can make it wrong.
var idIsSecondWord = func() bool {
	t := reflect.TypeFor[int]()
	return unsafe.Sizeof(t) == unsafe.Sizeof([2]uintptr{}) && secondWord(t) == slowTypeID(t)
}()

//go:noinline
func slowTypeID(t reflect.Type) uintptr { return reflect.ValueOf(t).Pointer() }
