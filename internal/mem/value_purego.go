//go:build purego

package mem

import "reflect"

// CanAlias says whether [String] shares memory with its argument.
const CanAlias = false

// IntIs64 says whether [Int64] may be called.
const IntIs64 = false

// String returns a copy of b.
func String(b []byte) string { return string(b) }

// Int64 needs unsafe.
func Int64(*int) *int64 { panic("mem: Int64 called although IntIs64 is false") }

// SizeOf returns the size of a T in bytes.
func SizeOf[T any]() int { return int(reflect.TypeFor[T]().Size()) }

// PointsToZero reports whether a pointer's target is certainly its type's zero value.
func PointsToZero(pointer reflect.Value, _ int) bool { return pointer.Elem().IsZero() }
