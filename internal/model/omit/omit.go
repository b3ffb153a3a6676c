// Package omit decides, by reflection, whether omitempty or omitzero leaves a field out.
package omit

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
)

// Test returns the function that says whether to leave a field out, or nil if it never is.
func Test(f *schema.Field) func(reflect.Value) bool {
	var zero func(reflect.Value) bool
	switch {
	case f.HasIsDefined:
		return func(v reflect.Value) bool { return Undefined(AddressOf(v), f.HasIsZero) }
	case byCodecgen(f):
		return codecgenTest(schema.ReflectType(f.Node.Type), f.Path[0].Owner.PkgPath())
	case f.OmitHollow:
		return hollow
	case f.HasIsZero || f.Node.Builtin == schema.Opt:
		zero = zeroByMethod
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
		return zeroByMethod(v)
	}
	return v.IsZero()
}

func zeroByMethod(v reflect.Value) bool {
	switch {
	case v.Kind() == reflect.Interface:
		return v.IsNil() || zeroByMethod(v.Elem())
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

// Undefined is the test of [schema.Field.HasIsDefined].
func Undefined(pointer any, hasIsZero bool) bool {
	return !pointer.(interface{ IsDefined() bool }).IsDefined() && (!hasIsZero || pointer.(zeroer).IsZero())
}

// hollow is the test of [schema.Field.OmitHollow].
func hollow(v reflect.Value) bool {
	const mostHops = 100 // more are a cycle, which is the encoder's to report
	for range mostHops {
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			if v.IsNil() {
				return true
			}
			v = v.Elem()
		case reflect.Slice, reflect.Map, reflect.Chan:
			return v.Len() == 0
		default:
			return v.IsZero()
		}
	}
	return false
}

// Extra reports whether a struct leaves out a member that its method supplies.
func Extra(n *schema.Node, value any) bool {
	v := reflect.ValueOf(value)
	return n.OmitsEmptyExtra && (!v.IsValid() || v.IsZero() || n.Switches.Has(schema.RecursiveEmpty) && hollow(v))
}
