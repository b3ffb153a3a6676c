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

// elemChain yields a node and its elements, down to the first that has none.
func elemChain(n *schema.Node) iter.Seq[*schema.Node] {
	return func(yield func(*schema.Node) bool) {
		for seen := map[*schema.Node]bool{}; n != nil && !seen[n] && yield(n); n = n.Elem {
			seen[n] = true
		}
	}
}

// whyEngine returns why a value that no method takes over is left to the engine, or "".
func (o *output) whyEngine(n *schema.Node) string { return o.whyEngineWithin(n, nil) }

// whyEngineWithin is whyEngine for a node that stands within some structs, which are being looked at already.
func (o *output) whyEngineWithin(n *schema.Node, outer []*schema.Node) string {
	if slices.Contains(outer, n) {
		return ""
	}
	if why := o.whyForeignEngine(n); why != "" {
		return why
	}
	t := typeinfo.Go(n.Type)
	switch n.Kind {
	case reflect.Interface:
		return n.Type.String() + " is an interface"
	case reflect.Struct:
		for f := range n.Members() {
			if _, why := o.selectors(n, f, append(outer, n)...); why != "" {
				return why
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		if n.Endless {
			return n.Type.String() + " reaches nothing but pointers"
		}
		if named, ok := t.(*types.Named); ok && !o.isLocal(named.Obj()) && holdsStructLiteral(t.Underlying()) {
			return n.Type.String() + " holds a struct literal, which could not be named once its package added a field"
		}
		if why := o.whyUnnameable(t.Underlying()); why != "" {
			return why
		}
	default:
		if !n.Extensible { // else it needs a function of its own
			return ""
		}
	}
	return o.whyUnnameable(t)
}

// whyNotRoot returns why a type gets no code at all, or "".
func (o *output) whyNotRoot(r *root) string {
	if why := o.platformDependence(r.Type, r.node); why != "" {
		return why
	}
	if o.byKind(r.node) || r.node.Extensible {
		if why := o.whyEngine(r.node); why != "" {
			return why
		}
	}
	return o.whyUnnameable(r.Type)
}

// byKind reports whether a direction that is being generated has no method for n.
func (o *output) byKind(n *schema.Node) bool {
	return o.Only != DecodeOnly && n.EncodeValue == schema.NoMethod || o.Only != EncodeOnly && n.Decode == schema.NoMethod
}

// explain notes the first part of a value that is left to the engine.
func (o *output) explain(n *schema.Node, pos token.Pos, what string) {
	for n := range elemChain(n) {
		if !o.byKind(n) && n.Kind != reflect.Interface && !n.Extensible {
			return
		}
		if why := o.whyEngine(n); why != "" {
			o.note(pos, Fallback, "%s is left to the engine: %s", what, why)
			return
		}
	}
}

// A fieldAccess is how generated code gets at a field of the struct v.
type fieldAccess struct {
	operand
	// pointers are the embedded pointers on the way, outermost first.
	pointers []embeddedPointer
	// unchecked says that the field's type differs between platforms.
	unchecked bool
}

type embeddedPointer struct {
	selector string
	settable bool
}

// access returns the way to a field of a struct that is not left to the engine.
func (o *output) access(n *schema.Node, f *schema.Field) fieldAccess {
	selectors, _ := o.selectors(n, f)
	a := fieldAccess{operand: variable(o.v + selectors[len(selectors)-1])}
	for i, step := range f.Embedded() {
		if step.Type.Kind() == reflect.Pointer {
			a.pointers = append(a.pointers, embeddedPointer{o.v + selectors[i], step.Exported || n.Rules.RenewsEmbedded})
		}
	}

	declared := typeinfo.Var(f.Declared())
	pos := positionOf(f.Declared(), o.Roots[0].Pos)
	if why, ok := o.unchecked[f.Declared().ID()]; ok {
		o.note(pos, Fallback, "%s is left to the engine: %s", describeField(f), why)
		a.unchecked = true
		return a
	}
	o.explain(f.Node, pos, describeField(f))
	if !o.isLocal(declared) && holdsStructLiteral(declared.Type()) && o.whyUnnameable(declared.Type()) == "" {
		// A field added to the literal would make it another type, and break the
		// build. An assertion still compiles, and stale code is never run.
		a.operand = pointee(o.predeclared("any") + "(" + a.address + ").(*" + o.spell(f.Node) + ")")
	}
	return a
}

// selectors returns the selector of each step to a field, or why there is none.
// An embedded struct that cannot be selected is passed by promotion.
func (o *output) selectors(n *schema.Node, f *schema.Field, outer ...*schema.Node) (selectors []string, why string) {
	selector, from := "", typeinfo.Go(n.Type)
	var passed []int
	for i, step := range f.Path {
		declared := typeinfo.Var(step)
		passed = append(passed, step.Index)
		if o.canSelect(declared) {
			if _, index, _ := types.LookupFieldOrMethod(from, true, declared.Pkg(), step.Name); !slices.Equal(index, passed) {
				return nil, describeField(f) + " is hidden, inside an unexported embedded struct"
			}
			selector, from, passed = selector+"."+step.Name, declared.Type(), nil
		} else if step.Type.Kind() == reflect.Pointer || i == len(f.Path)-1 {
			return nil, step.Owner.String() + " embeds the unexported " + step.Type.String()
		}
		selectors = append(selectors, selector)
	}
	if f.Node.Style != (schema.Style{}) || f == n.Unknown { // which the engine could not tell from the field's type
		for n := range elemChain(f.Node) {
			if n.Elem == nil && n.Style.As != schema.AsFields {
				break
			}
			if why := o.whyEngineWithin(n, outer); why != "" {
				return nil, why
			}
		}
	}
	if _, unchecked := o.unchecked[f.Declared().ID()]; unchecked && (f.Quoted || f.Node.Sealed || f.Default != nil || f.Node.Style != schema.Style{} || f == n.Unknown) {
		return nil, "the options of " + describeField(f) + " depend on a type that differs between platforms"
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
func (o *output) platformDependence(declared types.Type, n *schema.Node) string {
	parts := slices.Collect(mentioned(declared, true))
	for n := range elemChain(n) {
		for f := range n.Members() {
			for _, step := range f.Embedded() {
				parts = slices.AppendSeq(parts, mentioned(typeinfo.Var(step).Type(), false))
			}
		}
	}
	for _, part := range parts {
		if named, ok := part.(interface{ Obj() *types.TypeName }); ok && named.Obj().Pkg() != nil && !o.Portable(named.Obj()) {
			return named.Obj().Pkg().Name() + "." + named.Obj().Name() + " may differ between builds"
		}
	}
	return ""
}
