package query

import "go/types"

// A Container is a pointer, slice, array, map or channel.
type Container interface{ Elem() types.Type }

// NamedOf returns the named type that t is or points to, or nil.
func NamedOf(t types.Type) *types.Named {
	named, _ := types.Unalias(Pointee(t)).(*types.Named)
	return named
}

// TypeText spells a type as messages do, with the names of packages in place of their paths.
func TypeText(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// MethodOf returns a method, perhaps promoted, of a pointer to t, or nil.
func MethodOf(t types.Type, name string) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, _ := found.(*types.Func)
	return method
}

// OwnMethod is MethodOf without promotion.
func OwnMethod(t types.Type, name string) *types.Func {
	found, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	if method, ok := found.(*types.Func); ok && len(index) == 1 {
		return method
	}
	return nil
}

// IsStruct reports whether t is a struct, with or without a name.
func IsStruct(t types.Type) bool { return StructOf(t) != nil }

// StructOf returns the struct that t is, or nil.
func StructOf(t types.Type) *types.Struct {
	s, _ := Underlying(t).(*types.Struct)
	return s
}

// Pointee returns what t points to, or t if it is no pointer.
func Pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// ElementOf returns what an unnamed pointer, slice, array or map holds in the end.
func ElementOf(typ types.Type) types.Type {
	if outer, ok := types.Unalias(typ).(Container); ok {
		return ElementOf(outer.Elem())
	}
	return typ
}

// Underlying is t.Underlying, for a type that may be missing since its package does not compile.
func Underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}
