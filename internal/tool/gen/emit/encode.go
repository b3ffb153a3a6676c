package emit

import (
	"go/types"
	"reflect"
	"strconv"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// An encoding is one value to write.
type encoding struct {
	node *schema.Node
	operand
	key         string
	addressable bool
}

// encoder returns the function that writes a node. A value that is not
// addressable has a second one only if that makes a difference.
func (g *emitter) encoder(n *schema.Node, addressable bool) string {
	role := "Encode"
	if addressable = addressable || !n.DependsOnAddress(); !addressable {
		role = "EncodeCopyOf"
	}
	return g.once(role, n, func(c *code, name string) {
		integer := g.predeclared("int")
		c.line("func %s(%s *%s.Encoder, %s %s, %s *%s.Key, %s *%s) %s {",
			name, g.e, g.runtime(), g.i, integer, g.k, g.runtime(), g.v, g.spell(n), integer)
		g.checkDialect(c, n, call(g.e+".Reflect", g.i, g.k, g.v, g.boolean(true)))
		g.checkExtension(c, n, g.e, g.i, g.k, g.v)
		switch self := (encoding{n, pointee(g.v), g.k, addressable}); {
		case g.wholeSlice(self) != "":
			c.line("return %s", g.wholeSlice(self))
		case !g.encodesParts(self):
			g.encodeInPlace(c, "return ", self, false)
		case n.Kind == reflect.Struct:
			g.encodeStruct(c, n, addressable)
		case n.Kind == reflect.Map:
			c.line("return %s", g.encodeMap(self))
		default:
			g.encodeElements(c, n, addressable)
		}
		c.line("}")
	})
}

// encodesParts reports whether a value is written by its fields, elements or entries.
func (g *emitter) encodesParts(x encoding) bool {
	n := x.node
	badKeys := n.Kind == reflect.Map && n.Key == nil && n.EncodeKey == schema.UnsupportedKey
	return n.Encoder(x.addressable) == schema.NoMethod && g.isComposite(n) && !writesAsBytes(n) && !badKeys
}

// wholeSlice returns the call that writes a slice or an array of a common element type at once, or "".
func (g *emitter) wholeSlice(x encoding) string {
	n := x.node
	if n.Kind != reflect.Slice && n.Kind != reflect.Array || !g.encodesParts(x) || n.Elem.Type.PkgPath() != "" || g.hasOwnNumbers(n.Elem) {
		return ""
	}
	elements := x.value
	if n.Kind == reflect.Array {
		elements = x.primary() + "[:]"
	}
	switch kind := n.Elem.Kind; kind {
	case reflect.Int, reflect.Int64, reflect.Float64, reflect.String:
		return g.write(exported(kind.String())+"s", x, elements)
	case reflect.Float32:
		if g.packed {
			return g.write("Float32s", x, elements)
		}
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Uint, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return call(g.runtime()+".EncodeIntegers", g.e, g.i, x.key, elements)
	}
	return ""
}

func writesAsBytes(n *schema.Node) bool {
	return n.WritesBytes() || n.ReadsBytes() && n.Style.Format != ""
}

func (g *emitter) encodeElements(c *code, n *schema.Node, addressable bool) {
	elements, isNil, end := g.v, g.boolean(false), "EndArray"
	if n.Kind == reflect.Slice {
		elements, isNil, addressable = "*"+g.v, "*"+g.v+" == nil", true
	}
	if g.packed {
		end = "End"
	}
	c.line("%s, %s := %s", g.i, g.ok, call(g.e+".BeginArray", g.i, g.k, g.length("*"+g.v), isNil))
	c.line("if !%s {\nreturn %s\n}", g.ok, g.i)
	element := encoding{n.Elem, variable(operand{value: elements}.primary() + "[" + g.n + "]"), "&" + g.runtime() + ".NoKey", addressable}
	end = call(g.e+"."+end, g.i)
	g.encodeStructsInLoop(c, element, elements, end)
	c.line("for %s := range %s {", g.n, elements)
	g.encodeValue(c, g.i+" = ", element, false)
	c.line("}\nreturn %s", end)
}

func (g *emitter) encodeMap(x encoding) string {
	n, function := x.node, "EncodeIntegerMap"
	arguments := []string{g.e, g.i, x.key, x.value, g.slotOf(n)}
	switch {
	case g.packed:
		function, arguments = "EncodeMap", append(arguments, g.encoder(n.Key, false))
	case n.EncodeKey == schema.StringKey:
		function = "EncodeStringMap"
	case n.EncodeKey == schema.TextKey:
		function = "EncodeTextMap"
	}
	return call(g.runtime()+"."+function, append(arguments, g.encoder(n.Elem, false))...)
}

// encodeValue writes the statements for one value. Each path through them ends in lead and a call.
func (g *emitter) encodeValue(c *code, lead string, x encoding, notNil bool) {
	switch {
	case g.wholeSlice(x) != "" && !g.mayBeTakenOver(x.node):
		c.line("%s%s", lead, g.wholeSlice(x))
	case g.encodesParts(x) || g.hasExtensionCheck(x.node):
		c.line("%s%s", lead, call(g.encoder(x.node, x.addressable), g.e, g.i, x.key, x.address))
	case g.mayBeTakenOver(x.node):
		c.line("%s%s", lead, g.encodeByEngine(x))
	default:
		g.encodeInPlace(c, lead, x, notNil)
	}
}

// encodeInPlace is encodeValue without the type's own function.
func (g *emitter) encodeInPlace(c *code, lead string, x encoding, notNil bool) {
	n := x.node
	if n.Kind != reflect.Pointer && n.Builtin != schema.Opt || n.Encode != schema.NoMethod || g.whyEngine(n) != "" {
		c.line("%s%s", lead, g.encodeCall(x))
		return
	}
	g.unlessNil(c, lead, x, notNil, func(x encoding) {
		if g.packed && n.HoldsTime() {
			c.line("%s%s", lead, g.write("HeldTime", x, x.address))
		} else {
			g.encodeValue(c, lead, x, false)
		}
	})
}

// unlessNil writes a nil pointer or an Opt without a value as null, and calls write for what either holds.
func (g *emitter) unlessNil(c *code, lead string, x encoding, notNil bool, write func(encoding)) {
	isPointer := x.node.Kind == reflect.Pointer
	target := encoding{x.node.Elem, g.target(x.node, x.operand), x.key, true}
	if notNil && isPointer {
		write(target)
		return
	}
	c.line("if %s == nil {\n%s%s", target.address, lead, g.write("Null", x))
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
func (g *emitter) write(method string, x encoding, arguments ...string) string {
	return call(g.e+"."+method, append([]string{g.i, x.key}, arguments...)...)
}

func (g *emitter) encodeByEngine(x encoding) string {
	return g.write("Reflect", x, x.address, g.boolean(x.addressable))
}

// isPlainAny reports whether a node is an interface that can be no union and lists no marshal method.
func isPlainAny(n *schema.Node) bool {
	return n.Kind == reflect.Interface && n.Type.PkgPath() == "" && n.Encode == schema.NoMethod && n.Builtin != schema.Error
}

func isEmptyInterface(n *schema.Node) bool {
	return typeinfo.Go(n.Type).Underlying().(*types.Interface).Empty()
}

func (g *emitter) encodeCall(x encoding) string {
	n := x.node
	format := strconv.Quote(n.Style.Format)
	switch method := n.Encoder(x.addressable); {
	case isPlainAny(n) && n.Rules.IsForeign() && !g.packed:
		if !isEmptyInterface(n) {
			return g.encodeByEngine(x)
		} else if n.Rules == compat.GoCodec {
			return g.write("Untyped", x, x.value)
		}
		return g.write("Held", x, x.address)
	case isPlainAny(n):
		return g.write("Any", x, x.value)
	case n.Kind == reflect.Interface:
		return g.encodeByEngine(x)
	case n.Builtin == schema.Time && n.Style.Format != "":
		return g.write("TimeAs", x, format, x.address)
	case n.Builtin == schema.Time && n.Rules.ZeroTimeIsNull && !g.packed:
		return g.write("TimeOrNull", x, x.address)
	case n.Builtin == schema.Time && !n.Sealed:
		return g.write("Time", x, x.address)
	case g.packed && n.IsJSONValue():
		return g.write("JSON", x, x.address)
	case method == schema.NoMethod:
	case n.Kind != reflect.Pointer:
		return g.write("Method", x, g.method(method), x.address)
	case n.HoldsTime():
		return g.write("TimePointer", x, x.value)
	default:
		return g.write("PointerMethod", x, g.method(method), x.value)
	}

	switch kind := n.Kind; {
	case n.Builtin == schema.Special && g.packed:
		return g.write("Special", x, x.address)
	case n.Builtin == schema.Raw:
		return g.write("Raw", x, x.value)
	case n.Builtin == schema.Number:
		return g.write("Number", x, x.value)
	case n.Builtin == schema.Duration:
		return g.write("Duration", x, x.value)
	case g.whyEngine(n) != "":
		return g.encodeByEngine(x)
	case writesAsBytes(n):
		return g.encodeBytes(x)
	case g.hasOwnNumbers(n):
		return g.encodeOwnNumber(x)
	case schema.IsSigned(kind):
		return g.write("Int", x, g.valueAs("int64", n, x.operand))
	case schema.IsUnsigned(kind):
		return g.write("Uint", x, g.valueAs("uint64", n, x.operand))
	case schema.IsScalar(kind):
		return g.write(exported(kind.String()), x, g.valueAs(kind.String(), n, x.operand))
	}
	return g.write("Unsupported", x, x.address)
}

func (g *emitter) encodeBytes(x encoding) string {
	n := x.node
	switch _, named := typeinfo.Go(n.Elem.Type).(*types.Named); {
	case !named && n.Kind == reflect.Slice && n.Style.Format == "":
		return g.write("Bytes", x, x.value)
	case g.packed:
		return g.write("ByteString", x, x.address)
	}
	return g.write("BytesAs", x, strconv.Quote(n.Style.Format), x.address)
}
