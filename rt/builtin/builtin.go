// Package builtin gives generated code the predeclared names in a package that
// has declared something else under their names. It is not for use by hand.
package builtin

import "reflect"

// Len is len, for a slice, an array or a map.
func Len(v any) int { return reflect.ValueOf(v).Len() }

// The predeclared types.
type (
	Bool       = bool
	String     = string
	Error      = error
	Int        = int
	Int8       = int8
	Int16      = int16
	Int32      = int32
	Int64      = int64
	Uint       = uint
	Uint8      = uint8
	Uint16     = uint16
	Uint32     = uint32
	Uint64     = uint64
	Uintptr    = uintptr
	Float32    = float32
	Float64    = float64
	Complex64  = complex64
	Complex128 = complex128
)
