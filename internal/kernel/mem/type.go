package mem

import "reflect"

// A Type has the operations on a [Ptr] that need to know the type of its variable.
// Each takes it on trust that the variable has that type.
type Type struct {
	Reflect reflect.Type
	Size    int
	// ElemSize is the size of an element, for a slice or an array.
	ElemSize int

	shortcuts
}

// TypeOf returns the operations for t.
func TypeOf(t reflect.Type) *Type {
	described := &Type{Reflect: t, Size: int(t.Size()), shortcuts: shortcutsFor(t)}
	if t.Kind() == reflect.Slice || t.Kind() == reflect.Array {
		described.ElemSize = int(t.Elem().Size())
	}
	return described
}

// Zero sets a variable to its zero value.
func (t *Type) Zero(p Ptr) { t.Value(p).SetZero() }

// Grow makes room in a slice for n more elements.
func (t *Type) Grow(slice Ptr, n int) { t.Value(slice).Grow(n) }

// HasWord reports whether [WordOf] takes a kind.
func HasWord(kind reflect.Kind) bool {
	switch kind {
	case reflect.Pointer, reflect.String, reflect.Slice, reflect.Int, reflect.Uint:
		return true
	case reflect.Interface:
		return twoWords
	case reflect.Int64, reflect.Uint64:
		return IntIs64
	}
	return false
}
