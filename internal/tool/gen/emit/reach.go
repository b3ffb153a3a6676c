package emit

import (
	"go/token"
	"go/types"
	"iter"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// This file decides what generated code cannot do itself, and must leave to the engine.

// ElemChain yields a node and its elements, down to the first that has none.
func ElemChain(n *schema.Node) iter.Seq[*schema.Node] {
	return func(yield func(*schema.Node) bool) {
		for seen := map[*schema.Node]bool{}; n != nil && !seen[n] && yield(n); n = n.Elem {
			seen[n] = true
		}
	}
}

// WhyEngine returns why a value that no method takes over is left to the engine, or "".
func (u *Unit) WhyEngine(n *schema.Node) string { return u.whyEngineWithin(n, nil) }

// whyEngineWithin is WhyEngine for a node that stands within some structs, which are being looked at already.
func (u *Unit) whyEngineWithin(n *schema.Node, outer []*schema.Node) string {
	if slices.Contains(outer, n) {
		return ""
	}
	if u.backend.WhyEngine != nil {
		if why := u.backend.WhyEngine(n); why != "" {
			return why
		}
	}
	t := typeinfo.Go(n.Type)
	switch n.Kind {
	case reflect.Interface:
		return n.Type.String() + " is an interface"
	case reflect.Struct:
		for f := range n.Members() {
			if _, why := u.selectors(n, f, append(outer, n)...); why != "" {
				return why
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		if n.Endless {
			return n.Type.String() + " reaches nothing but pointers"
		}
		if named, ok := t.(*types.Named); ok && !u.isLocal(named.Obj()) && holdsStructLiteral(t.Underlying()) {
			return n.Type.String() + " holds a struct literal, which could not be named once its package added a field"
		}
		if why := u.whyUnnameable(t.Underlying()); why != "" {
			return why
		}
	default:
		if !n.Extensible { // else it needs a function of its own
			return ""
		}
	}
	return u.whyUnnameable(t)
}

// whyNotRoot returns why a type gets no code at all, or "".
func (u *Unit) whyNotRoot(r Root) string {
	if why := u.platformDependence(r.Type, r.Node); why != "" {
		return why
	}
	if u.ByKind(r.Node) || r.Node.Extensible {
		if why := u.WhyEngine(r.Node); why != "" {
			return why
		}
	}
	return u.whyUnnameable(r.Type)
}

// ByKind reports whether a direction that is being generated has no method for n.
func (u *Unit) ByKind(n *schema.Node) bool {
	return u.Only.Encodes() && n.EncodeValue == schema.NoMethod || u.Only.Decodes() && n.Decode == schema.NoMethod
}

// explain notes the first part of a value that is left to the engine.
func (u *Unit) explain(n *schema.Node, pos token.Pos, what string) {
	for n := range ElemChain(n) {
		if !u.ByKind(n) && n.Kind != reflect.Interface && !n.Extensible {
			return
		}
		if why := u.WhyEngine(n); why != "" {
			u.Notef(pos, Fallback, "%s is left to the engine: %s", what, why)
			return
		}
	}
}

// WhyUnreachable returns why generated code cannot select a field of a struct, or "".
func (u *Unit) WhyUnreachable(n *schema.Node, f *schema.Field) string {
	_, why := u.selectors(n, f)
	return why
}

// WhyUnstable returns why code for a field might not compile later, or in another build.
// It serves the formats that generate a type whole, or else leave all of it to the engine.
func (u *Unit) WhyUnstable(f *schema.Field) string {
	if declared := typeinfo.Var(f.Declared()); !u.isLocal(declared) && holdsStructLiteral(declared.Type()) {
		return Describe(f) + " has a struct literal, which could not be named once its package added a field"
	}
	return u.unchecked[f.Declared().ID()]
}

// IsUnchecked reports whether a field's type may differ between builds.
func (u *Unit) IsUnchecked(f *schema.Field) bool { return u.unchecked[f.Declared().ID()] != "" }

// selectors returns the selector of each step to a field, or why there is none.
// An embedded struct that cannot be selected is passed by promotion.
func (u *Unit) selectors(n *schema.Node, f *schema.Field, outer ...*schema.Node) (selectors []string, why string) {
	selector, from := "", typeinfo.Go(n.Type)
	var passed []int
	for i, step := range f.Path {
		declared := typeinfo.Var(step)
		passed = append(passed, step.Index)
		if u.canSelect(declared) {
			if _, index, _ := types.LookupFieldOrMethod(from, true, declared.Pkg(), step.Name); !slices.Equal(index, passed) {
				return nil, Describe(f) + " is hidden, inside an unexported embedded struct"
			}
			selector, from, passed = selector+"."+step.Name, declared.Type(), nil
		} else if step.Type.Kind() == reflect.Pointer || i == len(f.Path)-1 {
			return nil, step.Owner.String() + " embeds the unexported " + step.Type.String()
		}
		selectors = append(selectors, selector)
	}
	if f.Node.Style != (schema.Style{}) || f == n.Unknown { // which the engine could not tell from the field's type
		for n := range ElemChain(f.Node) {
			if n.Elem == nil && n.Style.As != schema.AsFields {
				break
			}
			if why := u.whyEngineWithin(n, outer); why != "" {
				return nil, why
			}
		}
	}
	if u.IsUnchecked(f) && (f.Quoted || f.Node.Sealed || f.Default != nil || f.Node.Style != schema.Style{} || f == n.Unknown) {
		return nil, "the options of " + Describe(f) + " depend on a type that differs between platforms"
	}
	return selectors, ""
}

// mentioned yields a type and those that its spelling is made of. With deep it
// also yields what named types other than structs are made of.
func mentioned(t types.Type, deep bool) iter.Seq[types.Type] {
	return func(yield func(types.Type) bool) {
		seen := map[types.Type]bool{}
		for queue := []types.Type{t}; len(queue) > 0; queue = queue[1:] {
			if seen[queue[0]] {
				continue
			}
			seen[queue[0]] = true
			if !yield(queue[0]) {
				return
			}
			switch t := queue[0].(type) {
			case *types.Alias:
				queue = append(queue, t.Rhs())
			case *types.Named:
				queue = slices.AppendSeq(queue, t.TypeArgs().Types())
				if _, isStruct := t.Underlying().(*types.Struct); deep && !isStruct {
					queue = append(queue, t.Underlying())
				}
			case *types.Map:
				queue = append(queue, t.Key(), t.Elem())
			case *types.Struct:
				for f := range t.Fields() {
					queue = append(queue, f.Type())
				}
			case interface{ Elem() types.Type }:
				queue = append(queue, t.Elem())
			}
		}
	}
}

func holdsStructLiteral(t types.Type) bool {
	for part := range mentioned(t, false) {
		if s, ok := part.(*types.Struct); ok && s.NumFields() > 0 {
			return true
		}
	}
	return false
}

// platformDependence returns why code for a field or root of the declared type,
// whose node is n, might not compile in another build, or "".
func (u *Unit) platformDependence(declared types.Type, n *schema.Node) string {
	parts := slices.Collect(mentioned(declared, true))
	for n := range ElemChain(n) {
		for f := range n.Members() {
			for _, step := range f.Embedded() {
				parts = slices.AppendSeq(parts, mentioned(typeinfo.Var(step).Type(), false))
			}
		}
	}
	for _, part := range parts {
		if named, ok := part.(interface{ Obj() *types.TypeName }); ok && named.Obj().Pkg() != nil && !u.Portable(named.Obj()) {
			return named.Obj().Pkg().Name() + "." + named.Obj().Name() + " may differ between builds"
		}
	}
	return ""
}
