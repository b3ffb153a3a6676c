package emit

import (
	"go/types"
	"slices"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// This file writes the methods that easyjson and codecgen give a type.

// compatRuntimePath is the package that the functions for other libraries' rules import besides.
const compatRuntimePath = schema.Module + "/compat/rt"

const easyRuntimePath = compat.EasyJSONPath + "/rt"

// CompatRT spells a name of the runtime for other libraries' rules.
func (o *Output) CompatRT(name string) string {
	return o.Import(compatRuntimePath, "compatrt") + "." + name
}

func (o *Output) dropRootsWithOwnMethods() {
	o.Roots = slices.DeleteFunc(slices.Clone(o.Roots), o.keepsOwnMethods)
}

func (o *Output) keepsOwnMethods(r Root) bool {
	named, rules := types.Unalias(r.Type).(*types.Named), o.Dialect.Rules
	methods := o.universe.Of(named).WrittenMethods(rules)
	switch writes, reads := declares(named, rules.MethodName(rules.Own.Encode)), declares(named, rules.MethodName(rules.Own.Decode)); {
	case writes && reads, (writes || reads) && rules == compat.GoCodec:
		o.Notef(r.Pos, Fallback, "type %s gets no methods: it has its own", named.Obj().Name())
	case rules == compat.GoCodec && methods.Has(schema.UnmarshalExtra) && methods.Has(schema.ExtraMap):
		o.Notef(r.Pos, Fallback, "type %s gets no methods: it is a MissingFielder", named.Obj().Name())
	default:
		return false
	}
	return true
}

// declares reports whether a type has a method or a field of some name that is not promoted.
func declares(t types.Type, name string) bool {
	found, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return found != nil && len(index) == 1
}

// addCompatMethods declares the methods of the roots that do not have their own.
func (o *Output) addCompatMethods() {
	o.dropRootsWithOwnMethods()
	var receivers []types.Type
	for _, r := range o.Roots {
		named := types.Unalias(r.Type).(*types.Named)
		receivers = append(receivers, named)
		if o.Dialect.Rules == compat.EasyJSON {
			o.addEasyMethods(named)
		} else {
			o.addSelferMethods(named)
		}
		marker := o.Dialect.Rules.Marker
		o.body.Line("// %s tells Kiln that the methods above are generated, and with which flags.", marker)
		o.body.Line("func (*%s) %s() %s { return %q }\n", receiver(named), marker, o.required("string"), o.Dialect.Flags())
	}
	o.warnOfPromotions(receivers, o.Dialect.Rules.MethodName(o.Dialect.Rules.Own.Encode))
}

// required returns a predeclared name that the package must not hide, as it must not for the original tools' output.
func (o *Output) required(name string) string {
	if o.isTaken(name) {
		o.Notef(o.Taken[name], Error, "this hides the predeclared %s, which the generated methods need; rename it", name)
	}
	return name
}

func (o *Output) addEasyMethods(named *types.Named) {
	name, runtime, c := receiver(named), o.Import(easyRuntimePath, "easyjsonrt"), &o.body
	if !declares(named, "MarshalEasyJSON") {
		c.Line("// MarshalEasyJSON implements easyjson.Marshaler.")
		c.Line("func (v %s) MarshalEasyJSON(w *%s.Writer) { %s.Marshal(w, &v) }\n", name, o.Import(compat.WriterPath, "jwriter"), runtime)
	}
	if !declares(named, "UnmarshalEasyJSON") {
		c.Line("// UnmarshalEasyJSON implements easyjson.Unmarshaler.")
		c.Line("func (v *%s) UnmarshalEasyJSON(l *%s.Lexer) { %s.Unmarshal(l, v) }\n", name, o.Import(compat.LexerPath, "jlexer"), runtime)
	}
	if o.StdMarshalers && !declares(named, "MarshalJSON") {
		c.Line("// MarshalJSON implements encoding/json.Marshaler.")
		c.Line("func (v %s) MarshalJSON() ([]%s, %s) { return %s.MarshalJSON(&v) }\n", name, o.required("byte"), o.required("error"), runtime)
	}
	if o.StdMarshalers && !declares(named, "UnmarshalJSON") {
		c.Line("// UnmarshalJSON implements encoding/json.Unmarshaler.")
		c.Line("func (v *%s) UnmarshalJSON(data []%s) %s { return %s.UnmarshalJSON(data, v) }\n", name, o.required("byte"), o.required("error"), runtime)
	}
}

func (o *Output) addSelferMethods(named *types.Named) {
	name, codec, c := receiver(named), o.Import(compat.CodecPath, "codec"), &o.body
	c.Line("// CodecEncodeSelf implements codec.Selfer.")
	c.Line("func (v *%s) CodecEncodeSelf(e *%s.Encoder) { e.MustEncode(v) }\n", name, codec)
	c.Line("// CodecDecodeSelf implements codec.Selfer.")
	c.Line("func (v *%s) CodecDecodeSelf(d *%s.Decoder) { d.MustDecode(v) }\n", name, codec)
	if _, isStruct := named.Underlying().(*types.Struct); isStruct && !declares(named, "IsCodecEmpty") {
		c.Line("// IsCodecEmpty reports whether the value is zero.")
		c.Line("func (v *%s) IsCodecEmpty() %s { return %s.ValueOf(v).Elem().IsZero() }\n", name, o.required("bool"), o.Import("reflect", "reflect"))
	}
}

// warnOfPromotions finds the package's structs that will inherit the methods, as they did the original tool's.
func (o *Output) warnOfPromotions(receivers []types.Type, method string) {
	scope := o.Package.Scope()
	for _, name := range scope.Names() {
		declared, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || slices.Contains(receivers, types.Unalias(declared.Type())) || declares(declared.Type(), method) {
			continue
		}
		for field, embedded := range typeinfo.Embedded(declared.Type()) {
			if slices.Contains(receivers, embedded) {
				o.Notef(field.Pos(), Warning, "type %s inherits the generated methods of %s, so libraries other than Kiln will drop its other fields; generate it too", name, field.Name())
			}
		}
	}
}

// OmitsAsCodecgen reports whether a field is one of a struct that this file gives codecgen's methods.
func (o *Output) OmitsAsCodecgen(f *schema.Field) bool {
	owner, named := typeinfo.Go(f.Path[0].Owner).(*types.Named)
	return named && f.Node.Rules == compat.GoCodec && f.Node.Builtin != schema.Opt &&
		slices.ContainsFunc(o.Roots, func(r Root) bool { return types.Identical(r.Type, owner) })
}
