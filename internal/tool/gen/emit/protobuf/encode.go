package protobuf

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

const depthCheck = "if e.IsTooDeep() {\nreturn e.TooDeep(i)\n}"

// encoder returns the function that writes the fields of a message.
func (g *emitter) encoder(n *schema.Node) string {
	return g.Declare("Encode", n, func(c *emit.Code, name string) {
		c.Line("func %s(e *%s, i int, v *%s) int {\n%s", name, g.Runtime("Encoder"), g.Spell(n), depthCheck)
		if n.Proto().Extendable {
			c.Line("if end, written := e.Extended(i, v, %s); written {\nreturn end\n}", g.slot(n.Type))
		}
		if unknown := unknownField(n); unknown != nil {
			c.Line("i = e.Kept(i, %s)", g.Access(n, unknown).Value)
		} else if n.Proto().Origin == schema.ProtoOpen {
			c.Line("if %s(v, %s) {\ni = e.KeptIn(i, v, %[2]s)\n}", g.Runtime("MayHaveUnknown"), g.slot(n.Type))
		}
		for end := len(n.Fields); end > 0; {
			last := &n.Fields[end-1]
			start := slices.IndexFunc(n.Fields, func(f schema.Field) bool { return slices.Equal(f.Path, last.Path) })
			if x := g.Access(n, last).Operand; last.Proto().Shape == schema.ProtoOneof {
				g.writeOneof(c, n, n.Fields[start:end], x)
			} else {
				g.writeField(c, last, x)
			}
			end = start
		}
		c.Line("return i\n}")
	})
}

func (g *emitter) writeField(c *emit.Code, f *schema.Field, x emit.Operand) {
	layout := f.Proto()
	number, value := strconv.Itoa(int(layout.Number)), layout.Value
	switch layout.Shape {
	case schema.ProtoImplicit:
		g.writeUnlessZero(c, number, value, x)
	case schema.ProtoAlways:
		g.writeInPlace(c, number, value, x, "Close")
	case schema.ProtoOptional:
		c.Line("if %s != nil {", x.Value)
		if value.Pointer != nil {
			x = emit.Pointee(x.Value)
		}
		g.writeTarget(c, number, value, x, "Close")
		g.endPresent(c, f)
	case schema.ProtoMaybeOptional:
		c.Line("if len(%s) > 0 || %[1]s != nil && %s(v, %s) {", x.Value, g.Runtime("HasPresence"), number)
		g.writeTarget(c, number, value, x, "Close")
		c.Line("}")
	case schema.ProtoOpt:
		c.Line("if x := %s(%s); x != nil {", g.RT("ValueOf"), x.Address)
		g.writeTarget(c, number, value, emit.Pointee("x"), "Close")
		c.Line("} else if %s.IsNull() {\ni = e.Nil(i, %s)", x.Primary(), number)
		g.endPresent(c, f)
	case schema.ProtoRepeated:
		g.writeEach(c, number, value, x)
	case schema.ProtoPacked:
		g.writePacked(c, number, value, x)
	case schema.ProtoMap:
		slot := g.Declare("Entries", f.Node, func(c *emit.Code, name string) { c.Line("var %s %s", name, g.RT("Slot")) })
		c.Line("if len(%s) > 0 {", x.Value)
		c.Line("i = %s\n}", emit.Call(g.Runtime("EncodeMap"), "e", "i", number, x.Value, "&"+slot, g.comparer(layout.Key), g.entryEncoder(f)))
	}
}

func (g *emitter) comparer(key schema.ProtoValue) string {
	switch {
	case key.ByMethod:
		return g.Runtime("CompareTexts")
	case key.Kind == schema.ProtoBool:
		return g.Runtime("CompareBools")
	}
	return g.Runtime("Compare")
}

// endPresent ends the branch that writes a field with presence.
func (g *emitter) endPresent(c *emit.Code, f *schema.Field) {
	if f.Required {
		c.Line("} else {\ni = e.Missing(i, %q)", f.Key)
	} else if f.Default != nil {
		c.Line("} else {\ni = e.Nil(i, %d)", f.Proto().Number)
	}
	c.Line("}")
}

func (g *emitter) writeUnlessZero(c *emit.Code, number string, v schema.ProtoValue, x emit.Operand) {
	condition := x.Value + " != 0"
	switch {
	case v.ByMethod:
		c.Line("i = e.ByMethod(i, %s, %s, %s, true)", number, x.Address, g.RT(v.Node.Encode.String()))
		return
	case v.Kind.HasFields():
		g.writeInPlace(c, number, v, x, "CloseUnlessEmpty")
		return
	case v.Kind == schema.ProtoBool:
		condition = x.Value
	case v.Kind == schema.ProtoTimestamp:
		condition = "!" + x.Primary() + ".IsZero()"
	case v.Node.Kind == reflect.Array:
		condition = emit.Call(g.Runtime("HasBytes"), x.Primary()+"[:]")
	case v.Kind == schema.ProtoString || v.Kind == schema.ProtoBytes:
		condition = "len(" + x.Value + ") > 0"
	case isFloat(v.Kind):
		condition = emit.Call(g.Runtime("HasBits"), x.As("float64", v.Node))
	}
	c.If([]string{condition}, func() { g.writeTarget(c, number, v, x, "") })
}

// writeInPlace is writeTarget outside any block, where a message needs one for its mark.
func (g *emitter) writeInPlace(c *emit.Code, number string, v schema.ProtoValue, x emit.Operand, closer string) {
	if v.Kind == schema.ProtoMessage {
		c.Line("{")
		defer c.Line("}")
	}
	g.writeTarget(c, number, v, x, closer)
}

// writeTarget writes a value that is not behind its pointer, even if it is zero. closer is the method that ends a message.
func (g *emitter) writeTarget(c *emit.Code, number string, v schema.ProtoValue, x emit.Operand, closer string) {
	fields := func(i string) string {
		if g.isGenerated(v.Node) {
			return emit.Call(g.encoder(v.Node), "e", i, x.Address)
		}
		return emit.Call("e.Reflect", i, x.Address)
	}
	switch {
	case v.ByMethod:
		c.Line("i = e.ByMethod(i, %s, %s, %s, false)", number, x.Address, g.RT(v.Node.Encode.String()))
	case v.Kind == schema.ProtoMessage:
		c.Line("mark := e.Open(i)\ni = e.%s(%s, %s, mark)", closer, fields("i"), number)
	case v.Kind == schema.ProtoGroup:
		c.Line("i = e.CloseGroup(%s, %s)", fields("e.OpenGroup(i, "+number+")"), number)
	case v.Node.Kind == reflect.Array:
		c.Line("i = e.Bytes(i, %s, %s[:])", number, x.Primary())
	default:
		w := leafWriters[v.Kind]
		argument := x.Value
		if w.takes != "" {
			argument = x.As(w.takes, v.Node)
		}
		c.Line("i = e.%s(i, %s, %s)", w.method, number, argument)
	}
}

// leafWriters has the method of the Encoder for each kind, and the type that its value is converted to.
var leafWriters = map[schema.ProtoKind]struct{ method, takes string }{
	schema.ProtoBool:  {"Bool", "bool"},
	schema.ProtoInt32: {"Varint", "uint64"}, schema.ProtoInt64: {"Varint", "uint64"},
	schema.ProtoUint32: {"Varint", "uint64"}, schema.ProtoUint64: {"Varint", "uint64"},
	schema.ProtoSint32: {"Zigzag", "int64"}, schema.ProtoSint64: {"Zigzag", "int64"},
	schema.ProtoFixed32: {"Fixed32", "uint32"}, schema.ProtoSfixed32: {"Fixed32", "uint32"},
	schema.ProtoFixed64: {"Fixed64", "uint64"}, schema.ProtoSfixed64: {"Fixed64", "uint64"},
	schema.ProtoFloat: {"Float", "float32"}, schema.ProtoDouble: {"Double", "float64"},
	schema.ProtoString: {"String", "string"}, schema.ProtoBytes: {"Bytes", ""},
	schema.ProtoTimestamp: {"Timestamp", ""}, schema.ProtoDuration: {"Duration", ""},
}

// writeValue writes a value for which absence cannot stand: an element, a map's value, or a member of a oneof.
func (g *emitter) writeValue(c *emit.Code, number string, v schema.ProtoValue, x emit.Operand) {
	switch {
	case v.Pointer == nil:
		g.writeTarget(c, number, v, x, "Close")
	case v.Generated:
		g.writeTarget(c, number, v, emit.Pointee(emit.Call(g.Runtime("OrEmpty"), x.Value)), "Close")
	default:
		c.Line("if %s == nil {\ni = e.Nil(i, %s)\n} else {", x.Value, number)
		g.writeTarget(c, number, v, emit.Pointee(x.Value), "Close")
		c.Line("}")
	}
}

func (g *emitter) writeEach(c *emit.Code, number string, v schema.ProtoValue, list emit.Operand) {
	c.Line("for n := len(%s) - 1; n >= 0; n-- {", list.Value)
	g.writeValue(c, number, v, list.Index("n"))
	c.Line("}")
}

func (g *emitter) writePacked(c *emit.Code, number string, v schema.ProtoValue, list emit.Operand) {
	c.Line("if len(%s) > 0 {", list.Value)
	switch {
	case isVarint(v.Kind):
		c.Line("i = %s(e, i, %s, %s)", g.Runtime("PackVarints"), number, list.Value)
	case isFloat(v.Kind):
		c.Line("i = %s(e, i, %s, %s)", g.Runtime("PackFloats"), number, list.Value)
	default:
		c.Line("mark := e.Mark(i)")
		g.writeEach(c, g.Runtime("Packed"), v, list)
		c.Line("i = e.ClosePacked(i, %s, mark)", number)
	}
	c.Line("}")
}

// entryEncoder returns the function that writes the fields of a map's entry.
func (g *emitter) entryEncoder(f *schema.Field) string {
	layout := f.Proto()
	return g.Declare(entryRole("Encode", layout), f.Node, func(c *emit.Code, name string) {
		entry := fmt.Sprintf("%s[%s, %s]", g.Runtime("Entry"), g.Spell(f.Node.Key), g.Spell(f.Node.Elem))
		c.Line("func %s(e *%s, i int, v *%s) int {\n%s", name, g.Runtime("Encoder"), entry, depthCheck)
		g.writeValue(c, "2", layout.Value, emit.Variable("v.Value"))
		g.writeValue(c, "1", layout.Key, emit.Variable("v.Key"))
		c.Line("return i\n}")
	})
}

func (g *emitter) writeOneof(c *emit.Code, n *schema.Node, members []schema.Field, iface emit.Operand) {
	c.Line("switch x := %s.(type) {\ncase nil:", iface.Value)
	for at := range members {
		g.Access(n, &members[at]) // which notes what is left to the engine
		layout := members[at].Proto()
		c.Line("case *%s:\nif x != nil {", g.Spell(wrapperOf(layout)))
		g.writeValue(c, strconv.Itoa(int(layout.Number)), layout.Value, emit.Variable("x."+layout.Wrapper.Name))
		c.Line("}")
	}
	c.Line("default:\ni = e.NoMember(i, x)\n}")
}
