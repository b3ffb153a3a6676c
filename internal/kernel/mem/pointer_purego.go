//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe

package mem

import "reflect"

// A Ptr is the address of a variable whose type is known only at run time. The zero Ptr is nil.
// Without unsafe it is an addressable Value, so [As] and [Type.Pointer] refuse an unexported field.
type Ptr struct{ v reflect.Value }

// Target returns the variable that a pointer points to.
func Target(pointer any) Ptr { return Ptr{reflect.ValueOf(pointer).Elem()} }

// At is Target for a pointer whose type is known.
func At[T any](pointer *T) Ptr { return Target(pointer) }

// Of returns the variable of an addressable Value.
func Of(v reflect.Value) Ptr {
	if !v.CanAddr() {
		panic("mem: Of called on a Value that is not addressable") // as its twin does
	}
	return Ptr{v}
}

// As returns the address of a variable whose underlying type is that of T.
func As[T any](p Ptr) *T {
	address := p.v.Addr()
	if typed, ok := address.Interface().(*T); ok {
		return typed
	}
	return address.Convert(reflect.TypeFor[*T]()).Interface().(*T)
}

// IsNil reports whether p stands for no variable.
func (p Ptr) IsNil() bool { return !p.v.IsValid() }

// Deref returns the target of a pointer variable, which may be nil.
func (p Ptr) Deref() Ptr { return Ptr{p.v.Elem()} }

// SetPointer makes a pointer variable point to target, which may be nil.
func (p Ptr) SetPointer(target Ptr) {
	if target.IsNil() {
		p.v.SetZero()
	} else {
		p.v.Set(target.v.Addr())
	}
}

// An Offset leads from a struct to a field, through any structs that it holds by value.
type Offset struct{ indexes []int }

// OffsetOf returns the offset of the field that indexes lead to, as for [reflect.Type.FieldByIndex].
func OffsetOf(_ reflect.Type, indexes ...int) Offset { return Offset{indexes} }

// Field returns a field of a struct.
func (p Ptr) Field(o Offset) Ptr {
	for _, index := range o.indexes {
		p.v = p.v.Field(index)
	}
	return p
}

// A Word leads from a struct to what tells whether a field is nil, 0 or of no length.
type Word struct{ field Offset }

// WordOf returns that for the field at an offset, whose kind has passed [HasWord].
func WordOf(o Offset, _ reflect.Kind) Word { return Word{o} }

// IsEmpty reports whether a field of a struct is nil, 0 or of no length.
func (p Ptr) IsEmpty(w Word) bool {
	v := p.Field(w.field).v
	if v.Kind() == reflect.Slice {
		return v.Len() == 0
	}
	return v.IsZero()
}

// Len returns the length of a slice.
func (p Ptr) Len() int { return p.v.Len() }

// Cap returns the capacity of a slice.
func (p Ptr) Cap() int { return p.v.Cap() }

// IsNilSlice reports whether a slice is nil.
func (p Ptr) IsNilSlice() bool { return p.v.IsNil() }

// SetLen sets the length of a slice, within its capacity.
func (p Ptr) SetLen(n int) { p.v.SetLen(n) }

// Elements returns the array behind a slice, for Index.
func (p Ptr) Elements() Ptr { return p }

// Index returns element n of an array whose elements are of some size. n must be below its length.
func (p Ptr) Index(n, _ int) Ptr { return Ptr{p.v.Index(n)} }

// shortcuts spare a Type an allocation.
type shortcuts struct{ empty reflect.Value }

func shortcutsFor(t reflect.Type) (s shortcuts) {
	if t.Kind() == reflect.Slice {
		s.empty = reflect.MakeSlice(t, 0, 0)
	}
	return s
}

// New returns a new variable.
func (t *Type) New() Ptr { return Ptr{reflect.New(t.Reflect).Elem()} }

// Pointer returns the address of a variable as a typed pointer.
func (t *Type) Pointer(p Ptr) any { return t.Value(p).Addr().Interface() }

// Value returns a variable as an addressable Value.
func (t *Type) Value(p Ptr) reflect.Value {
	if p.v.Type() != t.Reflect {
		panic("mem: a " + p.v.Type().String() + " is taken for a " + t.Reflect.String()) // which its twin would not notice
	}
	return p.v
}

// Boxed returns nil, since only unsafe reaches the memory in which an interface keeps a value.
func (t *Type) Boxed(any) Ptr { return Ptr{} }

// SetEmpty gives a slice no capacity, and leaves it other than nil.
func (t *Type) SetEmpty(slice Ptr) { slice.v.Set(t.empty) }

// Make gives a slice n zeroed elements in new memory, and no spare capacity.
func (t *Type) Make(slice Ptr, n int) {
	slice.v.SetZero()
	slice.v.Grow(n) // which, unlike reflect.MakeSlice, allocates no header
	slice.v.SetLen(n)
	slice.v.SetCap(n)
}

// Cut sets dst to src[from:to:to], where from is below to.
func (t *Type) Cut(dst, src Ptr, from, to int) { dst.v.Set(src.v.Slice3(from, to, to)) }

// Clear zeroes slice[from:to], which lies within its length.
func (t *Type) Clear(slice Ptr, from, to int) {
	for n := from; n < to; n++ { // Slice would allocate
		slice.v.Index(n).SetZero()
	}
}

// Copy copies src[from:to] to dst[at:]. Both lie within their lengths.
func (t *Type) Copy(dst Ptr, at int, src Ptr, from, to int) {
	for n := from; n < to; n++ {
		dst.v.Index(at + n - from).Set(src.v.Index(n))
	}
}
