package emit

import (
	"go/types"
	"slices"

	"github.com/kiln/kiln/internal/gen/typeinfo"
	"github.com/kiln/kiln/internal/schema"
)

// addMethods declares MarshalJSON and UnmarshalJSON for the roots that can take them.
func (g *emitter) addMethods() {
	var receivers []types.Type
	for _, r := range g.roots {
		if why := g.whyNoMethods(r.node); why != "" {
			g.note(r.Pos, Warning, "type %v gets no MarshalJSON or UnmarshalJSON: %s", r.node.Type, why)
			continue
		}
		t := typeinfo.Go(r.node.Type)
		receivers, g.usesFileVar = append(receivers, t), true
		name, bytes, errorType := g.spell(r.node), "[]"+g.predeclared("byte"), g.predeclared("error")
		if g.Only != DecodeOnly && g.lacks(r, schema.MarshalJSON, schema.MarshalJSONTo) {
			g.body.line("// MarshalJSON implements encoding/json.Marshaler.")
			g.body.line("func (%s %s) MarshalJSON() (%s, %s) {", g.v, name, bytes, errorType)
			g.body.line("return %s.MarshalJSON(&%s, &%s)\n}\n", g.door(), g.fileVar, g.v)
		}
		if g.Only != EncodeOnly && g.lacks(r, schema.UnmarshalJSON, schema.UnmarshalJSONFrom) {
			g.body.line("// UnmarshalJSON implements encoding/json.Unmarshaler.")
			g.body.line("func (%s *%s) UnmarshalJSON(%s %s) %s {", g.v, name, g.data, bytes, errorType)
			g.body.line("return %s.UnmarshalJSON(&%s, %s, %s)\n}\n", g.door(), g.fileVar, g.data, g.v)
		}
	}
	g.warnOfHeirs(receivers, schema.MarshalJSON)
}

func (g *emitter) whyNoMethods(n *schema.Node) string {
	named, ok := typeinfo.Go(n.Type).(*types.Named)
	switch {
	case !ok || !g.isLocal(named.Obj()):
		return "it is not declared in this package"
	case named.TypeArgs().Len() > 0:
		return "one instance of a generic type cannot have methods"
	}
	switch named.Underlying().(type) {
	case *types.Struct, *types.Slice, *types.Array, *types.Map:
		return ""
	}
	return "only struct, slice, array and map types gain from them"
}

// lacks reports whether a root can be given a method without hiding or repeating one of its own.
func (g *emitter) lacks(r *root, method, stronger schema.Method) bool {
	_, has := r.node.Type.Methods()
	found, _, _ := types.LookupFieldOrMethod(typeinfo.Go(r.node.Type), true, nil, method.String())
	if has.Has(stronger) || found != nil && !schema.IsOutput(g.Fset.Position(found.Pos()).Filename) {
		g.note(r.Pos, Warning, "type %v gets no %v: it has its own", r.node.Type, method)
		return false
	}
	return true
}

// warnOfHeirs finds the package's structs that will inherit generated methods.
func (o *output) warnOfHeirs(receivers []types.Type, method schema.Method) {
	scope := o.Package.Scope()
	for _, name := range scope.Names() {
		declared, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || slices.Contains(receivers, types.Unalias(declared.Type())) {
			continue
		}
		s, ok := declared.Type().Underlying().(*types.Struct)
		if own, _, _ := types.LookupFieldOrMethod(declared.Type(), true, nil, method.String()); !ok || own != nil && isDeclaredOn(own, declared) {
			continue
		}
		for f := range s.Fields() {
			embedded := types.Unalias(f.Type())
			if p, ok := embedded.(*types.Pointer); ok {
				embedded = types.Unalias(p.Elem())
			}
			if f.Embedded() && slices.Contains(receivers, embedded) {
				o.note(f.Pos(), Warning, "type %s inherits the generated methods of %s, so libraries other than Kiln will drop its other fields; generate it too", name, f.Name())
			}
		}
	}
}

func isDeclaredOn(method types.Object, typeName *types.TypeName) bool {
	named, ok := types.Unalias(typeName.Type()).(*types.Named)
	return ok && slices.ContainsFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return m == method })
}
