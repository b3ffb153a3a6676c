package emit

import (
	"go/types"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
)

const stdMethodPath = schema.Module + "/json/method"

// Methods is [Code] for the methods that users' code calls. They have a file of their own, which uses nothing
// of the runtime, so that it still compiles when the code is left out by [SkipTag].
func Methods(f File) ([]byte, []Note) {
	o := newOutput(f)
	if f.Dialect.Rules.IsForeign() {
		o.addForeignMethods()
	} else {
		o.addStdMethods()
	}
	return o.finish(nil)
}

// MethodImports returns the Kiln packages that the methods of a layer may import.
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
func (o *output) addStdMethods() {
	var served []*types.Named
	for _, r := range o.Roots {
		if !slices.Contains(r.Formats, schema.JSON.Name) {
			continue
		}
		named, why := o.receiverOf(r.Type)
		switch {
		case named == nil:
			o.note(r.Pos, Warning, "type %v gets no MarshalJSON or UnmarshalJSON: %s", o.universe.Of(r.Type), why)
		case !slices.Contains(served, named): // a type may be marked, and an alias of it too
			served = append(served, named)
			o.addStdMethodsOf(r, named)
		}
	}
}

func (o *output) addStdMethodsOf(r Root, named *types.Named) {
	bytes, errorType := "[]"+o.predeclared("byte"), o.predeclared("error")
	if StdMethods(o.Only).Has(schema.MarshalJSON) && o.lacks(r, schema.MarshalJSON, schema.MarshalJSONTo) {
		o.body.line("// MarshalJSON implements encoding/json.Marshaler.")
		o.body.line("func (%s %s) MarshalJSON() (%s, %s) {", o.v, receiver(named), bytes, errorType)
		o.body.line("return %s.MarshalJSON(&%s, %s)\n}\n", o.importPath(stdMethodPath, "method"), o.v, o.dialectLiteral())
	}
	if StdMethods(o.Only).Has(schema.UnmarshalJSON) && o.lacks(r, schema.UnmarshalJSON, schema.UnmarshalJSONFrom) {
		o.body.line("// UnmarshalJSON implements encoding/json.Unmarshaler.")
		o.body.line("func (%s *%s) UnmarshalJSON(%s %s) %s {", o.v, receiver(named), o.data, bytes, errorType)
		o.body.line("return %s.UnmarshalJSON(%s, %s, %s)\n}\n", o.importPath(stdMethodPath, "method"), o.data, o.v, o.dialectLiteral())
	}
}

func (o *output) dialectLiteral() string {
	kiln := func() string { return o.importPath(schema.Module, "kiln") }
	return kiln() + ".Dialect{" + strings.Join(o.dialectFields(kiln), ", ") + "}"
}

// receiverOf returns the declared type that would get the methods of t, or else says why there is none.
func (o *output) receiverOf(t types.Type) (named *types.Named, why string) {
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
func (o *output) lacks(r Root, method, stronger schema.Method) bool {
	t := o.universe.Of(r.Type)
	_, has := t.Methods()
	found, _, _ := types.LookupFieldOrMethod(r.Type, true, nil, method.String())
	if has.Has(stronger) || found != nil && !schema.IsOutput(o.Fset.Position(found.Pos()).Filename) {
		o.note(r.Pos, Warning, "type %v gets no %v: it has its own", t, method)
		return false
	}
	return true
}
