package xml

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// encoder returns the function that writes a node.
func (g emitter) encoder(n *schema.Node, addressable bool) string {
	role := "Encode"
	addressable = addressable || !n.DependsOnAddress()
	if !addressable {
		role = "EncodeValue"
	}
	return g.Declare(role, n, func(c *emit.Code, name string) {
		c.Line("func %s(e *%s, i int, k *%s, v *%s) int {", name, g.Runtime("Encoder"), g.Runtime("Key"), g.Spell(n))
		switch self := (emit.Value{Node: n, Operand: emit.Self, Key: "k", Addressable: addressable}); {
		case !g.encodesParts(self):
			g.encodeValue(c, self, false)
			c.Line("return i")
		case n.Kind == reflect.Struct:
			g.encodeStruct(c, n, addressable)
		default:
			g.encodeItems(c, n, addressable)
		}
		c.Line("}")
	})
}

// encodesParts reports whether a value is written by its fields or items, in a function of its own.
func (g emitter) encodesParts(x emit.Value) bool {
	n := x.Node
	composite := n.Kind == reflect.Struct || n.Kind == reflect.Slice || n.Kind == reflect.Array
	return composite && n.Builtin == schema.Ordinary && !n.HasXMLFormat() && !n.ReadsBytes() &&
		n.XML().ElementWriter(x.Addressable) == schema.NoMethod && g.whyEngine(n) == ""
}

// encodeValue writes the statements for one value. notNil says that a pointer has been tested.
func (g emitter) encodeValue(c *emit.Code, x emit.Value, notNil bool) {
	n := x.Node
	if n.Kind != reflect.Pointer && n.Builtin != schema.Opt || g.whyEngine(n) != "" {
		c.Line("i = %s", g.encodeCall(x))
		return
	}
	target := g.Target(n, x.Operand)
	var present []string
	if !notNil || n.Builtin == schema.Opt {
		present = append(present, target.Address+" != nil")
	}
	c.If(present, func() {
		g.encodeValue(c, emit.Value{Node: n.Elem, Operand: target, Key: x.Key, Addressable: true}, false)
	})
	if n.Builtin == schema.Opt {
		if n.Elem.MayHaveNoXML() {
			c.Line("i = %s", x.Write("Hollow", target.Address))
		}
		g.encodeNullIf(c, x, "IsNull")
	}
}

// encodeNullIf writes an Opt as null if one of its methods reports true.
func (g emitter) encodeNullIf(c *emit.Code, x emit.Value, method string) {
	c.If([]string{x.Primary() + "." + method + "()"}, func() { c.Line("i = %s", x.Write("Null")) })
}

func (g emitter) encodeCall(x emit.Value) string {
	n := x.Node
	switch method, format := n.XML().ElementWriter(x.Addressable), emit.Format(n); {
	case g.encodesParts(x):
		return emit.Call(g.encoder(n, x.Addressable), "e", "i", x.Key, x.Address)
	case n.Builtin == schema.Time && n.Style.Format == "":
		return x.Write("Time", x.Address)
	case n.Builtin == schema.Time:
		return x.Write("TimeAs", format, x.Address)
	case n.Builtin == schema.Duration:
		return x.Write("Duration", x.Value)
	case method == schema.MarshalText:
		return x.Write("Text", x.Address)
	case method != schema.NoMethod:
		return x.Write("Method", x.Address)
	case schema.IsPlainBytes(n.Type) && n.Style.Format == "":
		return x.Write("Bytes", x.Value)
	case n.HasXMLFormat() || n.ReadsBytes():
		return x.Write("BytesAs", format, x.Address)
	case schema.IsScalar(n.Kind):
		return x.Write(x.Scalar(n))
	}
	return x.WriteByEngine()
}

func (g emitter) encodeItems(c *emit.Code, n *schema.Node, addressable bool) {
	item := emit.Value{Node: n.Elem, Operand: emit.Self.Index("n"), Key: "k", Addressable: addressable || n.Kind == reflect.Slice}
	var kept []string
	switch n.Elem.Kind {
	case reflect.Struct, reflect.Pointer, reflect.Interface: // never empty, or not written anyway
	default:
		kept = append(kept, "!k.OmitsEmpty() || "+g.NotEmpty(n.Elem, emit.Access{Operand: item.Operand}))
	}
	c.Line("for n := range *v {")
	c.If(kept, func() { g.encodeValue(c, item, false) })
	if n.Elem.Builtin == schema.Opt {
		g.encodeNullIf(c, item, "IsZero") // which keeps the later items in their places
	}
	c.Line("}\nreturn i")
}

func (g emitter) encodeStruct(c *emit.Code, n *schema.Node, addressable bool) {
	x := n.XML()
	if len(n.XMLFields()) > 0 {
		c.Line("keys := %s.Get()", g.keysOf(n))
	}
	if x.Name != "" {
		c.Line("k = e.Rename(k, %s)", emit.Key(len(n.Fields)))
	} else if x.Holder != nil {
		c.Line("k = e.Named(k, v.%s)", x.Holder.Name)
	}
	c.Line("i, ok := e.Begin(i, k)\nif !ok {\nreturn i\n}")
	for index := range n.Fields {
		if f := &n.Fields[index]; f.XML().Mode.IsAttr() {
			g.encodeField(c, f, g.access(n, f), index, addressable)
		}
	}
	if x.HasXMLName && x.Name == "" {
		c.Line("i = e.UnqualifiedContent(i, k)")
	} else {
		c.Line("i = e.Content(i)")
	}
	g.encodeContent(c, n, addressable)
	c.Line("return e.End(i, k)")
}

// encodeContent writes the fields that are no attributes, and the parents that their paths give them.
func (g emitter) encodeContent(c *emit.Code, n *schema.Node, addressable bool) {
	if slices.ContainsFunc(n.Fields, func(f schema.Field) bool { return len(f.XML().Parents) > 0 }) {
		c.Line("var parents %s", g.Runtime("Parents"))
	}
	mayBeOpen := false
	leave := func() { c.Line("i = e.Leave(i, &parents)") }
	for index := range n.Fields {
		f := &n.Fields[index]
		if f.XML().Mode.IsAttr() {
			continue
		}
		a := g.access(n, f)
		if len(f.XML().Parents) > 0 {
			enter := emit.Call("e.Enter", "i", "&parents", emit.Key(index), g.isPresent(f, a.Operand))
			c.If(a.Reachable(), func() { c.Line("i = %s", enter) })
			mayBeOpen = true
		} else if mayBeOpen && f.XML().Mode != schema.XMLInner {
			c.If(a.Reachable(), leave)
			mayBeOpen = len(a.Pointers) > 0
		}
		g.encodeField(c, f, a, index, addressable)
	}
	if mayBeOpen {
		leave()
	}
}

// isPresent returns what must hold for a field's parents to be written.
func (g emitter) isPresent(f *schema.Field, x emit.Operand) string {
	switch n := f.Node; {
	case f.IsNullInXML():
	case n.Builtin == schema.Opt:
		return "!" + x.Primary() + ".IsZero()"
	case n.Kind == reflect.Pointer || n.Kind == reflect.Interface:
		return x.Value + " != nil"
	}
	return "true"
}

func (g emitter) encodeField(c *emit.Code, f *schema.Field, a emit.Access, index int, addressable bool) {
	x := emit.Value{Node: f.Node, Operand: a.Operand, Key: emit.Key(index), Addressable: addressable || f.BehindPointer()}
	conditions := g.Conditions(f, a)
	if f.Node.Builtin == schema.Opt && !a.Unchecked {
		conditions = a.Reachable() // its value is looked for anyway
	}
	c.If(conditions, func() {
		if a.Unchecked || !f.XML().Regular {
			c.Line("i = %s", x.WriteByEngine())
		} else {
			g.encodeValue(c, x, f.OmitEmpty)
		}
		if f.IsNullInXML() {
			c.If([]string{x.Value + " == nil"}, func() { c.Line("i = %s", x.Write("Null")) })
		}
	})
}
