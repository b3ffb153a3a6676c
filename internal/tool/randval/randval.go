// Package randval fills any Go value with seeded random data that favours edge cases.
package randval

import (
	"math/rand/v2"
	"reflect"

	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Filler makes values. The same seed and settings give the same values.
type Filler struct {
	// Size bounds the elements, map entries and pointees of one value.
	Size int
	// Hostile adds what a format may refuse or alter: NaN, infinities, invalid
	// UTF-8, malformed numbers and raw JSON, and years that have no four digits.
	Hostile bool
	// Typical makes values like those of a running program instead of edge cases:
	// words, modest numbers, recent times, and nothing nil while Size lasts.
	Typical bool
	// Valid, if set, judges each value of a type that has methods, such as an enumeration, by
	// a pointer to it. One that it refuses is made again a few times, and then left zero.
	Valid func(pointer any) bool
	// Dynamic lists types for interfaces to hold, besides those of decoded JSON.
	Dynamic []reflect.Type

	rand *rand.Rand
	left int // of Size, in the value being filled
}

// New returns a filler of values of moderate size that every format can hold.
func New(seed uint64) *Filler {
	return &Filler{Size: 60, rand: rand.New(rand.NewPCG(seed, 0))}
}

// Fill overwrites what pointer points to. The value has no cycles. Channels,
// functions and unexported fields are left alone, except embedded structs.
func (f *Filler) Fill(pointer any) {
	f.left = f.Size
	f.fill(reflect.ValueOf(pointer).Elem())
}

func (f *Filler) fill(v reflect.Value) {
	if f.Valid == nil || v.Addr().NumMethod() == 0 {
		f.fillOnce(v)
		return
	}
	const attempts = 20
	for range attempts {
		f.fillOnce(v)
		if f.Valid(v.Addr().Interface()) {
			return
		}
	}
	v.SetZero()
}

func (f *Filler) fillOnce(v reflect.Value) {
	if value, ok := f.typicalValue(v.Type()); ok {
		v.Set(reflect.ValueOf(value))
		return
	}
	if value, ok := f.wellKnown(v.Type()); ok {
		v.Set(reflect.ValueOf(value))
		return
	}
	if schema.IsOpt(schema.Reflect(v.Type())) {
		f.fillOpt(v)
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		f.fillStruct(v)
	case reflect.Array:
		f.fillElements(v)
	case reflect.Slice:
		f.fillSlice(v)
	case reflect.Map:
		f.fillMap(v)
	case reflect.Pointer:
		v.SetZero()
		if !f.edge(4) && f.take(1) == 1 {
			v.Set(f.make(v.Type().Elem()).Addr())
		}
	case reflect.Interface:
		f.fillInterface(v)
	default:
		if !f.Typical || !f.fillTypicalScalar(v) {
			f.fillScalar(v)
		}
	}
}

func (f *Filler) make(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	f.fill(v)
	return v
}

func (f *Filler) fillOpt(v reflect.Value) {
	v.SetZero()
	value, state := optional.Open(v.Addr().Interface())
	*state = pick(f, optional.Absent, optional.Null, optional.Present, optional.Present)
	if f.Typical || *state == optional.Present {
		*state = optional.Present
		f.fill(reflect.ValueOf(value).Elem())
	}
}

func (f *Filler) fillStruct(v reflect.Value) {
	for i := range v.NumField() {
		switch declared, field := v.Type().Field(i), v.Field(i); {
		case declared.IsExported():
			f.fill(field)
		case declared.Anonymous && promotesFields(declared.Type):
			// Formats write the fields behind an unexported embedded pointer, which Set refuses.
			f.fill(reflect.NewAt(declared.Type, field.Addr().UnsafePointer()).Elem())
		}
	}
}

func promotesFields(t reflect.Type) bool {
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}

func (f *Filler) fillElements(v reflect.Value) {
	for i := range v.Len() {
		f.fill(v.Index(i))
	}
}

func (f *Filler) fillSlice(v reflect.Value) {
	v.SetZero()
	if f.edge(6) {
		return
	}
	n := f.length()
	v.Set(reflect.MakeSlice(v.Type(), n, n))
	f.fillElements(v)
	// Once Size is used up pointers stay nil, and real lists have no such gaps.
	for ; f.Typical && n > 0 && v.Type().Elem().Kind() == reflect.Pointer && v.Index(n-1).IsNil(); n-- {
		v.SetLen(n - 1)
	}
}

func (f *Filler) fillMap(v reflect.Value) {
	v.SetZero()
	if f.edge(6) {
		return
	}
	v.Set(reflect.MakeMap(v.Type()))
	for range f.length() {
		// A key that is not equal to itself holds NaN, and could never be looked up.
		if key := f.make(v.Type().Key()); key.Comparable() && key.Equal(key) {
			v.SetMapIndex(key, f.make(v.Type().Elem()))
		}
	}
}

var decodedTypes = []reflect.Type{
	reflect.TypeFor[bool](), reflect.TypeFor[float64](), reflect.TypeFor[string](),
	reflect.TypeFor[[]any](), reflect.TypeFor[map[string]any](),
}

func (f *Filler) fillInterface(v reflect.Value) {
	v.SetZero()
	var fitting []reflect.Type
	for _, t := range f.Dynamic {
		if t.Implements(v.Type()) {
			fitting = append(fitting, t)
		}
	}
	if v.NumMethod() == 0 && (len(fitting) == 0 || f.oneIn(2)) {
		fitting = decodedTypes
	}
	if len(fitting) > 0 && !f.edge(6) && f.take(1) == 1 {
		v.Set(f.make(pick(f, fitting...)))
	}
}

// length is mostly short, so that the size is spread over the whole value.
func (f *Filler) length() int {
	if f.Typical {
		return f.take(1 + f.rand.IntN(5))
	}
	if f.oneIn(12) {
		return f.take(f.rand.IntN(f.left/2 + 1))
	}
	return f.take(f.rand.IntN(4))
}

// take returns n, or as much of it as Size still allows.
func (f *Filler) take(n int) int {
	n = min(n, f.left)
	f.left -= n
	return n
}

func (f *Filler) oneIn(n int) bool { return f.rand.IntN(n) == 0 }

// edge decides on an edge case, once in n times.
func (f *Filler) edge(n int) bool { return !f.Typical && f.oneIn(n) }

// goesHostile is rare, since one refused value hides all the others around it.
func (f *Filler) goesHostile() bool { return f.Hostile && f.oneIn(40) }

func pick[T any](f *Filler, choices ...T) T { return choices[f.rand.IntN(len(choices))] }
