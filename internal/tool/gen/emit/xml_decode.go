package emit

import (
	"reflect"
	"strconv"

	"github.com/kiln/kiln/internal/model/schema"
)

// decoder returns the function that reads a node.
func (g *xmlEmitter) decoder(n *schema.Node) string {
	return g.once("Decode", n, func(c *code, name string) {
		integer := g.predeclared("int")
		c.line("func %s(%s *%s.Decoder, %s %s, %s *%s) %[5]s {", name, g.d, g.runtime(), g.i, integer, g.v, g.spell(n))
		switch {
		case g.decodesOpt(n):
			c.line("if %s {\nreturn %s\n}", call(g.d+".Null", g.i, g.v), g.read("Skip"))
			c.line("return %s", g.decodeCall(n.Elem, g.i, call(g.runtime()+".Fill", g.v)))
		case !g.decodesFields(n):
			c.line("return %s", g.decodeCall(n, g.i, g.v))
		case n.XML().IsName:
			c.line("*%s = %s.Name()\nreturn %s", g.v, g.d, g.read("Skip"))
		default:
			g.decodeStruct(c, n)
		}
		c.line("}")
	})
}

// decodesFields reports whether a value is a struct that has a function of its own.
func (g *xmlEmitter) decodesFields(n *schema.Node) bool {
	return n.Kind == reflect.Struct && n.Builtin == schema.Ordinary && n.Decode == schema.NoMethod && g.whyXMLEngine(n) == ""
}

// decodesOpt reports whether a value is an Opt, which has a function of its own because it may be null.
func (g *xmlEmitter) decodesOpt(n *schema.Node) bool {
	return n.Builtin == schema.Opt && g.whyXMLEngine(n) == ""
}

// decodeCall returns the call that reads the element or the given text at a position into an address.
func (g *xmlEmitter) decodeCall(n *schema.Node, position, address string) string {
	read := func(method string, arguments ...string) string {
		return call(g.d+"."+method, append([]string{position}, arguments...)...)
	}
	helper := func(function, address string) string { return call(g.runtime()+"."+function, g.d, position, address) }
	underlying := func() string { return g.underlyingAddress(n, pointee(address)) }

	switch format := strconv.Quote(n.Style.Format); {
	case g.decodesFields(n), g.decodesOpt(n):
		return call(g.decoder(n), g.d, position, address)
	case n.Builtin == schema.Time && n.Style.Format == "":
		return read("Time", address)
	case n.Builtin == schema.Time:
		return read("TimeAs", format, address)
	case n.Builtin == schema.Duration:
		return read("Duration", address)
	case n.Decode == schema.UnmarshalText:
		return read("Text", address)
	case n.Decode != schema.NoMethod:
		return read("Method", address)
	case schema.IsPlainBytes(n.Type) && n.Style.Format == "":
		return read("Bytes", address)
	case n.HasXMLFormat() || n.ReadsBytes() && n.Kind == reflect.Slice:
		return read("BytesAs", format, address)
	case n.Kind == reflect.Array:
		return read("Unsupported", address)
	case g.whyXMLEngine(n) != "":
		return read("Reflect", address)
	case n.Kind == reflect.Pointer:
		return g.decodeCall(n.Elem, position, helper("Target", underlying()))
	case n.Kind == reflect.Slice:
		return g.decodeCall(n.Elem, position, helper("Extend", underlying()))
	case n.Kind == reflect.String:
		return read(scalarReader(n), underlying())
	case n.Kind == reflect.Bool:
		return helper("DecodeBool", address)
	case schema.IsSigned(n.Kind):
		return helper("DecodeSigned", address)
	case schema.IsUnsigned(n.Kind):
		return helper("DecodeUnsigned", address)
	}
	return helper("DecodeFloat", address)
}
