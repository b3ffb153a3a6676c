package walk

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// This file says which structs are flat, and writes the small function that reads one: see Small in package call.

// maxSmallFields is about as many as fit a small message.
const maxSmallFields = 11

// IsFlat reports whether a root gets small functions.
func (w *Walker) IsFlat(n *schema.Node) bool {
	if n.Kind != reflect.Struct || n.Rules.IsForeign() || n.Encode != schema.NoMethod || !w.decodesParts(n) ||
		n.Unknown != nil || len(n.Fields) == 0 || len(n.Fields) > maxSmallFields {
		return false
	}
	for index := range n.Fields {
		f := &n.Fields[index]
		if f.BehindPointer() || f.Quoted || f.Tracked() || f.HasIsZero || w.Access(n, f).Unchecked ||
			KeySize(f) > shortKey || keyInRun(f, index) == "" || !w.isSmall(f.Node) {
			return false
		}
	}
	return true
}

// isSmall reports whether the small functions have a primitive for a node.
func (w *Walker) isSmall(n *schema.Node) bool {
	switch {
	case n.Style != schema.Style{} || n.Sealed:
		return false
	case n.Builtin == schema.Time:
		return true
	case n.Builtin != schema.Ordinary || n.Encode != schema.NoMethod || n.Decode != schema.NoMethod || w.WhyEngine(n) != "":
		return false
	case n.Kind == reflect.Slice:
		return emit.IsBasic(n.Elem, "string") && w.isSmall(n.Elem)
	}
	return schema.IsScalar(n.Kind) && n.Kind != reflect.Float32
}

// SmallMethod returns the name of that primitive, and what a SmallWriter takes.
func SmallMethod(m Member) (method, argument string) {
	switch {
	case m.Node.Builtin == schema.Time:
		return "Time", m.Address
	case m.Node.Kind == reflect.Slice:
		return "Strings", m.Value
	}
	return m.Scalar(m.Node)
}

func (w *Walker) readSmall(n *schema.Node) string {
	return w.Declare("ReadSmall", n, func(c *emit.Code, name string) {
		c.Line("func %s(data []byte, options *%s, pointer %s) bool {", name, w.Runtime("SmallOptions"), w.Any())
		c.Line("var d %s\nv := pointer.(*%s)", w.Runtime("SmallReader"), w.Spell(n))
		c.Line("i, keys := d.Begin(data, options, %s)", w.Keys(n))
		c.Line("if len(keys) < %d {\nreturn false\n}", len(n.Fields))
		for index := range n.Fields {
			m, key := w.Member(n, index, true), emit.Key(index)
			switch method, _ := SmallMethod(m); method {
			case "Int", "Uint":
				c.Line("i = %s(&d, i, %s, %s)", w.Runtime("ReadSmallInteger"), key, m.Address)
			case "Time":
				c.Line("i = d.Time(i, %s, %s)", key, m.Address)
			default:
				c.Line("i = %s", emit.Read(method, key, w.UnderlyingAddress(m.Node, m.Operand)))
			}
		}
		c.Line("return d.End(i)\n}")
	})
}
