package registry

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/model/schema"
)

// A Union is an interface type's declared variants.
type Union struct {
	Key   string
	Names []string // sorted
	Types map[string]reflect.Type
	// Fallback is the one of the Types that takes every other name too, or nil.
	Fallback reflect.Type
}

var unions = map[reflect.Type]*Union{}

// AddUnion declares the variants of an interface type.
func AddUnion(iface reflect.Type, key string, types map[string]reflect.Type) error {
	u := &Union{Key: key, Names: slices.Sorted(maps.Keys(types)), Types: types}
	switch {
	case iface.Kind() != reflect.Interface || iface.PkgPath() == "":
		return errors.New("a union must be an interface type with a name of its own")
	case key == "" || !utf8.ValidString(key):
		return fmt.Errorf("%q cannot be the key", key)
	case len(types) == 0:
		return errors.New("there are no variants")
	}
	named := map[reflect.Type]string{}
	for _, name := range u.Names {
		t := types[name]
		if !utf8.ValidString(name) {
			return fmt.Errorf("the name %q is not valid UTF-8", name)
		}
		if t == nil {
			return fmt.Errorf("variant %q is nil, so it has no type", name)
		}
		if !canHoldKey(t) {
			return fmt.Errorf("variant %q is a %v, which is not a struct and does not write itself", name, t)
		}
		if other, ok := named[t]; ok {
			return fmt.Errorf("%v is both %q and %q", t, other, name)
		}
		named[t] = name
		if schema.IsFallback(schema.Reflect(t)) {
			if u.Fallback != nil {
				return fmt.Errorf("both %v and %v are tagged as the fallback", u.Fallback, t)
			}
			u.Fallback = t
		}
	}

	mu.Lock()
	defer mu.Unlock()
	if unions[iface] != nil {
		return errors.New("it has been declared before")
	}
	unions[iface] = u
	generation.Add(1)
	return nil
}

// UnionOf returns nil for a type that is no union.
func UnionOf(iface reflect.Type) *Union {
	mu.Lock()
	defer mu.Unlock()
	return unions[iface]
}

// canHoldKey reports whether a type can be written with one more member, and read back.
func canHoldKey(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	_, methods := schema.Reflect(t).Methods()
	return t.Kind() == reflect.Struct || methods.Has(schema.MarshalKiln|schema.MarshalJSON|schema.MarshalJSONTo)
}
