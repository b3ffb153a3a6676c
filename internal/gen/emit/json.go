package emit

import (
	"go/types"
	"slices"

	"github.com/kiln/kiln/internal/gen/typeinfo"
	"github.com/kiln/kiln/internal/schema"
)

// A jsonEmitter writes one function for each type and direction, on first demand.
type jsonEmitter struct {
	*unit
	names map[declaration]string
}

// A declaration is one of the things that a file may declare for a type.
type declaration struct {
	stem string
	node *schema.Node
}

func newJSONEmitter(u *unit) emitter {
	j := &jsonEmitter{u, map[declaration]string{}}
	if u.StdMarshalers {
		j.addMethods()
	}
	return j
}

func (j *jsonEmitter) jsonrt() string { return j.importPath(j.door, "jsonrt") }

func (j *jsonEmitter) root(r *root) (fields []string) {
	if j.Only != DecodeOnly {
		fields = append(fields, "Encode: "+j.encoder(r.node, true))
		if r.node.DependsOnAddress() {
			fields = append(fields, "EncodeValue: "+j.encoder(r.node, false))
		}
	}
	if j.Only != EncodeOnly {
		fields = append(fields, "Decode: "+j.decoder(r.node))
	}
	return fields
}

// once returns the name of a declaration, and queues it the first time.
func (j *jsonEmitter) once(prefix string, n *schema.Node, write func(c *code, name string)) string {
	key := declaration{prefix, n}
	name, ok := j.names[key]
	if !ok {
		name = j.declare(prefix + stem(typeinfo.Go(n.Type)))
		j.names[key] = name
		j.later(func(c *code) { write(c, name) })
	}
	return name
}

// keysOf returns the address of a struct's keys.
func (j *jsonEmitter) keysOf(n *schema.Node) string {
	return "&" + j.once("jsonKeys", n, func(c *code, name string) {
		var keys []string
		for i := range n.Fields {
			keys = append(keys, n.Fields[i].Key)
		}
		c.line("var %s = %s.Keys{Names: []%s%s}", name, j.jsonrt(), j.predeclared("string"), list("%q", keys))
	})
}

// slotOf returns the address of a slice's or map's slot.
func (j *jsonEmitter) slotOf(n *schema.Node) string {
	return "&" + j.once("jsonSlot", n, func(c *code, name string) { c.line("var %s %s.Slot", name, j.rt()) })
}

func (j *jsonEmitter) method(m schema.Method) string {
	if m == schema.NoMethod {
		return j.rt() + ".NoMethod"
	}
	return j.rt() + "." + m.String()
}

// addMethods declares MarshalJSON and UnmarshalJSON for the roots that can take them.
func (j *jsonEmitter) addMethods() {
	var receivers []types.Type
	for _, r := range j.roots {
		if why := j.whyNoMethods(r.node); why != "" {
			j.note(r.Pos, Warning, "type %v gets no MarshalJSON or UnmarshalJSON: %s", r.node.Type, why)
			continue
		}
		t := typeinfo.Go(r.node.Type)
		receivers, j.usesFileVar = append(receivers, t), true
		name, bytes, errorType := j.spell(r.node), "[]"+j.predeclared("byte"), j.predeclared("error")
		if j.Only != DecodeOnly && j.lacks(r, schema.MarshalJSON, schema.MarshalJSONTo) {
			j.body.line("// MarshalJSON implements encoding/json.Marshaler.")
			j.body.line("func (%s %s) MarshalJSON() (%s, %s) {", j.v, name, bytes, errorType)
			j.body.line("return %s.MarshalJSON(&%s, &%s)\n}\n", j.jsonrt(), j.fileVar, j.v)
		}
		if j.Only != EncodeOnly && j.lacks(r, schema.UnmarshalJSON, schema.UnmarshalJSONFrom) {
			j.body.line("// UnmarshalJSON implements encoding/json.Unmarshaler.")
			j.body.line("func (%s *%s) UnmarshalJSON(%s %s) %s {", j.v, name, j.data, bytes, errorType)
			j.body.line("return %s.UnmarshalJSON(&%s, %s, %s)\n}\n", j.jsonrt(), j.fileVar, j.data, j.v)
		}
	}
	j.warnOfHeirs(receivers)
}

func (j *jsonEmitter) whyNoMethods(n *schema.Node) string {
	named, ok := typeinfo.Go(n.Type).(*types.Named)
	switch {
	case !ok || !j.isLocal(named.Obj()):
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
func (j *jsonEmitter) lacks(r *root, method, stronger schema.Method) bool {
	_, has := r.node.Type.Methods()
	found, _, _ := types.LookupFieldOrMethod(typeinfo.Go(r.node.Type), true, nil, method.String())
	if has.Has(stronger) || found != nil && !schema.IsOutput(j.Fset.Position(found.Pos()).Filename) {
		j.note(r.Pos, Warning, "type %v gets no %v: it has its own", r.node.Type, method)
		return false
	}
	return true
}

// warnOfHeirs finds the package's structs that will inherit generated methods.
func (j *jsonEmitter) warnOfHeirs(receivers []types.Type) {
	scope := j.Package.Scope()
	for _, name := range scope.Names() {
		declared, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || slices.Contains(receivers, types.Unalias(declared.Type())) {
			continue
		}
		s, ok := declared.Type().Underlying().(*types.Struct)
		if own, _, _ := types.LookupFieldOrMethod(declared.Type(), true, nil, "MarshalJSON"); !ok || own != nil && isDeclaredOn(own, declared) {
			continue
		}
		for f := range s.Fields() {
			embedded := types.Unalias(f.Type())
			if p, ok := embedded.(*types.Pointer); ok {
				embedded = types.Unalias(p.Elem())
			}
			if f.Embedded() && slices.Contains(receivers, embedded) {
				j.note(f.Pos(), Warning, "type %s inherits the generated methods of %s, so libraries other than Kiln will drop its other fields; generate it too", name, f.Name())
			}
		}
	}
}

func isDeclaredOn(method types.Object, typeName *types.TypeName) bool {
	named, ok := types.Unalias(typeName.Type()).(*types.Named)
	return ok && slices.ContainsFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return m == method })
}
