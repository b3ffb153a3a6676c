package emit

import (
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// decoder returns the function that reads a node.
func (g *emitter) decoder(n *schema.Node) string {
	if method := scalarReader(n); method != "" && !hasNullRule(n) && (n.Type.PkgPath() == "" || n.Builtin == schema.Number && !n.Extensible) {
		return "(*" + g.runtime() + ".Decoder)." + method
	}
	return g.once("Decode", n, func(c *code, name string) {
		integer := g.predeclared("int")
		c.line("func %s(%s *%s.Decoder, %s %s, %s *%s) %s {", name, g.d, g.runtime(), g.i, integer, g.v, g.spell(n), integer)
		g.checkDialect(c, n, g.read("Reflect", g.v))
		if hasNullRule(n) {
			g.onNull(c, "return ", n, pointee(g.v))
			c.line("}")
		}
		g.checkExtension(c, n, g.d, g.i, g.v)
		if n.HasFormer && n.Decode == schema.NoMethod {
			c.line("if %s, %s := %s; %s {\nreturn %s\n}", g.end, g.ok, g.read("Former", g.v), g.ok, g.end)
		}
		switch self := pointee(g.v); {
		case !g.decodesParts(n):
			c.line("return %s", g.decodeInPlace(n, self))
		case n.Kind == reflect.Struct:
			g.decodeStruct(c, n)
		case n.Kind == reflect.Map && n.Key == nil && n.DecodeKey == schema.UnsupportedKey:
			c.line("if %s {\n%s = nil\n}\nreturn %s", g.read("IsNull"), self.value, g.read("Mismatch"))
		case n.Kind == reflect.Map && n.Rules.ReplacesMaps:
			g.replaceMap(c, n, self)
		case n.Kind == reflect.Map:
			c.line("return %s", g.decodeMap(n, self))
		default:
			c.line("return %s", g.decodeElements(n, self))
		}
		c.line("}")
	})
}

// decodesParts reports whether a value is read by its fields, elements or entries.
func (g *emitter) decodesParts(n *schema.Node) bool {
	return n.Decode == schema.NoMethod && g.isComposite(n) && (!n.ReadsBytes() || n.Style.Format == "")
}

// scalarReader returns the method of the Decoder that reads a node's kind, if there is one.
func scalarReader(n *schema.Node) string {
	switch {
	case n.Builtin == schema.Number:
		return "Number"
	case n.Decode != schema.NoMethod || n.Builtin != schema.Ordinary || n.Style.Quoted:
		return ""
	case n.Kind == reflect.String && n.Style.Intern:
		return "InternedString"
	case n.Kind == reflect.String && n.Style.NoCopy:
		return "StringView"
	}
	switch n.Kind {
	case reflect.Bool, reflect.String, reflect.Int, reflect.Int64, reflect.Uint64, reflect.Float32, reflect.Float64:
		return exported(n.Kind.String())
	}
	return ""
}

// reusableSlot returns a collection's slot, or nil if a user's method sees the memory of its parts.
func (g *emitter) reusableSlot(n *schema.Node) string {
	if n.Elem.HoldsUnmarshaler() || n.Key != nil && n.Key.HoldsUnmarshaler() {
		return "nil"
	}
	return g.slotOf(n)
}

func (g *emitter) decodeElements(n *schema.Node, x operand) string {
	_, namedElem := typeinfo.Go(n.Elem.Type).(*types.Named)
	switch {
	case n.Kind == reflect.Array && n.ReadsBytes():
		return g.helper("DecodeByteArray", x.address, x.address+"[:]", g.decoder(n.Elem))
	case g.wholeElements(n, x) != "":
		return g.wholeElements(n, x)
	case n.Kind == reflect.Array && n.Rules.KeepsTail && !g.packed:
		return g.helper("DecodeArrayOver", x.address+"[:]", g.decoder(n.Elem))
	case n.Kind == reflect.Array:
		return g.helper("DecodeArray", x.address+"[:]", g.decoder(n.Elem))
	case n.ReadsBytes() && g.packed && !namedElem:
		return g.read("Bytes", g.underlyingAddress(n, x))
	case n.ReadsBytes():
		return g.helper("DecodeBytes", g.underlyingAddress(n, x), g.decoder(n.Elem))
	}
	return g.helper("DecodeSlice", g.underlyingAddress(n, x), g.reusableSlot(n), g.decoder(n.Elem))
}

// wholeElements returns the call that reads a slice or an array of a common element type at once, or "".
func (g *emitter) wholeElements(n *schema.Node, x operand) string {
	if n.Rules.IsForeign() || !g.decodesParts(n) || n.Kind != reflect.Slice && n.Kind != reflect.Array || n.Elem.Type.PkgPath() != "" {
		return ""
	}
	switch reader := scalarReader(n.Elem); {
	case n.Kind == reflect.Array && reader == "Float64":
		return g.read("Float64Array", x.primary()+"[:]")
	case n.Kind == reflect.Slice && g.packed && slices.Contains([]string{"String", "Int", "Int64", "Float64"}, reader):
		return g.read(reader+"s", g.underlyingAddress(n, x))
	}
	return ""
}

func (g *emitter) decodeMap(n *schema.Node, x operand) string {
	switch address, slot := g.underlyingAddress(n, x), g.reusableSlot(n); {
	case g.packed:
		return g.helper("DecodeMap", address, slot, g.decoder(n.Key), g.decoder(n.Elem))
	case n.DecodeKey == schema.StringKey && n.Rules.MergesEntries:
		return g.helper("DecodeMergingMap", address, slot, g.decoder(n.Elem))
	case n.DecodeKey == schema.StringKey:
		return g.helper("DecodeStringMap", address, slot, g.decoder(n.Elem))
	default:
		return g.helper("DecodeMap", address, g.method(n.KeyDecoder), slot, g.decoder(n.Elem))
	}
}

// read returns the call of one of the Decoder's methods.
func (g *emitter) read(method string, arguments ...string) string {
	return call(g.d+"."+method, append([]string{g.i}, arguments...)...)
}

// helper returns the call of one of the runtime's generic functions.
func (g *emitter) helper(function string, arguments ...string) string {
	return call(g.runtime()+"."+function, append([]string{g.d, g.i}, arguments...)...)
}

// decodeCall returns the call that reads one value.
func (g *emitter) decodeCall(n *schema.Node, x operand) string {
	switch {
	case g.wholeElements(n, x) != "" && !n.Extensible:
		return g.wholeElements(n, x)
	case g.decodesParts(n) || g.hasExtensionCheck(n) || n.HasFormer && g.whyEngine(n) == "":
		return call(g.decoder(n), g.d, g.i, x.address)
	case g.mayBeTakenOver(n):
		return g.read("Reflect", x.address)
	}
	return g.decodeInPlace(n, x)
}

// decodeInPlace is decodeCall without the type's own function.
func (g *emitter) decodeInPlace(n *schema.Node, x operand) string {
	switch format := strconv.Quote(n.Style.Format); {
	case n.Decode != schema.NoMethod && g.packed && n.IsJSONValue():
		return g.read("JSON", x.address)
	case n.Decode != schema.NoMethod:
		return g.read("Method", g.method(n.Decode), x.address)
	case isPlainAny(n) && isEmptyInterface(n) && n.Rules.KeepsHeldTypes && !g.packed:
		return g.read("Held", x.address)
	case isPlainAny(n) && isEmptyInterface(n):
		return g.read("Any", x.address)
	case n.Builtin == schema.Time && n.Style.Format != "":
		return g.read("TimeAs", format, x.address)
	case n.Builtin == schema.Time:
		return g.read("Time", x.address)
	case n.Builtin == schema.Duration:
		return g.read("Duration", x.address)
	case n.Builtin == schema.Number:
		return g.read("Number", x.address)
	case n.Builtin == schema.NumberText:
		return g.read("NumberText", x.address)
	case n.Builtin == schema.Special && g.packed:
		return g.read("Special", x.address)
	case n.Builtin == schema.Raw:
		return g.read("Raw", g.underlyingAddress(n, x))
	case g.whyEngine(n) != "":
		return g.read("Reflect", x.address)
	case n.ReadsBytes():
		return g.read("BytesAs", format, x.address)
	case n.Builtin == schema.Opt:
		return g.helper("DecodeOpt", x.address, g.decoder(n.Elem))
	case n.Kind == reflect.Pointer:
		return g.helper("DecodePointer", g.underlyingAddress(n, x), g.decoder(n.Elem))
	case n.Style.Quoted:
		return g.read("Quoted", g.method(schema.NoMethod), x.address)
	case scalarReader(n) != "":
		return g.read(scalarReader(n), g.underlyingAddress(n, x))
	case schema.IsSigned(n.Kind):
		return g.helper("DecodeSigned", x.address)
	case schema.IsUnsigned(n.Kind):
		return g.helper("DecodeUnsigned", x.address)
	}
	return g.read("Mismatch")
}
