package trial

import (
	"encoding/gob"
	"reflect"

	"github.com/kiln/kiln/internal/model/optional"
)

// A variant is the value in an interface with methods: that of a kiln.Union, or of a generated message's oneof.
// Most libraries can write one, but cannot tell which type to read it into.
type variant struct {
	holder  reflect.Type
	pointer any
}

func holdsVariant(v reflect.Value) bool {
	return v.Kind() == reflect.Interface && v.NumMethod() > 0 && !isNil(v) && !isNil(v.Elem())
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		return v.IsNil()
	}
	return false
}

// takeVariants returns all the variants within a value, and leaves null in the place of each.
func takeVariants(pointer any) (variants []variant) {
	take := func(holder reflect.Value) {
		held := holder.Elem()
		if held.Kind() != reflect.Pointer {
			held = addressable(held).Addr()
		}
		variants = append(variants, variant{holder.Type(), held.Interface()})
		holder.SetZero()
	}
	// A pointer to nil, or an Opt of it, would not come back as it was.
	enter := func(v reflect.Value) {
		switch inOpt := heldByOpt(v); {
		case holdsVariant(v):
			take(v)
		case v.Kind() == reflect.Pointer && holdsVariant(v.Elem()):
			take(v.Elem())
			v.SetZero()
		case holdsVariant(inOpt):
			take(inOpt)
			_, state := optional.Open(v.Addr().Interface())
			*state = optional.Null
		}
	}
	visit(pointer, enter)
	for i := 0; i < len(variants); i++ { // the list grows meanwhile
		visit(variants[i].pointer, enter)
	}
	return variants
}

// registerVariants does for gob what its users would, and what kiln.Union does for Kiln.
func (t *trial) registerVariants() {
	for _, it := range t.items {
		visit(it.pointer, func(v reflect.Value) {
			if holdsVariant(v) {
				// It panics if the user's package has registered the type under another name, which serves as well.
				_ = guarded(func() error {
					gob.Register(v.Interface())
					return nil
				})
			}
		})
	}
}
