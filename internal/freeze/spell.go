package main

import (
	"fmt"
	"go/types"
	"iter"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/schema"
)

// This file spells types without what may change freely: the names of parameters and of internal types.

// opaque stands for an internal type that has no public name.
const opaque = "<internal>"

func (d *describer) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.Alias:
		if isHidden(t.Obj()) {
			return d.spell(t.Rhs())
		}
		return d.qualified(t.Obj()) + d.typeArguments(t.TypeArgs())
	case *types.Named:
		return d.named(t)
	case *types.Pointer:
		return "*" + d.spell(t.Elem())
	case *types.Slice:
		return "[]" + d.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.spell(t.Elem()))
	case *types.Map:
		return "map[" + d.spell(t.Key()) + "]" + d.spell(t.Elem())
	case *types.Signature:
		return "func" + d.signature(t)
	case *types.Struct:
		return "struct{ " + join(t.Fields(), "; ", func(f *types.Var) string { return f.Name() + " " + d.spell(f.Type()) }) + " }"
	case *types.Interface:
		return d.interfaceType(t)
	case *types.Union:
		return join(t.Terms(), " | ", func(term *types.Term) string {
			if term.Tilde() {
				return "~" + d.spell(term.Type())
			}
			return d.spell(term.Type())
		})
	}
	return t.String()
}

func (d *describer) named(t *types.Named) string {
	name := t.Obj()
	if !isHidden(name) {
		if !name.Exported() && name.Pkg() == d.pkg && !slices.Contains(d.unexported, name) {
			d.unexported = append(d.unexported, name)
		}
		return d.qualified(name) + d.typeArguments(t.TypeArgs())
	}
	aliases := d.aliases[name]
	if at := slices.IndexFunc(aliases, func(a *types.TypeName) bool { return a.Pkg() == d.pkg }); at >= 0 {
		return d.qualified(aliases[at]) + d.typeArguments(t.TypeArgs())
	}
	if at := slices.IndexFunc(aliases, func(a *types.TypeName) bool { return isDoor(d.pkg) || !isDoor(a.Pkg()) }); at >= 0 {
		return d.qualified(aliases[at]) + d.typeArguments(t.TypeArgs())
	}
	if constraint, ok := t.Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
		return d.spell(constraint)
	}
	return opaque
}

// qualified names Kiln's packages by their names, and others by their paths.
func (d *describer) qualified(name *types.TypeName) string {
	d.mentioned[name] = true
	switch pkg := name.Pkg(); {
	case pkg == nil || pkg == d.pkg:
		return name.Name()
	case strings.HasPrefix(pkg.Path(), schema.Module):
		return pkg.Name() + "." + name.Name()
	default:
		return pkg.Path() + "." + name.Name()
	}
}

func (d *describer) interfaceType(t *types.Interface) string {
	var parts []string
	for embedded := range t.EmbeddedTypes() {
		if inner, ok := embedded.Underlying().(*types.Interface); !ok || !inner.IsMethodSet() {
			parts = append(parts, d.spell(embedded))
		}
	}
	if len(parts) == 1 && t.NumMethods() == 0 {
		return parts[0]
	}
	sealed := false
	for method := range t.Methods() {
		if sealed = sealed || !method.Exported(); method.Exported() {
			parts = append(parts, method.Name()+d.signature(method.Signature()))
		}
	}
	if sealed {
		parts = append(parts, "unexported methods")
	}
	if parts == nil {
		return "any"
	}
	return "interface{ " + strings.Join(parts, "; ") + " }"
}

func (d *describer) signature(s *types.Signature) string {
	typeOf := func(v *types.Var) string { return d.spell(v.Type()) }
	parameters := slices.Collect(s.Params().Variables())
	text := "(" + join(slices.Values(parameters), ", ", func(v *types.Var) string {
		if s.Variadic() && v == parameters[len(parameters)-1] {
			return "..." + strings.TrimPrefix(typeOf(v), "[]")
		}
		return typeOf(v)
	}) + ")"
	switch results := join(s.Results().Variables(), ", ", typeOf); s.Results().Len() {
	case 0:
		return text
	case 1:
		return text + " " + results
	default:
		return text + " (" + results + ")"
	}
}

func (d *describer) typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	return "[" + join(list.TypeParams(), ", ", func(p *types.TypeParam) string { return p.Obj().Name() + " " + d.spell(p.Constraint()) }) + "]"
}

func (d *describer) typeArguments(list *types.TypeList) string {
	if list.Len() == 0 {
		return ""
	}
	return "[" + join(list.Types(), ", ", d.spell) + "]"
}

func join[T any](items iter.Seq[T], separator string, spell func(T) string) string {
	var parts []string
	for item := range items {
		parts = append(parts, spell(item))
	}
	return strings.Join(parts, separator)
}
