package protobuf

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// beginLoop starts the loop over the fields from i to end, up to the first case of its switch.
const beginLoop = `for i < end {
var tag uint32
tag, i = d.Tag(i)
if tag >= 0x80 {
tag, i = d.LongTag(i)
}
switch tag {`

// decoder returns the function that reads the fields of a message.
func (g *emitter) decoder(n *schema.Node) string {
	return g.Declare("Decode", n, func(c *emit.Code, name string) {
		c.Line("func %s(d *%s, i, end int, v *%s) int {", name, g.Runtime("Decoder"), g.Spell(n))
		plain := n.Proto().Origin == schema.ProtoPlain
		required := slices.DeleteFunc(n.Tracked(), func(f *schema.Field) bool { return !f.Required })
		if plain && len(required) > 0 {
			c.Line("start := i\nvar seen [%d]bool", len(required))
		}
		c.Line(beginLoop)
		for f := range n.Members() {
			g.readField(c, f, g.Access(n, f).Operand)
			if at := slices.Index(required, f); plain && at >= 0 {
				c.Line("seen[%d] = true", at)
			}
		}
		c.Line("default:\ni = %s\n}\n}", g.readOther(n))

		var unset []string
		for at, f := range required {
			x := g.Access(n, f)
			if plain {
				c.Line("if !seen[%d] && %s(%s) {\nreturn d.Missing(start, %q)\n}", at, g.RT("IsZeroValue"), x.Address, f.Key)
			} else {
				unset = append(unset, x.Value+" == nil")
			}
		}
		if unset != nil {
			c.Line("if %s {\nd.Doubtful = true\n}", strings.Join(unset, " || "))
		}
		c.Line("return i\n}")
	})
}

// readOther returns the call that deals with a tag which no field has.
func (g *emitter) readOther(n *schema.Node) string {
	if n.Proto().Origin == schema.ProtoOpen {
		return "d.KeepIn(i, tag, v)"
	}
	if unknown := unknownField(n); unknown != nil {
		return emit.Call("d.Keep", "i", "tag", g.Access(n, unknown).Address)
	}
	return emit.Call("d.Drop", "i", "tag", g.Declare("Numbers", n, func(c *emit.Code, name string) {
		var numbers []int32
		for f := range n.Members() {
			numbers = append(numbers, f.Proto().Number)
		}
		c.Line("var %s = []int32%s", name, emit.List("%d", numbers))
	}))
}

// readField writes the cases of a field, the one for its single values last.
func (g *emitter) readField(c *emit.Code, f *schema.Field, x emit.Operand) {
	layout := f.Proto()
	number, value := layout.Number, layout.Value
	if layout.IsList() && value.Kind.IsPackable() {
		c.Line("case %s:", g.tag(number, schema.WireBytes))
		g.readPacked(c, f, x)
	}
	c.Line("case %s:", g.tag(number, layout.WireType()))
	switch layout.Shape {
	case schema.ProtoImplicit:
		g.readValue(c, number, value, false, at(x))
	case schema.ProtoMaybeOptional:
		g.readValue(c, number, value, false, at(x))
		c.Line("if %s == nil && %s(v, %d) {\n%[1]s = []byte{}\n}", x.Value, g.Runtime("HasPresence"), number)
	case schema.ProtoOpt:
		g.readValue(c, number, value, true, func(string) emit.Operand {
			filled := emit.Pointee(emit.Call(g.Runtime("Fill"), x.Address))
			if hasDefaults(value) {
				c.Line("if %s(%s) == nil {\nd.Preset(%s)\n}", g.RT("ValueOf"), x.Address, filled.Address)
			}
			return filled
		})
	case schema.ProtoRepeated, schema.ProtoPacked:
		c.Line("if len(%s) == cap(%[1]s) {", x.Value)
		c.Line("%s(d, i, end, tag, %s, %s)\n}", g.Runtime("Grow"), x.Address, g.slot(f.Node.Elem.Type))
		c.Line("x := %s(%s)", g.Runtime("Next"), x.Address)
		if hasDefaults(value) && value.Pointer == nil {
			c.Line("d.Preset(x)")
		}
		g.readValue(c, number, value, true, at(emit.Pointee("x")))
	case schema.ProtoMap:
		c.Line("if %s == nil {\n%s(d, i, end, tag, %s)\n}", x.Value, g.Runtime("MakeMap"), x.Address)
		c.Line("i = %s(d, i, %s)", g.entryDecoder(f), x.Value)
	case schema.ProtoOneof:
		g.readValue(c, number, value, true, func(bounds string) emit.Operand { return g.holdWrapper(c, layout, x, bounds) })
	default:
		g.readValue(c, number, value, true, at(x))
	}
}

// A place writes what makes the variable of a value, whose input has some bounds, and returns that variable.
type place func(bounds string) emit.Operand

func at(x emit.Operand) place { return func(string) emit.Operand { return x } }

func hasDefaults(v schema.ProtoValue) bool { return v.Kind.HasFields() && v.Node.HasProtoDefaults() }

// holdWrapper has the interface of a oneof hold the wrapper of one member. A message is read over the one that it holds.
func (g *emitter) holdWrapper(c *emit.Code, f *schema.ProtoField, iface emit.Operand, bounds string) emit.Operand {
	wrapper := wrapperOf(f)
	if f.Value.Kind.HasFields() {
		c.Line("x, _ := %s.(*%s)\nif x == nil {", iface.Value, g.Spell(wrapper))
		c.Line("x = %s\n%s = x\n}", g.allocate(wrapper, bounds), iface.Value)
	} else {
		c.Line("x := %s\n%s = x", g.allocate(wrapper, bounds), iface.Value)
	}
	return emit.Variable("x." + f.Wrapper.Name)
}

func (g *emitter) allocate(n *schema.Node, bounds string) string {
	return emit.Call(g.Runtime("New")+"["+g.Spell(n)+"]", "d", bounds, g.slot(n.Type))
}

// target returns the value in the variable x, after giving that a target if it is a nil pointer.
func (g *emitter) target(c *emit.Code, v schema.ProtoValue, x emit.Operand, bounds string) emit.Operand {
	if v.Pointer == nil {
		return x
	}
	c.Line("if %s == nil {\n%[1]s = %s", x.Value, g.allocate(v.Node, bounds))
	if hasDefaults(v) {
		c.Line("d.Preset(%s)", x.Value)
	}
	c.Line("}")
	return emit.Pointee(x.Value)
}

// readValue reads one value. With present, bytes that are empty are told from those that are absent.
func (g *emitter) readValue(c *emit.Code, number int32, v schema.ProtoValue, present bool, variable place) {
	find := func(bounds string) emit.Operand { return g.target(c, v, variable(bounds), bounds) }
	switch v.Kind {
	case schema.ProtoMessage:
		c.Line("var stop int\ni, stop = d.Open(i)")
		c.Line("i = d.Close(%s, stop)", g.readFields(v.Node, "stop", find("i, stop")))
	case schema.ProtoGroup:
		c.Line("i = d.OpenGroup(i)")
		c.Line("i = d.CloseGroup(%s, %d)", g.readFields(v.Node, "end", find("i, end")), number)
	default:
		c.Line("i = %s", g.readLeaf(v, present, find("i, i")))
	}
}

func (g *emitter) readFields(n *schema.Node, end string, x emit.Operand) string {
	if g.isGenerated(n) {
		return emit.Call(g.decoder(n), "d", "i", end, x.Address)
	}
	return emit.Read("Reflect", end, x.Address)
}

func (g *emitter) readLeaf(v schema.ProtoValue, present bool, x emit.Operand) string {
	function := "ReadVarint"
	switch n := v.Node; {
	case v.ByMethod:
		return emit.Read("ByMethod", x.Address, g.RT(n.Decode.String()))
	case v.Kind == schema.ProtoTimestamp:
		return emit.Read("Timestamp", x.Address)
	case v.Preset != 0:
		return emit.Read("DurationOver", strconv.FormatInt(int64(v.Preset), 10), x.Address)
	case v.Kind == schema.ProtoDuration:
		return emit.Read("Duration", x.Address)
	case v.Kind == schema.ProtoString:
		return emit.Read(emit.StringReader(n), g.UnderlyingAddress(n, x))
	case n.Kind == reflect.Array:
		return emit.Read("ByteArray", x.Primary()+"[:]")
	case v.Kind == schema.ProtoBytes && present:
		return emit.Read("PresentBytes", g.UnderlyingAddress(n, x))
	case v.Kind == schema.ProtoBytes:
		return emit.Read("Bytes", g.UnderlyingAddress(n, x))
	case v.Kind == schema.ProtoBool:
		function = "ReadBool"
	case isFloat(v.Kind):
		function = "ReadFloat"
	case v.Kind.WireType() != schema.WireVarint:
		function = "Read" + wireTypeNames[v.Kind.WireType()]
	case v.Kind == schema.ProtoSint32 && v.Generated:
		function = "ReadLowZigzag"
	case !isVarint(v.Kind):
		function = "ReadZigzag"
	case v.Generated:
		function = "ReadLowBits"
	}
	return emit.Call(g.Runtime(function), "d", "i", x.Address)
}

func (g *emitter) readPacked(c *emit.Code, f *schema.Field, list emit.Operand) {
	value, slot := f.Proto().Value, g.slot(f.Node.Elem.Type)
	switch {
	case isVarint(value.Kind):
		c.Line("i = %s", emit.Call(g.Runtime("PackedVarints"), "d", "i", list.Address, slot, strconv.FormatBool(value.Generated)))
	case isFloat(value.Kind):
		c.Line("i = %s", emit.Call(g.Runtime("PackedFloats"), "d", "i", list.Address, slot))
	default:
		wireType := g.Runtime(wireTypeNames[value.Kind.WireType()])
		c.Line("var stop int\ni, stop = %s", emit.Call(g.Runtime("OpenPacked"), "d", "i", wireType, list.Address, slot))
		element := emit.Pointee(emit.Call(g.Runtime("Next"), list.Address))
		c.Line("for i < stop {\ni = %s\n}\ni = d.ClosePacked(i, stop)", g.readLeaf(value, true, element))
	}
}

// entryDecoder returns the function that reads the entry at start into a map.
func (g *emitter) entryDecoder(f *schema.Field) string {
	layout := f.Proto()
	key, value := layout.Key, layout.Value
	return g.Declare(entryRole("Decode", layout), f.Node, func(c *emit.Code, name string) {
		c.Line("func %s(d *%s, start int, m %s) int {", name, g.Runtime("Decoder"), g.Spell(f.Node))
		c.Line("var key %s", g.Spell(f.Node.Key))
		x := emit.Variable("value")
		if value.Kind.HasFields() && value.Pointer == nil {
			x = emit.Pointee("value")
			c.Line("value := %s[%s]()", g.Runtime("Temporary"), g.Spell(value.Node))
			if hasDefaults(value) {
				c.Line("d.Preset(value)")
			}
		} else {
			c.Line("var value %s", g.Spell(f.Node.Elem))
		}
		needsValue := value.Kind.HasFields() || value.Pointer != nil
		if needsValue {
			c.Line("seen := false")
		}
		c.Line("i, end := d.Open(start)\n" + beginLoop)
		c.Line("case %s:", g.tag(1, key.Kind.WireType()))
		g.readValue(c, 1, key, true, at(emit.Variable("key")))
		c.Line("case %s:", g.tag(2, value.Kind.WireType()))
		g.readValue(c, 2, value, true, at(x))
		if needsValue {
			c.Line("seen = true")
		}
		if value.Generated {
			c.Line("default:\ni = d.Skip(i, tag)\n}\n}")
		} else {
			c.Line("default:\ni = d.Drop(i, tag, %s)\n}\n}", g.Runtime("FirstTwo"))
		}
		if needsValue {
			c.Line("if !seen && i == end {")
			if empty := g.target(c, value, x, "i, end"); value.Kind.HasFields() { // which may lack a required field
				c.Line("i = %s", g.readFields(value.Node, "end", empty))
			}
			c.Line("}")
		}
		c.Line("%s(d, start, m, &key, %s)\nreturn d.Close(i, end)\n}", g.Runtime("Store"), x.Address)
	})
}
