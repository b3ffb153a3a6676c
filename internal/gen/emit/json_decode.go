package emit

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/gen/typeinfo"
	"github.com/kiln/kiln/internal/schema"
)

// decoder returns the function that reads a node.
func (j *jsonEmitter) decoder(n *schema.Node) string {
	if method := scalarReader(n); method != "" && (n.Type.PkgPath() == "" || n.Builtin == schema.Number) {
		return "(*" + j.jsonrt() + ".Decoder)." + method
	}
	return j.once("jsonDecode", n, func(c *code, name string) {
		integer := j.predeclared("int")
		c.line("func %s(%s *%s.Decoder, %s %s, %s *%s) %s {", name, j.d, j.jsonrt(), j.i, integer, j.v, j.spell(n), integer)
		switch self := pointee(j.v); {
		case n.Decode != schema.NoMethod || !j.hasOwnFunction(n):
			c.line("return %s", j.decodeCall(n, self))
		case n.Kind == reflect.Struct:
			j.decodeStruct(c, n)
		case n.Kind == reflect.Map && n.DecodeKey == schema.UnsupportedKey:
			c.line("if %s {\n%s = nil\n}\nreturn %s", j.read("IsNull"), self.value, j.read("Mismatch"))
		default:
			c.line("return %s", j.decodeCollection(n, self))
		}
		c.line("}")
	})
}

// scalarReader returns the method of the Decoder that reads a node's kind, if there is one.
func scalarReader(n *schema.Node) string {
	switch {
	case n.Decode != schema.NoMethod:
		return ""
	case n.Builtin == schema.Number:
		return "Number"
	}
	switch n.Kind {
	case reflect.Bool, reflect.String, reflect.Int, reflect.Int64, reflect.Uint64, reflect.Float32, reflect.Float64:
		return exported(n.Kind.String())
	}
	return ""
}

func (j *jsonEmitter) decodeStruct(c *code, n *schema.Node) {
	c.line("for %s := %s.NoField; ; {", j.field, j.jsonrt())
	c.line("switch %s, %s = %s; %s {", j.i, j.field, j.read("Field", j.keysOf(n), j.field), j.field)
	for index := range n.Fields {
		f := &n.Fields[index]
		a := j.access(n, f)
		c.line("case %d:", index)
		for _, p := range a.pointers {
			if p.settable {
				c.line("%s = %s", j.i, j.helper("Embed", "&"+p.selector))
			} else {
				c.line("if %s == nil {\n%s = %s\nbreak\n}", p.selector, j.i, j.read("Unsettable", p.selector))
			}
		}
		switch {
		case a.unchecked:
			c.line("%s = %s", j.i, j.read("Reflect", a.address))
		case f.Quoted:
			c.line("%s = %s", j.i, j.read("Quoted", j.method(f.Node.Target().Decode), a.address))
		case f.Node.Sealed && f.Node.Kind == reflect.Pointer:
			c.line("switch {\ncase %s != nil:\n%s = %s", a.value, j.i, j.decodeCall(f.Node.Elem, pointee(a.value)))
			c.line("case %s:\n%s = %s", j.read("IsNull"), j.i, j.read("Mismatch"))
			c.line("default:\n%s = %s\n}", j.i, j.read("Unsettable", a.value))
		default:
			c.line("%s = %s", j.i, j.decodeCall(f.Node, a.operand))
		}
	}
	c.line("default:\nreturn %s\n}\n}", j.i)
}

func (j *jsonEmitter) decodeCollection(n *schema.Node, x operand) string {
	if n.Kind == reflect.Array {
		return j.helper("DecodeArray", x.address+"[:]", j.decoder(n.Elem))
	}
	address := j.underlyingAddress(n, x)
	if n.ReadsBytes() {
		return j.helper("DecodeBytes", address, j.decoder(n.Elem))
	}
	slot := "nil"
	if !n.Elem.HoldsUnmarshaler() {
		slot = j.slotOf(n)
	}
	switch {
	case n.Kind == reflect.Slice:
		return j.helper("DecodeSlice", address, slot, j.decoder(n.Elem))
	case n.DecodeKey == schema.StringKey:
		return j.helper("DecodeStringMap", address, slot, j.decoder(n.Elem))
	}
	return j.helper("DecodeMap", address, j.method(n.KeyDecoder), slot, j.decoder(n.Elem))
}

// read returns the call of one of the Decoder's methods.
func (j *jsonEmitter) read(method string, arguments ...string) string {
	return j.d + "." + method + "(" + strings.Join(append([]string{j.i}, arguments...), ", ") + ")"
}

// helper returns the call of one of the door's generic functions.
func (j *jsonEmitter) helper(function string, arguments ...string) string {
	return j.jsonrt() + "." + function + "(" + strings.Join(append([]string{j.d, j.i}, arguments...), ", ") + ")"
}

func (j *jsonEmitter) decodeCall(n *schema.Node, x operand) string {
	switch t := typeinfo.Go(n.Type); {
	case n.Decode != schema.NoMethod:
		return j.read("Method", j.method(n.Decode), x.address)
	case n.Kind == reflect.Interface && t.Underlying().(*types.Interface).Empty():
		return j.read("Any", j.underlyingAddress(n, x))
	case j.whyEngine(n) != "":
		return j.read("Reflect", x.address)
	case j.hasOwnFunction(n):
		return fmt.Sprintf("%s(%s, %s, %s)", j.decoder(n), j.d, j.i, x.address)
	case n.Kind == reflect.Pointer:
		return j.helper("DecodePointer", j.underlyingAddress(n, x), j.decoder(n.Elem))
	case n.Builtin == schema.Number:
		return j.read("Number", x.address)
	case scalarReader(n) != "":
		return j.read(scalarReader(n), j.underlyingAddress(n, x))
	case schema.IsSigned(n.Kind):
		return j.helper("DecodeSigned", x.address)
	case schema.IsUnsigned(n.Kind):
		return j.helper("DecodeUnsigned", x.address)
	}
	return j.read("Mismatch")
}
