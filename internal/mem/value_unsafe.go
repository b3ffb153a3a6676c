//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package mem

import (
	"reflect"
	"slices"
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

// PointsToZero reports whether a pointer's target, of the given size, is
// certainly its type's zero value.
func PointsToZero(pointer reflect.Value, size int) bool {
	const word = int(unsafe.Sizeof(uintptr(0)))
	p := pointer.UnsafePointer()
	if (uintptr(p)|uintptr(size))%uintptr(word) != 0 {
		return !slices.ContainsFunc(unsafe.Slice((*byte)(p), size), func(c byte) bool { return c != 0 })
	}
	var bits uintptr
	for at := 0; at < size; at += word {
		bits |= *(*uintptr)(unsafe.Add(p, at))
	}
	return bits == 0
}
