package emit

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/gen/typeinfo"
	"github.com/kiln/kiln/internal/schema"
)

// encoder returns the function that writes a node. A value that is not
// addressable has a second one only if that makes a difference.
func (j *jsonEmitter) encoder(n *schema.Node, addressable bool) string {
	prefix := "jsonEncode"
	if addressable = addressable || !n.DependsOnAddress(); !addressable {
		prefix = "jsonEncodeCopyOf"
	}
	return j.once(prefix, n, func(c *code, name string) {
		integer := j.predeclared("int")
		c.line("func %s(%s *%s.Encoder, %s %s, %s *%s.Key, %s *%s) %s {",
			name, j.e, j.jsonrt(), j.i, integer, j.k, j.jsonrt(), j.v, j.spell(n), integer)
		switch self := pointee(j.v); {
		case n.Encoder(addressable) != schema.NoMethod || !j.encodesByFunction(n):
			j.encodeValue(c, "return ", encoding{n, self, j.k, addressable}, false)
		case n.Kind == reflect.Struct:
			j.encodeStruct(c, n, addressable)
		case n.Kind == reflect.Map:
			j.encodeMap(c, n)
		default:
			j.encodeElements(c, n, addressable)
		}
		c.line("}")
	})
}

func (j *jsonEmitter) encodesByFunction(n *schema.Node) bool {
	return j.hasOwnFunction(n) && !n.WritesBytes() && (n.Kind != reflect.Map || n.EncodeKey != schema.UnsupportedKey)
}

func (j *jsonEmitter) encodeStruct(c *code, n *schema.Node, addressable bool) {
	c.line("%s, %s := %s.BeginObject(%s, %s, %s)", j.i, j.keys, j.e, j.i, j.k, j.keysOf(n))
	if len(n.Fields) == 0 {
		c.line("if %s == nil {", j.keys)
	} else {
		c.line("if %s < %d {", j.length(j.keys), len(n.Fields))
	}
	c.line("return %s\n}", j.i)
	mayBeEmpty := !slices.ContainsFunc(n.Fields, func(f schema.Field) bool { return !f.OmitEmpty && !f.OmitZero && !f.BehindPointer() })
	if mayBeEmpty {
		c.line("%s := %s", j.start, j.i)
	}
	for index := range n.Fields {
		f := &n.Fields[index]
		a := j.access(n, f)
		conditions, notNil := j.conditions(f, a)
		if len(conditions) > 0 {
			c.line("if %s {", strings.Join(conditions, " && "))
		}
		x := encoding{f.Node, a.operand, fmt.Sprintf("&%s[%d]", j.keys, index), addressable || f.BehindPointer()}
		switch assign := j.i + " = "; {
		case a.unchecked:
			c.line("%s%s", assign, j.encodeByEngine(x))
		case f.Quoted && f.Node.Encoder(x.addressable) == schema.NoMethod:
			j.unlessNil(c, assign, x, notNil, func(x encoding) { c.line("%s%s", assign, j.write("Quoted", x, x.address)) })
		default:
			j.encodeValue(c, assign, x, notNil)
		}
		if len(conditions) > 0 {
			c.line("}")
		}
	}
	if mayBeEmpty {
		c.line("return %s.EndObjectFrom(%s, %s)", j.e, j.start, j.i)
	} else {
		c.line("return %s.EndObject(%s)", j.e, j.i)
	}
}

func (j *jsonEmitter) encodeElements(c *code, n *schema.Node, addressable bool) {
	elements, isNil := j.v, j.boolean(false)
	if n.Kind == reflect.Slice {
		elements, isNil, addressable = "*"+j.v, "*"+j.v+" == nil", true
	}
	c.line("%s, %s := %s.BeginArray(%s, %s, %s, %s)", j.i, j.ok, j.e, j.i, j.k, j.length("*"+j.v), isNil)
	c.line("if !%s {\nreturn %s\n}", j.ok, j.i)
	c.line("for %s := range %s {", j.n, elements)
	element := variable(operand{value: elements}.primary() + "[" + j.n + "]")
	j.encodeValue(c, j.i+" = ", encoding{n.Elem, element, "&" + j.jsonrt() + ".NoKey", addressable}, false)
	c.line("}\nreturn %s.EndArray(%s)", j.e, j.i)
}

func (j *jsonEmitter) encodeMap(c *code, n *schema.Node) {
	function := "EncodeIntegerMap"
	switch n.EncodeKey {
	case schema.StringKey:
		function = "EncodeStringMap"
	case schema.TextKey:
		function = "EncodeTextMap"
	}
	c.line("return %s.%s(%s, %s, %s, *%s, %s, %s)", j.jsonrt(), function, j.e, j.i, j.k, j.v, j.slotOf(n), j.encoder(n.Elem, false))
}

// An encoding is one value to write.
type encoding struct {
	node *schema.Node
	operand
	key         string
	addressable bool
}

// encodeValue writes the statements for one value. Each path through them ends in lead and a call.
func (j *jsonEmitter) encodeValue(c *code, lead string, x encoding, notNil bool) {
	if n := x.node; n.Kind == reflect.Pointer && n.Encode == schema.NoMethod && j.whyEngine(n) == "" {
		j.unlessNil(c, lead, x, notNil, func(x encoding) { j.encodeValue(c, lead, x, false) })
		return
	}
	c.line("%s%s", lead, j.encodeCall(x))
}

// unlessNil writes a nil pointer as null, and calls write for a pointer's target or for any other value.
func (j *jsonEmitter) unlessNil(c *code, lead string, x encoding, notNil bool, write func(encoding)) {
	if x.node.Kind != reflect.Pointer {
		write(x)
		return
	}
	target := encoding{x.node.Elem, j.target(x.node, x.operand), x.key, true}
	if notNil {
		write(target)
		return
	}
	c.line("if %s == nil {\n%s%s", x.value, lead, j.write("Null", x))
	if lead == "return " {
		c.line("}")
		write(target)
		return
	}
	c.line("} else {")
	write(target)
	c.line("}")
}

// write returns the call of one of the Encoder's methods.
func (j *jsonEmitter) write(method string, x encoding, arguments ...string) string {
	return j.e + "." + method + "(" + strings.Join(append([]string{j.i, x.key}, arguments...), ", ") + ")"
}

func (j *jsonEmitter) encodeByEngine(x encoding) string {
	return j.write("Reflect", x, x.address, j.boolean(x.addressable))
}

func (j *jsonEmitter) encodeCall(x encoding) string {
	n := x.node
	switch method := n.Encoder(x.addressable); {
	case n.Kind == reflect.Interface && method == schema.NoMethod:
		return j.write("Any", x, x.value)
	case n.Kind == reflect.Interface:
		return j.encodeByEngine(x)
	case method == schema.NoMethod:
	case n.Builtin == schema.Time:
		return j.write("Time", x, x.address)
	case n.Kind != reflect.Pointer:
		return j.write("Method", x, j.method(method), x.address)
	case n.Elem.Builtin == schema.Time:
		return j.write("TimePointer", x, x.value)
	default:
		return j.write("PointerMethod", x, j.method(method), x.value)
	}

	switch kind := n.Kind; {
	case j.whyEngine(n) != "":
		return j.encodeByEngine(x)
	case j.encodesByFunction(n):
		return fmt.Sprintf("%s(%s, %s, %s, %s)", j.encoder(n, x.addressable), j.e, j.i, x.key, x.address)
	case n.WritesBytes():
		if _, named := typeinfo.Go(n.Elem.Type).(*types.Named); named {
			return fmt.Sprintf("%s.EncodeBytes(%s, %s, %s, %s)", j.jsonrt(), j.e, j.i, x.key, j.underlyingAddress(n, x.operand))
		}
		return j.write("Bytes", x, x.value)
	case n.Builtin == schema.Number:
		return j.write("Number", x, x.value)
	case schema.IsSigned(kind):
		return j.write("Int", x, j.valueAs("int64", n, x.operand))
	case schema.IsUnsigned(kind):
		return j.write("Uint", x, j.valueAs("uint64", n, x.operand))
	case schema.IsScalar(kind):
		return j.write(exported(kind.String()), x, j.valueAs(kind.String(), n, x.operand))
	}
	return j.write("Unsupported", x, x.address)
}
