package migrate

import (
	"go/types"
	"reflect"
)

// This file holds small questions about types.

// methodOf returns a method, perhaps promoted, of a pointer to t, or nil.
func methodOf(t types.Type, name string) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, _ := found.(*types.Func)
	return method
}

// ownMethod is methodOf without promotion.
func ownMethod(t types.Type, name string) *types.Func {
	found, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	if method, ok := found.(*types.Func); ok && len(index) == 1 {
		return method
	}
	return nil
}

func isStruct(t types.Type) bool { return structOf(t) != nil }

// structOf returns the struct that t is, or nil.
func structOf(t types.Type) *types.Struct {
	if t == nil {
		return nil
	}
	s, _ := t.Underlying().(*types.Struct)
	return s
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// elementOf returns what an unnamed pointer, slice, array or map holds in the end.
func elementOf(typ types.Type) types.Type {
	if container, ok := types.Unalias(typ).(interface{ Elem() types.Type }); ok {
		return elementOf(container.Elem())
	}
	return typ
}

func isCollection(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return true
	}
	return false
}

func parameterType(signature *types.Signature, i int) types.Type {
	params := signature.Params()
	if last := params.Len() - 1; signature.Variadic() && i >= last {
		if slice, ok := params.At(last).Type().(*types.Slice); ok {
			return slice.Elem()
		}
	}
	if i >= params.Len() {
		return nil
	}
	return params.At(i).Type()
}

// underlying is t.Underlying, for a type that may be missing since its package does not compile.
func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}

func isAny(t types.Type) bool {
	methods, ok := t.Underlying().(*types.Interface)
	return ok && methods.Empty()
}

// hasTag reports whether a field of a struct, which may be nil, has a tag with some key.
func hasTag(fields *types.Struct, key string) bool {
	for i := 0; fields != nil && i < fields.NumFields(); i++ {
		if reflect.StructTag(fields.Tag(i)).Get(key) != "" {
			return true
		}
	}
	return false
}
