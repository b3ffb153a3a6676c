//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package mem

import (
	"reflect"
	"unsafe"
)

// CanAlias says whether [String] shares memory with its argument.
const CanAlias = true

// IntIs64 says whether [Int64] may be called.
const IntIs64 = unsafe.Sizeof(0) == 8

// String returns b as a string. The caller must not change the part of b that is in use as one.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Int64 returns p as a pointer to int64.
func Int64(p *int) *int64 { return (*int64)(unsafe.Pointer(p)) }

// SizeOf returns the size of a T in bytes.
func SizeOf[T any]() int { return int(unsafe.Sizeof(*(*T)(nil))) }

// LookAt reports whether a pointer has a target, and whether that, which is of the given size, is certainly its type's zero value.
func LookAt(pointer any, size int) (notNil, zero bool) {
	p := (*[2]unsafe.Pointer)(unsafe.Pointer(&pointer))[1]
	if !twoWords {
		p = reflect.ValueOf(pointer).UnsafePointer()
	}
	if p == nil {
		return false, false
	}
	for ; size > len(zeros); size -= len(zeros) {
		if unsafe.String((*byte)(unsafe.Add(p, size-len(zeros))), len(zeros)) != String(zeros[:]) {
			return true, false
		}
	}
	return true, unsafe.String((*byte)(p), size) == String(zeros[:size])
}

var zeros [1024]byte
