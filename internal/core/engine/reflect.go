package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// FieldOf returns a field of v, or the zero Value if an embedded pointer on the way is nil.
func FieldOf(v reflect.Value, embedded []schema.Step, index int) reflect.Value {
	for n := range embedded {
		v = reflect.Indirect(v.Field(embedded[n].Index))
		if !v.IsValid() {
			return v
		}
	}
	return v.Field(index)
}

// AddressAs returns the address of v, whose underlying type is T.
func AddressAs[T any](v reflect.Value) *T { return mem.As[T](mem.Of(v)) }
