package emit

import (
	"go/types"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
)

const stdMethodPath = schema.Module + "/json/method"

// Methods is [Functions] for the methods that users' code calls. They have a file of their own, which uses nothing
// of the runtime, so that it still compiles when the functions are left out by [SkipTag].
func Methods(f File) ([]byte, []Note) {
	o := newOutput(f)
	o.reserve([]string{"v", "data", "w", "l", "e", "d"})
	if f.Dialect.Rules.IsForeign() {
		o.addCompatMethods()
	} else {
		o.addStdMethods()
	}
	return o.finish("")
}

// MethodImports returns the Kiln packages that the output for a dialect with methods may import besides.
func MethodImports(rules *schema.Rules) []string {
	switch rules {
	case compat.EasyJSON:
		return []string{compatRuntimePath, easyRuntimePath, compat.LexerPath, compat.WriterPath}
	case compat.GoCodec:
		return []string{compatRuntimePath, compat.CodecPath}
	}
	return []string{schema.Module, stdMethodPath}
}

// addStdMethods declares MarshalJSON and UnmarshalJSON for the roots that can take them.
func (o *Output) addStdMethods() {
	var served []*types.Named
	for _, r := range o.Roots {
		if !slices.Contains(r.Formats, schema.JSON.Name) {
			continue
		}
		named, why := o.receiverOf(r.Type)
		switch {
		case named == nil:
			o.Notef(r.Pos, Warning, "type %v gets no MarshalJSON or UnmarshalJSON: %s", o.universe.Of(r.Type), why)
		case !slices.Contains(served, named): // a type may be marked, and an alias of it too
			served = append(served, named)
			o.addStdMethodsOf(r, receiver(named))
		}
	}
}

func (o *Output) addStdMethodsOf(r Root, receiver string) {
	c := &o.body
	if o.Only.Encodes() && o.lacks(r, schema.MarshalJSON, schema.MarshalJSONTo) {
		c.Line("// MarshalJSON implements encoding/json.Marshaler.")
		c.Line("func (v %s) MarshalJSON() ([]%s, %s) {", receiver, o.signatureType("byte"), o.signatureType("error"))
		c.Line("return %s.MarshalJSON(&v, %s)\n}\n", o.Import(stdMethodPath, "method"), o.dialectLiteral())
	}
	if o.Only.Decodes() && o.lacks(r, schema.UnmarshalJSON, schema.UnmarshalJSONFrom) {
		c.Line("// UnmarshalJSON implements encoding/json.Unmarshaler.")
		c.Line("func (v *%s) UnmarshalJSON(data []%s) %s {", receiver, o.signatureType("byte"), o.signatureType("error"))
		c.Line("return %s.UnmarshalJSON(data, v, %s)\n}\n", o.Import(stdMethodPath, "method"), o.dialectLiteral())
	}
}

// signatureType spells byte or error. The engine cannot stand in for a method, so where
// the user's package hides one of these names, the method takes an alias from package method.
func (o *Output) signatureType(name string) string {
	if o.isTaken(name) {
		return o.Import(stdMethodPath, "method") + "." + Title(name)
	}
	return name
}

func (o *Output) dialectLiteral() string {
	kiln := func(name string) string { return o.Import(schema.Module, "kiln") + "." + name }
	yes := "true"
	if o.isTaken(yes) {
		yes = "0 == 0"
	}
	return kiln("Dialect") + "{" + strings.Join(o.dialectFields(kiln, yes), ", ") + "}"
}

// receiverOf returns the declared type that would get the methods of t, or else says why there is none.
func (o *Output) receiverOf(t types.Type) (named *types.Named, why string) {
	named, ok := types.Unalias(t).(*types.Named)
	switch {
	case !ok || !o.isLocal(named.Obj()):
		return nil, "it is not declared in this package"
	case !TakesStdMethods(named):
		return nil, "only struct, slice, array and map types gain from them"
	case named.TypeArgs().Len() > 0:
		return nil, "one instance of a generic type cannot have methods"
	}
	return named, ""
}

// receiver spells a type where it gets a method.
func receiver(named *types.Named) string {
	var parameters []string
	for parameter := range named.TypeParams().TypeParams() {
		parameters = append(parameters, parameter.Obj().Name())
	}
	if parameters == nil {
		return named.Obj().Name()
	}
	return named.Obj().Name() + "[" + strings.Join(parameters, ", ") + "]"
}

// StdMethods returns the methods that -std-marshalers writes for a direction.
func StdMethods(only Direction) schema.Method {
	switch only {
	case EncodeOnly:
		return schema.MarshalJSON
	case DecodeOnly:
		return schema.UnmarshalJSON
	}
	return schema.MarshalJSON | schema.UnmarshalJSON
}

// TakesStdMethods reports whether t is of a kind that -std-marshalers gives methods.
func TakesStdMethods(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Slice, *types.Array, *types.Map:
		return true
	}
	return false
}

// lacks reports whether a root can be given a method without hiding or repeating one of its own.
func (o *Output) lacks(r Root, method, stronger schema.Method) bool {
	t := o.universe.Of(r.Type)
	_, has := t.Methods()
	found, _, _ := types.LookupFieldOrMethod(r.Type, true, nil, method.String())
	if has.Has(stronger) || found != nil && !schema.IsOutput(o.Fset.Position(found.Pos()).Filename) {
		o.Notef(r.Pos, Warning, "type %v gets no %v: it has its own", t, method)
		return false
	}
	return true
}
