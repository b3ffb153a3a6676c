package engine

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/schema"
)

// A FieldEncoder finds, tests and writes one field of a struct.
type FieldEncoder[E, K any] struct {
	Embedded []schema.Step
	Index    int
	Omit     func(reflect.Value) bool // nil if the field is never left out
	Encode   *Encode[E, K]
}

// NewFieldEncoder returns the encoder of a field whose value is written by encode.
func NewFieldEncoder[E, K any](f *schema.Field, encode *Encode[E, K]) FieldEncoder[E, K] {
	return FieldEncoder[E, K]{f.Embedded(), f.Declared().Index, omit.Test(f), encode}
}

// FieldOf returns a field of v, or the zero Value if an embedded pointer on the way is nil.
func FieldOf(v reflect.Value, embedded []schema.Step, index int) reflect.Value {
	for n := range embedded {
		if v = reflect.Indirect(v.Field(embedded[n].Index)); !v.IsValid() {
			return v
		}
	}
	return v.Field(index)
}

// A FieldDecoder reads into the field, or the embedded struct that leads to it, at an index.
type FieldDecoder[D any] struct {
	Index  int
	Decode *Decode[D]
}

// FieldDecoder builds the way to a field from the inside out, allocating embedded pointers.
func (c *Compiler[E, K, D]) FieldDecoder(f *schema.Field, decode *Decode[D]) FieldDecoder[D] {
	inner := FieldDecoder[D]{f.Declared().Index, decode}
	for _, step := range slices.Backward(f.Embedded()) {
		decode := c.embeddedDecoder(step, inner, f.Node.Rules.NullBehindNil)
		inner = FieldDecoder[D]{step.Index, &decode}
	}
	return inner
}

func (c *Compiler[E, K, D]) embeddedDecoder(step schema.Step, inner FieldDecoder[D], nullStays bool) Decode[D] {
	if step.Type.Kind() != reflect.Pointer {
		return func(d *D, i int, v reflect.Value) int { return (*inner.Decode)(d, i, v.Field(inner.Index)) }
	}
	target := schema.ReflectType(step.Type.Elem())
	return func(d *D, i int, v reflect.Value) int {
		if v.IsNil() {
			if end, null := c.SkipNull(d, i); null && nullStays {
				return end
			}
			state := c.Decoding(d)
			if !step.Exported {
				state.NoteUnsettable(i, target)
				return c.Skip(d, i)
			}
			v.Set(reflect.New(target))
			if !state.Charge(int(target.Size())) {
				i = state.OutOfMemory(i)
			}
		}
		return (*inner.Decode)(d, i, v.Elem().Field(inner.Index))
	}
}
