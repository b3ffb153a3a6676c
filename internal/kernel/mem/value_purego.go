//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe

package mem

import (
	"math"
	"reflect"
)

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

// LookAt reports whether a pointer has a target, and whether that is certainly its type's zero value.
func LookAt(pointer any, _ int) (notNil, zero bool) {
	v := reflect.ValueOf(pointer)
	return !v.IsNil(), !v.IsNil() && isZero(v.Elem())
}

// isZero differs from reflect's in that -0 is not.
func isZero(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return math.Float64bits(v.Float()) == 0
	case reflect.Complex64, reflect.Complex128:
		return math.Float64bits(real(v.Complex()))|math.Float64bits(imag(v.Complex())) == 0
	case reflect.Struct:
		for n := range v.NumField() {
			if !isZero(v.Field(n)) {
				return false
			}
		}
		return true
	case reflect.Array:
		for n := range v.Len() {
			if !isZero(v.Index(n)) {
				return false
			}
		}
		return true
	}
	return v.IsZero()
}
