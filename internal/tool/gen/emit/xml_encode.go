package emit

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/kiln/kiln/internal/model/schema"
)

// encoder returns the function that writes a node.
func (g *xmlEmitter) encoder(n *schema.Node, addressable bool) string {
	role := "Encode"
	if addressable = addressable || !n.DependsOnAddress(); !addressable {
		role = "EncodeValue"
	}
	return g.once(role, n, func(c *code, name string) {
		integer := g.predeclared("int")
		c.line("func %s(%s *%s.Encoder, %s %s, %s *%[3]s.Key, %[7]s *%s) %[5]s {", name, g.e, g.runtime(), g.i, integer, g.k, g.v, g.spell(n))
		switch self := (encoding{n, pointee(g.v), g.k, addressable}); {
		case !g.encodesParts(self):
			g.encodeValue(c, self, false)
			c.line("return %s", g.i)
		case n.Kind == reflect.Struct:
			g.encodeStruct(c, n, addressable)
		default:
			g.encodeItems(c, n, addressable)
		}
		c.line("}")
	})
}

// encodesParts reports whether a value is written by its fields or items, in a function of its own.
func (g *xmlEmitter) encodesParts(x encoding) bool {
	n := x.node
	composite := n.Kind == reflect.Struct || n.Kind == reflect.Slice || n.Kind == reflect.Array
	return composite && n.Builtin == schema.Ordinary && !n.HasXMLFormat() && !n.ReadsBytes() &&
		n.XML().ElementWriter(x.addressable) == schema.NoMethod && g.whyXMLEngine(n) == ""
}

// encodeValue writes the statements for one value. notNil says that a pointer has been tested.
func (g *xmlEmitter) encodeValue(c *code, x encoding, notNil bool) {
	n := x.node
	if n.Kind != reflect.Pointer && n.Builtin != schema.Opt || g.whyXMLEngine(n) != "" {
		c.line("%s = %s", g.i, g.encodeCall(x))
		return
	}
	target := g.target(n, x.operand)
	var present []string
	if !notNil || n.Builtin == schema.Opt {
		present = append(present, target.address+" != nil")
	}
	when(c, present, func() { g.encodeValue(c, encoding{n.Elem, target, x.key, true}, false) })
	if n.Builtin == schema.Opt {
		if n.Elem.MayHaveNoXML() {
			c.line("%s = %s", g.i, g.write("Hollow", x, target.address))
		}
		g.encodeNullIf(c, x, "IsNull")
	}
}

// encodeNullIf writes an Opt as null if one of its methods reports true.
func (g *xmlEmitter) encodeNullIf(c *code, x encoding, method string) {
	when(c, []string{x.primary() + "." + method + "()"}, func() { c.line("%s = %s", g.i, g.write("Null", x)) })
}

func (g *xmlEmitter) encodeCall(x encoding) string {
	n := x.node
	switch method, format := n.XML().ElementWriter(x.addressable), strconv.Quote(n.Style.Format); {
	case g.encodesParts(x):
		return call(g.encoder(n, x.addressable), g.e, g.i, x.key, x.address)
	case n.Builtin == schema.Time && n.Style.Format == "":
		return g.write("Time", x, x.address)
	case n.Builtin == schema.Time:
		return g.write("TimeAs", x, format, x.address)
	case n.Builtin == schema.Duration:
		return g.write("Duration", x, x.value)
	case method == schema.MarshalText:
		return g.write("Text", x, x.address)
	case method != schema.NoMethod:
		return g.write("Method", x, x.address)
	case schema.IsPlainBytes(n.Type) && n.Style.Format == "":
		return g.write("Bytes", x, x.value)
	case n.HasXMLFormat() || n.ReadsBytes():
		return g.write("BytesAs", x, format, x.address)
	case schema.IsSigned(n.Kind):
		return g.write("Int", x, g.valueAs("int64", n, x.operand))
	case schema.IsUnsigned(n.Kind):
		return g.write("Uint", x, g.valueAs("uint64", n, x.operand))
	case schema.IsScalar(n.Kind):
		return g.write(exported(n.Kind.String()), x, g.valueAs(n.Kind.String(), n, x.operand))
	}
	return g.encodeByEngine(x)
}

func (g *xmlEmitter) encodeItems(c *code, n *schema.Node, addressable bool) {
	item := encoding{n.Elem, variable(pointee(g.v).primary() + "[" + g.n + "]"), g.k, addressable || n.Kind == reflect.Slice}
	var kept []string
	switch n.Elem.Kind {
	case reflect.Struct, reflect.Pointer, reflect.Interface: // never empty, or not written anyway
	default:
		kept = append(kept, fmt.Sprintf("!%s.OmitsEmpty() || %s", g.k, g.notEmpty(n.Elem, fieldAccess{operand: item.operand})))
	}
	c.line("for %s := range *%s {", g.n, g.v)
	when(c, kept, func() { g.encodeValue(c, item, false) })
	if n.Elem.Builtin == schema.Opt {
		g.encodeNullIf(c, item, "IsZero") // which keeps the later items in their places
	}
	c.line("}\nreturn %s", g.i)
}

func (g *xmlEmitter) encodeStruct(c *code, n *schema.Node, addressable bool) {
	x := n.XML()
	if len(n.XMLFields()) > 0 {
		c.line("%s := %s.Get()", g.keys, g.keysOf(n))
	}
	if x.Name != "" {
		c.line("%s = %s", g.k, call(g.e+".Rename", g.k, g.keyOf(len(n.Fields))))
	} else if x.Holder != nil {
		c.line("%s = %s", g.k, call(g.e+".Named", g.k, g.v+"."+x.Holder.Name))
	}
	c.line("%s, %s := %s\nif !%[2]s {\nreturn %[1]s\n}", g.i, g.ok, call(g.e+".Begin", g.i, g.k))
	for index := range n.Fields {
		if f := &n.Fields[index]; f.XML().Mode.IsAttr() {
			g.encodeField(c, f, g.fieldAccess(n, f), index, addressable)
		}
	}
	if x.HasXMLName && x.Name == "" {
		c.line("%s = %s", g.i, call(g.e+".UnqualifiedContent", g.i, g.k))
	} else {
		c.line("%s = %s", g.i, call(g.e+".Content", g.i))
	}
	g.encodeContent(c, n, addressable)
	c.line("return %s", call(g.e+".End", g.i, g.k))
}

// encodeContent writes the fields that are no attributes, and the parents that their paths give them.
func (g *xmlEmitter) encodeContent(c *code, n *schema.Node, addressable bool) {
	if slices.ContainsFunc(n.Fields, func(f schema.Field) bool { return len(f.XML().Parents) > 0 }) {
		c.line("var %s %s.Parents", g.parents, g.runtime())
	}
	mayBeOpen := false
	leave := func() { c.line("%s = %s", g.i, call(g.e+".Leave", g.i, "&"+g.parents)) }
	for index := range n.Fields {
		f := &n.Fields[index]
		if f.XML().Mode.IsAttr() {
			continue
		}
		a := g.fieldAccess(n, f)
		if len(f.XML().Parents) > 0 {
			enter := call(g.e+".Enter", g.i, "&"+g.parents, g.keyOf(index), g.isPresent(f, a.operand))
			when(c, a.reachable(), func() { c.line("%s = %s", g.i, enter) })
			mayBeOpen = true
		} else if mayBeOpen && f.XML().Mode != schema.XMLInner {
			when(c, a.reachable(), leave)
			mayBeOpen = len(a.pointers) > 0
		}
		g.encodeField(c, f, a, index, addressable)
	}
	if mayBeOpen {
		leave()
	}
}

// isPresent returns what must hold for a field's parents to be written.
func (g *xmlEmitter) isPresent(f *schema.Field, x operand) string {
	switch n := f.Node; {
	case f.IsNullInXML():
	case n.Builtin == schema.Opt:
		return "!" + x.primary() + ".IsZero()"
	case n.Kind == reflect.Pointer || n.Kind == reflect.Interface:
		return x.value + " != nil"
	}
	return g.boolean(true)
}

func (g *xmlEmitter) encodeField(c *code, f *schema.Field, a fieldAccess, index int, addressable bool) {
	x := encoding{f.Node, a.operand, g.keyOf(index), addressable || f.BehindPointer()}
	conditions := g.conditions(f, a)
	if f.Node.Builtin == schema.Opt && !a.unchecked {
		conditions = a.reachable() // its value is looked for anyway
	}
	when(c, conditions, func() {
		if a.unchecked || !f.XML().Regular {
			c.line("%s = %s", g.i, g.encodeByEngine(x))
		} else {
			g.encodeValue(c, x, f.OmitEmpty)
		}
		if f.IsNullInXML() {
			when(c, []string{x.value + " == nil"}, func() { c.line("%s = %s", g.i, g.write("Null", x)) })
		}
	})
}
