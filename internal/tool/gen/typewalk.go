package gen

import "go/types"

// maxExpansions stops a search in a generic type that, against the rules, instantiates itself without end.
const maxExpansions = 8

// An instanceFinder collects the instances of generic types that a type is made of.
// It does not look into other named types, whose own declarations show the same.
type instanceFinder struct {
	seen  map[types.Type]bool
	found []instance
}

func (f *instanceFinder) visit(t types.Type, expansions int) {
	if t == nil || f.seen[t] {
		return
	}
	f.seen[t] = true
	switch t := t.(type) {
	case *types.Signature, *types.Interface: // they hold no data
	case instance:
		if t.TypeArgs().Len() == 0 {
			return
		}
		f.found = append(f.found, t)
		for arg := range t.TypeArgs().Types() {
			f.visit(arg, expansions)
		}
		if alias, ok := t.(*types.Alias); ok {
			f.visit(alias.Rhs(), expansions)
		} else if expansions < maxExpansions {
			f.visit(t.Underlying(), expansions+1)
		}
	default:
		inner, _ := parts(t)
		for _, part := range inner {
			f.visit(part, expansions)
		}
	}
}

// namesIn returns the types, fields and methods that spelling t names.
// It reports false if t has a type parameter or an error in it.
func namesIn(t types.Type) (names []types.Object, concrete bool) {
	if _, isParam := t.(*types.TypeParam); isParam || t == types.Typ[types.Invalid] {
		return nil, false
	}
	inner, names := parts(t)
	for _, part := range inner {
		more, concrete := namesIn(part)
		if !concrete {
			return nil, false
		}
		names = append(names, more...)
	}
	return names, true
}

// parts returns the types and the names that are written directly in the spelling of t.
func parts(t types.Type) (inner []types.Type, names []types.Object) {
	switch t := t.(type) {
	case instance:
		names = append(names, declaration(t))
		for arg := range t.TypeArgs().Types() {
			inner = append(inner, arg)
		}
	case *types.Map:
		inner = append(inner, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		inner = append(inner, t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			inner, names = append(inner, field.Type()), append(names, field)
		}
	case *types.Tuple:
		for v := range t.Variables() {
			inner = append(inner, v.Type())
		}
	case *types.Signature:
		inner = append(inner, t.Params(), t.Results())
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			inner, names = append(inner, method.Type()), append(names, method)
		}
		for embedded := range t.EmbeddedTypes() {
			inner = append(inner, embedded)
		}
	}
	return inner, names
}

// declaration returns the name under which t, or the generic type that it is an instance of, was declared.
func declaration(t instance) *types.TypeName {
	if alias, ok := t.(*types.Alias); ok {
		return alias.Origin().Obj()
	}
	return t.Obj()
}
