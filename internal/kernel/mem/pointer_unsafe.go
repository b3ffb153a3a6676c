//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package mem

import (
	"reflect"
	"unsafe"
)

// A Ptr is the address of a variable whose type is known only at run time. The zero Ptr is nil.
//
// Nothing here checks a type or a bound. Callers take every offset and size from the reflect.Type of
// the variable, and the twin in the purego build, where reflect checks each step, proves that they do.
type Ptr struct{ p unsafe.Pointer }

// Target returns the variable that a pointer points to.
func Target(pointer any) Ptr {
	if twoWords {
		return Ptr{(*[2]unsafe.Pointer)(unsafe.Pointer(&pointer))[1]}
	}
	return Ptr{reflect.ValueOf(pointer).UnsafePointer()}
}

// At is Target for a pointer whose type is known.
func At[T any](pointer *T) Ptr { return Ptr{unsafe.Pointer(pointer)} }

// Of returns the variable of an addressable Value.
func Of(v reflect.Value) Ptr { return Ptr{unsafe.Pointer(v.UnsafeAddr())} }

// As returns the address of a variable whose underlying type is that of T.
func As[T any](p Ptr) *T { return (*T)(p.p) }

// IsNil reports whether p stands for no variable.
func (p Ptr) IsNil() bool { return p.p == nil }

// Deref returns the target of a pointer variable, which may be nil.
func (p Ptr) Deref() Ptr { return Ptr{*(*unsafe.Pointer)(p.p)} }

// SetPointer makes a pointer variable point to target, which may be nil.
func (p Ptr) SetPointer(target Ptr) { *(*unsafe.Pointer)(p.p) = target.p }

// An Offset leads from a struct to a field, through any structs that it holds by value.
type Offset struct{ bytes uintptr }

// OffsetOf returns the offset of the field that indexes lead to, as for [reflect.Type.FieldByIndex].
func OffsetOf(t reflect.Type, indexes ...int) (o Offset) {
	for _, index := range indexes {
		field := t.Field(index)
		o.bytes += field.Offset
		t = field.Type
	}
	return o
}

// Field returns a field of a struct.
func (p Ptr) Field(o Offset) Ptr { return Ptr{unsafe.Add(p.p, o.bytes)} }

// A Word leads from a struct to the one word that tells whether a field is nil, 0 or of no length.
type Word struct{ bytes uintptr }

// WordOf returns that word for the field at an offset, whose kind has passed [HasWord].
func WordOf(o Offset, kind reflect.Kind) Word {
	if kind == reflect.String || kind == reflect.Slice {
		return Word{o.bytes + unsafe.Sizeof(uintptr(0))} // the length follows the address, as package reflect documents
	}
	return Word(o) // of an interface, the word for its type
}

// IsEmpty reports whether a field of a struct is nil, 0 or of no length.
func (p Ptr) IsEmpty(w Word) bool { return *(*uintptr)(unsafe.Add(p.p, w.bytes)) == 0 }

// anySlice views a slice of any type. The collector follows its address whatever the element type is said to be.
type anySlice = []struct{}

// Len returns the length of a slice.
func (p Ptr) Len() int { return len(*(*anySlice)(p.p)) }

// Cap returns the capacity of a slice.
func (p Ptr) Cap() int { return cap(*(*anySlice)(p.p)) }

// IsNilSlice reports whether a slice is nil.
func (p Ptr) IsNilSlice() bool { return *(*anySlice)(p.p) == nil }

// SetLen sets the length of a slice, within its capacity.
func (p Ptr) SetLen(n int) { *(*anySlice)(p.p) = (*(*anySlice)(p.p))[:n] }

// Elements returns the array behind a slice, for Index.
func (p Ptr) Elements() Ptr { return Ptr{unsafe.Pointer(unsafe.SliceData(*(*anySlice)(p.p)))} }

// Index returns element n of an array whose elements are of some size. n must be below its length.
func (p Ptr) Index(n, size int) Ptr { return Ptr{unsafe.Add(p.p, n*size)} }

// shortcuts spare a Type the look-ups of package reflect.
type shortcuts struct {
	pointer  any // a nil pointer to the type
	allocate func() unsafe.Pointer
	isBoxed  bool
}

func shortcutsFor(t reflect.Type) shortcuts {
	s := shortcuts{pointer: reflect.Zero(reflect.PointerTo(t)).Interface()}
	// An interface may hold a value of one word itself, but only points to any other.
	s.isBoxed = twoWords && t.Size() != unsafe.Sizeof(uintptr(0))
	// The allocator goes by size and by where the pointers are, which the kind settles here.
	switch t.Kind() {
	case reflect.String:
		s.allocate = allocate[string]
	case reflect.Bool:
		s.allocate = allocate[bool]
	case reflect.Int, reflect.Uint:
		s.allocate = allocate[int]
	case reflect.Int64, reflect.Uint64, reflect.Float64:
		s.allocate = allocate[int64]
	default:
		s.allocate = func() unsafe.Pointer { return reflect.New(t).UnsafePointer() }
	}
	return s
}

func allocate[T any]() unsafe.Pointer { return unsafe.Pointer(new(T)) }

// New returns a new variable.
func (t *Type) New() Ptr { return Ptr{t.allocate()} }

// Pointer returns the address of a variable as a typed pointer.
func (t *Type) Pointer(p Ptr) any {
	if !twoWords {
		return reflect.NewAt(t.Reflect, p.p).Interface()
	}
	words := [2]unsafe.Pointer{(*[2]unsafe.Pointer)(unsafe.Pointer(&t.pointer))[0], p.p}
	return *(*any)(unsafe.Pointer(&words))
}

// Value returns a variable as an addressable Value.
func (t *Type) Value(p Ptr) reflect.Value { return reflect.ValueOf(t.Pointer(p)).Elem() }

// Boxed returns the memory in which an interface keeps v, or nil if that is out of reach. It must never be written to.
func (t *Type) Boxed(v any) Ptr {
	if !t.isBoxed {
		return Ptr{}
	}
	return Ptr{(*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1]}
}

// SetEmpty gives a slice no capacity, and leaves it other than nil.
func (t *Type) SetEmpty(slice Ptr) { *(*anySlice)(slice.p) = anySlice{} }

// Make gives a slice n zeroed elements in new memory, and no spare capacity.
func (t *Type) Make(slice Ptr, n int) {
	*As[anySlice](slice) = nil
	t.Grow(slice, n) // which, unlike reflect.MakeSlice, allocates no header
	*As[anySlice](slice) = (*As[anySlice](slice))[:n:n]
}

// Cut sets dst to src[from:to:to]. from must be below to, or the address might lie beyond the array.
func (t *Type) Cut(dst, src Ptr, from, to int) {
	_ = (*As[anySlice](src))[from:to] // which checks the bounds
	*As[anySlice](dst) = unsafe.Slice(As[struct{}](src.Elements().Index(from, t.ElemSize)), to-from)
}

// Clear zeroes slice[from:to], which lies within its length.
func (t *Type) Clear(slice Ptr, from, to int) {
	if from >= to {
		return
	}
	// The variable itself stands for the part meanwhile, since another would be allocated.
	whole := *As[anySlice](slice)
	t.Cut(slice, slice, from, to)
	t.Value(slice).Clear()
	*As[anySlice](slice) = whole
}

// Copy copies src[from:to] to dst[at:]. They are two variables, and both parts lie within their lengths.
func (t *Type) Copy(dst Ptr, at int, src Ptr, from, to int) {
	if from >= to {
		return
	}
	wholeDst, wholeSrc := *As[anySlice](dst), *As[anySlice](src) // as in Clear
	t.Cut(dst, dst, at, at+to-from)
	t.Cut(src, src, from, to)
	reflect.Copy(t.Value(dst), t.Value(src))
	*As[anySlice](dst), *As[anySlice](src) = wholeDst, wholeSrc
}
