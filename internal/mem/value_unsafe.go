//go:build !purego

package mem

import (
	"reflect"
	"unsafe"
)

// CanAlias says whether [String] shares memory with its argument.
const CanAlias = true

// IntIs64 says whether [Int64] may be called.
const IntIs64 = unsafe.Sizeof(0) == 8

// String returns b as a string. The caller must not change b while the string is in use.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Int64 returns p as a pointer to int64.
func Int64(p *int) *int64 { return (*int64)(unsafe.Pointer(p)) }

// SizeOf returns the size of a T in bytes.
func SizeOf[T any]() int { return int(unsafe.Sizeof(*(*T)(nil))) }

// PointsToZero reports whether a pointer's target, of the given size, is
// certainly its type's zero value.
func PointsToZero(pointer reflect.Value, size int) bool {
	b := unsafe.Slice((*byte)(pointer.UnsafePointer()), size)
	for len(b) > len(zeros) {
		if string(b[:len(zeros)]) != string(zeros[:]) {
			return false
		}
		b = b[len(zeros):]
	}
	return string(b) == string(zeros[:len(b)])
}

var zeros [1024]byte
