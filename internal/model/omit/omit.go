// Package omit decides, by reflection, whether omitempty or omitzero leaves a field out.
package omit

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
)

// Test returns the function that says whether to leave a field out, or nil if it never is.
func Test(f *schema.Field) func(reflect.Value) bool {
	if own := f.Node.Rules.OmitTest; own != nil {
		if test := own(f); test != nil {
			return test
		}
	}
	var zero func(reflect.Value) bool
	switch {
	case f.HasIsZero || f.Node.Builtin == schema.Opt:
		zero = ZeroByMethod
	case f.OmitZero:
		zero = reflect.Value.IsZero
	}
	empty := emptyTest(f.Node.Kind)
	switch {
	case !f.OmitEmpty || empty == nil:
		return zero
	case zero == nil:
		return empty
	}
	return func(v reflect.Value) bool { return empty(v) || zero(v) }
}

func emptyTest(kind reflect.Kind) func(reflect.Value) bool {
	switch kind {
	case reflect.String, reflect.Slice, reflect.Map, reflect.Array:
		return func(v reflect.Value) bool { return v.Len() == 0 }
	case reflect.Pointer, reflect.Interface:
		return reflect.Value.IsNil
	}
	if schema.IsScalar(kind) {
		return reflect.Value.IsZero
	}
	return nil
}

// Empty reports whether omitempty leaves v out.
func Empty(v reflect.Value) bool {
	empty := emptyTest(v.Kind())
	return empty != nil && empty(v)
}

type zeroer interface{ IsZero() bool }

// Zero reports whether omitzero leaves out the value that pointer points to.
func Zero(pointer any) bool {
	if z, ok := pointer.(zeroer); ok {
		return z.IsZero()
	}
	v := reflect.ValueOf(pointer).Elem()
	if k := v.Kind(); (k == reflect.Pointer || k == reflect.Interface) && v.Type().Implements(reflect.TypeFor[zeroer]()) {
		return ZeroByMethod(v)
	}
	return v.IsZero()
}

// ZeroByMethod asks the IsZero method that v, or a pointer to it, has. A nil pointer or interface is zero.
func ZeroByMethod(v reflect.Value) bool {
	switch {
	case v.Kind() == reflect.Interface:
		return v.IsNil() || ZeroByMethod(v.Elem())
	case v.Kind() == reflect.Pointer:
		return v.IsNil() || v.Interface().(zeroer).IsZero()
	case v.CanAddr():
		return v.Addr().Interface().(zeroer).IsZero()
	}
	if z, ok := v.Interface().(zeroer); ok {
		return z.IsZero()
	}
	return AddressOf(v).(zeroer).IsZero()
}

// AddressOf returns a pointer to v, or to a copy of it.
func AddressOf(v reflect.Value) any {
	if v.CanAddr() {
		return v.Addr().Interface()
	}
	boxed := reflect.New(v.Type())
	boxed.Elem().Set(v)
	return boxed.Interface()
}
