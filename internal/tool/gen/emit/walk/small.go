package walk

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// This file writes the small functions of a flat struct: see Small in package call.

// maxSmallFields is about as many as fit a small message.
const maxSmallFields = 11

// smallFunctions returns the fields of a root's registration that name its small functions, if it is flat.
func (w *Walker) smallFunctions(n *schema.Node) []string {
	if !w.isFlat(n) {
		return nil
	}
	var fields []string
	if w.Only.Encodes() {
		fields = append(fields, "AppendSmall: "+w.appendSmall(n))
	}
	if w.Only.Decodes() {
		fields = append(fields, "ReadSmall: "+w.readSmall(n))
	}
	return fields
}

func (w *Walker) isFlat(n *schema.Node) bool {
	if n.Kind != reflect.Struct || n.Rules.IsForeign() || n.Encode != schema.NoMethod || !w.decodesParts(n) ||
		n.Unknown != nil || len(n.Fields) == 0 || len(n.Fields) > maxSmallFields {
		return false
	}
	for index := range n.Fields {
		f := &n.Fields[index]
		if f.BehindPointer() || f.Quoted || f.Tracked() || f.HasIsZero || w.Access(n, f).Unchecked ||
			keySize(f) > shortKey || keyInRun(f, index) == "" || !w.isSmall(f.Node) {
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

// smallMethod returns the name of that primitive, and what a SmallWriter takes.
func smallMethod(m Member) (method, argument string) {
	switch {
	case m.Node.Builtin == schema.Time:
		return "Time", m.Address
	case m.Node.Kind == reflect.Slice:
		return "Strings", m.Value
	}
	return m.Scalar(m.Node)
}

func (w *Walker) appendSmall(n *schema.Node) string {
	return w.Declare("AppendSmall", n, func(c *emit.Code, name string) {
		c.Line("func %s(data []byte, options *%s, pointer %s) ([]byte, bool) {", name, w.Runtime("SmallOptions"), w.Any())
		c.Line("v := pointer.(*%s)", w.Spell(n))
		c.Line("if v == nil%s {\nreturn data, false\n}", w.orTooLong(n))
		c.Line("var e %s", w.Runtime("SmallWriter"))
		c.Line("keys := e.Begin(options, %s)", w.Keys(n))
		c.Line("if len(keys) < %d {\nreturn data, false\n}", w.family.ReadyKeys(n))
		for index, conditions := range w.family.OpenSmall(c, n) {
			method, argument := smallMethod(w.Member(n, index, true))
			c.If(conditions, func() { c.Line("i = e.%s(i, %s, %s)", method, emit.Key(index), argument) })
		}
		c.Line("return e.End(data, i)\n}")
	})
}

// orTooLong returns a further condition for declining, before any work is wasted: that the
// struct's strings do not fit beside its keys. It is only an estimate, since the writer checks too.
func (w *Walker) orTooLong(n *schema.Node) string {
	var lengths []string
	room := call.MaxSmall
	for index, f := range n.Fields {
		if !f.OmitEmpty && !f.OmitZero {
			room -= keySize(&f) + len("0")
		}
		if f.Node.Kind == reflect.String {
			lengths = append(lengths, "len("+w.Member(n, index, true).Value+")")
		}
	}
	if len(lengths) == 0 {
		return ""
	}
	return fmt.Sprintf(" || %s > %d", strings.Join(lengths, "+"), max(room, 0))
}

func (w *Walker) readSmall(n *schema.Node) string {
	return w.Declare("ReadSmall", n, func(c *emit.Code, name string) {
		c.Line("func %s(data []byte, options *%s, pointer %s) bool {", name, w.Runtime("SmallOptions"), w.Any())
		c.Line("var d %s\nv := pointer.(*%s)", w.Runtime("SmallReader"), w.Spell(n))
		c.Line("i, keys := d.Begin(data, options, %s)", w.Keys(n))
		c.Line("if len(keys) < %d {\nreturn false\n}", len(n.Fields))
		for index := range n.Fields {
			m, key := w.Member(n, index, true), emit.Key(index)
			switch method, _ := smallMethod(m); method {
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
