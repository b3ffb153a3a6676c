package json

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/walk"
)

func (g *emitter) ReadyKeys(n *schema.Node) int { return len(n.Fields) }

func (g *emitter) EncodeStruct(c *emit.Code, n *schema.Node, addressable bool) {
	g.OpenStruct(c, n, "e.Open(e.Key(i, k))", emit.Call("e.BeginObject", "i", "k", g.Keys(n)))
	g.encodeMembers(c, n, addressable)
	c.Line("return %s", endObject(n))
}

func (g *emitter) EncodeElement(c *emit.Code, n *schema.Node, addressable bool) {
	c.Line("i = e.Open(e.Room(i))")
	g.encodeMembers(c, n, addressable)
	c.Line("i = %s", endObject(n))
}

func (g *emitter) encodeMembers(c *emit.Code, n *schema.Node, addressable bool) {
	run := g.NewRun(c)
	for index, f := range n.Fields {
		if f.ReadOnly {
			continue
		}
		m := g.Member(n, index, addressable)
		conditions := g.Conditions(m.Field, m.Access)
		if len(conditions) == 0 && len(m.Pointers) > 0 { // the dialect writes null for what lies behind a nil pointer
			g.EncodeMemberOrNull(c, m, m.Reachable())
			run.End()
			continue
		}
		if m.ChecksOutput() || m.OmitEmptyOutput && m.Unchecked {
			g.encodeUnlessEmpty(c, m, conditions)
			run.End()
			continue
		}
		c.If(conditions, func() { run.Encode(m, len(conditions) == 0, m.OmitEmpty || m.OmitZero) })
	}
	g.EncodeUnknown(c, n)
	if n.Extra.Encode != schema.NoMethod {
		c.Line("i = e.Extra(i, v)")
	}
}

// encodeUnlessEmpty writes a member under some conditions, and takes it back if its value turns out empty.
func (g *emitter) encodeUnlessEmpty(c *emit.Code, m walk.Member, conditions []string) {
	if len(conditions) == 0 {
		c.Line("{")
	} else {
		c.Line("if %s {", emit.And(conditions))
	}
	c.Line("start := e.Hold(i)")
	g.EncodeMember(c, m, m.OmitEmpty)
	c.Line("i = e.DropEmpty(start, i)\n}")
}

// endObject returns the call that closes a struct, which is cheaper if a member has certainly been written.
func endObject(n *schema.Node) string {
	if slices.ContainsFunc(n.Fields, func(f schema.Field) bool { return !f.MayBeAbsent() && !f.OmitEmpty && !f.OmitEmptyOutput }) {
		return "e.EndObject(i)"
	}
	return "e.EndSparseObject(i)"
}

func (g *emitter) EncodeMap(x emit.Value) string {
	n, function := x.Node, "EncodeIntegerMap"
	switch n.EncodeKey {
	case schema.StringKey:
		function = "EncodeStringMap"
	case schema.TextKey:
		function = "EncodeTextMap"
	}
	return emit.Call(g.Runtime(function), "e", "i", x.Key, x.Value, g.Slot(n), g.Encoder(n.Elem, false))
}

func (g *emitter) EncodeBytes(x emit.Value) string {
	if schema.IsPlainBytes(x.Node.Type) && x.Node.Style.Format == "base64" {
		return x.Write("Bytes", x.Value)
	}
	return x.Write("BytesAs", emit.Format(x.Node), x.Address)
}

func (g *emitter) EncodeTarget(*schema.Node, emit.Value) string { return "" }

// EncodeLeaf has only the forms of other libraries.
func (g *emitter) EncodeLeaf(x emit.Value) string {
	switch n := x.Node; {
	case walk.IsAny(n) && n.Rules == compat.GoCodec:
		return g.writeForeign(x, "EncodeUntyped", x.Value)
	case walk.IsAny(n) && n.Rules.IsForeign():
		return g.writeForeign(x, "EncodeHeld", x.Address)
	case walk.IsPlainAny(n) && n.Rules.IsForeign():
		return x.WriteByEngine()
	case n.Builtin == schema.Time && n.Style.Format == "" && n.Rules.ZeroTimeIsNull:
		return g.writeForeign(x, "TimeOrNull", x.Address)
	case g.IsOwnScalar(n) && n.Encoder(x.Addressable) == schema.NoMethod && g.WhyEngine(n) == "":
		return g.encodeNumber(x)
	}
	return ""
}

// writeForeign returns the call of one of the primitives for other libraries' rules.
func (g *emitter) writeForeign(x emit.Value, function string, arguments ...string) string {
	return emit.Call(g.CompatRT(function), append([]string{"e", "i", x.Key}, arguments...)...)
}

// IsOwnScalar reports whether a scalar is a number that its dialect writes in a way of its own, or delegates.
func (g *emitter) IsOwnScalar(n *schema.Node) bool {
	switch {
	case n.Delegated != "":
		return true
	case n.Builtin != schema.Ordinary:
		return false
	case schema.IsFloat(n.Kind):
		return n.Rules.Floats != schema.StandardFloats
	}
	return (schema.IsSigned(n.Kind) || schema.IsUnsigned(n.Kind)) && (n.Style.Quoted || n.Rules.Coerces)
}

var floatWriters = map[schema.FloatForm]string{schema.ShortFloats: "ShortFloat", schema.PointedFloats: "PointedFloat"}

// encodeNumber returns the call that writes such a number.
func (g *emitter) encodeNumber(x emit.Value) string {
	n := x.Node
	if !schema.IsFloat(n.Kind) {
		method, value := x.Scalar(n)
		if n.Style.Quoted {
			return g.writeForeign(x, "Quoted"+method, value)
		}
		return g.writeForeign(x, "Quotable"+method, value)
	}
	method, bits := floatWriters[n.Rules.Floats], "64"
	if n.Style.Quoted {
		method = "QuotedFloat"
	}
	if n.Kind == reflect.Float32 {
		bits = "32"
	}
	return g.writeForeign(x, method, x.As("float64", n), bits)
}
