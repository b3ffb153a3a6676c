package emit

import (
	"go/types"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file writes the methods that easyjson and codecgen give a type.

const easyRuntimePath = compat.EasyJSONPath + "/rt"

func (o *output) dropRootsWithOwnMethods() {
	o.Roots = slices.DeleteFunc(slices.Clone(o.Roots), o.keepsOwnMethods)
}

// addForeignMethods declares the methods of the roots that do not have their own.
func (o *output) addForeignMethods() {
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
		o.body.line("// %s tells Kiln that the methods above are generated, and with which flags.", marker)
		o.body.line("func (*%s) %s() %s { return %q }\n", receiver(named), marker, o.predeclared("string"), o.Dialect.Flags())
	}
	o.warnOfHeirs(receivers, o.Dialect.Rules.MethodName(o.Dialect.Rules.Own.Encode))
}

func (o *output) keepsOwnMethods(r Root) bool {
	named, rules := types.Unalias(r.Type).(*types.Named), o.Dialect.Rules
	methods := o.universe.Of(named).WrittenMethods(rules)
	switch writes, reads := declares(named, rules.MethodName(rules.Own.Encode)), declares(named, rules.MethodName(rules.Own.Decode)); {
	case writes && reads, (writes || reads) && o.Dialect.Rules == compat.GoCodec:
		o.note(r.Pos, Fallback, "type %s gets no methods: it has its own", named.Obj().Name())
	case o.Dialect.Rules == compat.GoCodec && methods.Has(schema.UnmarshalExtra) && methods.Has(schema.ExtraMap):
		o.note(r.Pos, Fallback, "type %s gets no methods: it is a MissingFielder", named.Obj().Name())
	default:
		return false
	}
	return true
}

// declares reports whether a type has a method or a field of some name that is not promoted.
func declares(named *types.Named, name string) bool {
	found, index, _ := types.LookupFieldOrMethod(named, true, nil, name)
	return found != nil && len(index) == 1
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

func (o *output) addEasyMethods(named *types.Named) {
	name, runtime, c := receiver(named), o.importPath(easyRuntimePath, "easyjsonrt"), &o.body
	w, l, bytes, errorType := o.local("w"), o.local("l"), "[]"+o.predeclared("byte"), o.predeclared("error")
	if !declares(named, "MarshalEasyJSON") {
		c.line("// MarshalEasyJSON implements easyjson.Marshaler.")
		c.line("func (%s %s) MarshalEasyJSON(%s *%s.Writer) { %s.Marshal(%[3]s, &%[1]s) }\n", o.v, name, w, o.importPath(compat.WriterPath, "jwriter"), runtime)
	}
	if !declares(named, "UnmarshalEasyJSON") {
		c.line("// UnmarshalEasyJSON implements easyjson.Unmarshaler.")
		c.line("func (%s *%s) UnmarshalEasyJSON(%s *%s.Lexer) { %s.Unmarshal(%[3]s, %[1]s) }\n", o.v, name, l, o.importPath(compat.LexerPath, "jlexer"), runtime)
	}
	if o.StdMarshalers && !declares(named, "MarshalJSON") {
		c.line("// MarshalJSON implements encoding/json.Marshaler.")
		c.line("func (%s %s) MarshalJSON() (%s, %s) { return %s.MarshalJSON(&%[1]s) }\n", o.v, name, bytes, errorType, runtime)
	}
	if o.StdMarshalers && !declares(named, "UnmarshalJSON") {
		c.line("// UnmarshalJSON implements encoding/json.Unmarshaler.")
		c.line("func (%s *%s) UnmarshalJSON(%s %s) %s { return %s.UnmarshalJSON(%[3]s, %[1]s) }\n", o.v, name, o.data, bytes, errorType, runtime)
	}
}

func (o *output) addSelferMethods(named *types.Named) {
	name, codec, c := receiver(named), o.importPath(compat.CodecPath, "codec"), &o.body
	c.line("// CodecEncodeSelf implements codec.Selfer.")
	c.line("func (%s *%s) CodecEncodeSelf(%s *%s.Encoder) { %[3]s.MustEncode(%[1]s) }\n", o.v, name, o.e, codec)
	c.line("// CodecDecodeSelf implements codec.Selfer.")
	c.line("func (%s *%s) CodecDecodeSelf(%s *%s.Decoder) { %[3]s.MustDecode(%[1]s) }\n", o.v, name, o.d, codec)
	if _, isStruct := named.Underlying().(*types.Struct); isStruct && !declares(named, "IsCodecEmpty") {
		c.line("// IsCodecEmpty reports whether the value is zero.")
		c.line("func (%s *%s) IsCodecEmpty() %s { return %s.ValueOf(%[1]s).Elem().IsZero() }\n", o.v, name, o.predeclared("bool"), o.importPath("reflect", "reflect"))
	}
}

// warnOfHeirs finds the package's structs that will inherit a layer's methods, as they did the original tool's.
func (o *output) warnOfHeirs(receivers []types.Type, method string) {
	scope := o.Package.Scope()
	for _, name := range scope.Names() {
		declared, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || slices.Contains(receivers, types.Unalias(declared.Type())) {
			continue
		}
		s, ok := declared.Type().Underlying().(*types.Struct)
		if own, _, _ := types.LookupFieldOrMethod(declared.Type(), true, nil, method); !ok || own != nil && isDeclaredOn(own, declared) {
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
