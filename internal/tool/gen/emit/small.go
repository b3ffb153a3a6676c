package emit

import (
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
)

// This file writes the small functions of a flat struct: see Small in package call.

// maxSmallFields is about as many as fit a small message.
const maxSmallFields = 11

// small returns the fields of a root's registration that name its small functions, if it is flat.
func (g *emitter) small(n *schema.Node) (fields []string) {
	if !g.isFlat(n) {
		return nil
	}
	if g.Only != DecodeOnly {
		fields = append(fields, "AppendSmall: "+g.once("AppendSmall", n, func(c *code, name string) { g.appendSmall(c, name, n) }))
	}
	if g.Only != EncodeOnly {
		fields = append(fields, "ReadSmall: "+g.once("ReadSmall", n, func(c *code, name string) { g.readSmall(c, name, n) }))
	}
	return fields
}

func (g *emitter) isFlat(n *schema.Node) bool {
	if n.Kind != reflect.Struct || n.Rules.IsForeign() || n.Encode != schema.NoMethod || !g.decodesParts(n) ||
		n.Unknown != nil || len(n.Fields) == 0 || len(n.Fields) > maxSmallFields {
		return false
	}
	for index := range n.Fields {
		f := &n.Fields[index]
		if f.BehindPointer() || f.Quoted || f.Tracked() || f.HasIsZero || g.access(n, f).unchecked ||
			keySize(f) > shortKey || g.keyInRun(f, index) == "" || g.smallMethod(f.Node) == "" {
			return false
		}
	}
	return true
}

// smallMethod returns the method of a SmallWriter that writes a node, or "".
func (g *emitter) smallMethod(n *schema.Node) string {
	switch kind := n.Kind; {
	case n.Style != schema.Style{} || n.Sealed:
	case n.Builtin == schema.Time:
		return "Time"
	case n.Builtin != schema.Ordinary || n.Encode != schema.NoMethod || n.Decode != schema.NoMethod || g.whyEngine(n) != "":
	case schema.IsSigned(kind):
		return "Int"
	case schema.IsUnsigned(kind):
		return "Uint"
	case kind == reflect.Bool || kind == reflect.Float64 || kind == reflect.String:
		return exported(kind.String())
	case kind == reflect.Slice && n.Elem.Type.PkgPath() == "" && g.smallMethod(n.Elem) == "String":
		return "Strings"
	}
	return ""
}

func (g *emitter) smallParameters() string {
	return "(" + strings.Join([]string{
		g.data + " []" + g.predeclared("byte"), g.options + " *" + g.runtime() + ".SmallOptions", g.pointer + " " + g.predeclared("any"),
	}, ", ") + ")"
}

func (g *emitter) appendSmall(c *code, name string, n *schema.Node) {
	c.line("func %s%s ([]%s, %s) {", name, g.smallParameters(), g.predeclared("byte"), g.predeclared("bool"))
	c.line("var %s %s.SmallWriter", g.e, g.runtime())
	c.line("%s, %s := %s.(*%s), %s", g.v, g.keys, g.pointer, g.spell(n), call(g.e+".Begin", g.options, g.keysOf(n)))
	c.line("if %s == nil || %s < %d {\nreturn %s, %s\n}", g.v, g.length(g.keys), g.keysOfUsual(n), g.data, g.boolean(false))
	open, census := call(g.e+".Open"), census{}
	if g.packed {
		if census, open = g.takeCensus(c, n), call(g.e+".Open", g.keyOf(len(n.Fields))); census.present != "nil" {
			open = call(g.e+".OpenSparse", g.count)
		}
	}
	c.line("%s := %s", g.i, open)
	for index := range n.Fields {
		f := &n.Fields[index]
		a, method := g.access(n, f), g.smallMethod(f.Node)
		value := a.value
		switch method {
		case "Time":
			value = a.address
		case "Int", "Uint":
			value = g.valueAs(strings.ToLower(method)+"64", f.Node, a.operand)
		case "Bool", "Float64", "String":
			value = g.valueAs(strings.ToLower(method), f.Node, a.operand)
		}
		conditions := g.conditions(f, a)
		if g.packed {
			conditions = census.flags[index]
		}
		when(c, conditions, func() { c.line("%s = %s", g.i, call(g.e+"."+method, g.i, g.keyOf(index), value)) })
	}
	c.line("return %s\n}", call(g.e+".End", g.data, g.i))
}

func (g *emitter) readSmall(c *code, name string, n *schema.Node) {
	c.line("func %s%s %s {", name, g.smallParameters(), g.predeclared("bool"))
	c.line("var %s %s.SmallReader\n%s := %s.(*%s)", g.d, g.runtime(), g.v, g.pointer, g.spell(n))
	c.line("%s, %s := %s", g.i, g.keys, call(g.d+".Begin", g.data, g.options, g.keysOf(n)))
	c.line("if %s < %d {\nreturn %s\n}", g.length(g.keys), len(n.Fields), g.boolean(false))
	for index := range n.Fields {
		f := &n.Fields[index]
		switch a, key, method := g.access(n, f), g.keyOf(index), g.smallMethod(f.Node); method {
		case "Int", "Uint":
			c.line("%s = %s", g.i, call(g.runtime()+".ReadSmallInteger", "&"+g.d, g.i, key, a.address))
		case "Time":
			c.line("%s = %s", g.i, g.read(method, key, a.address))
		default:
			c.line("%s = %s", g.i, g.read(method, key, g.underlyingAddress(f.Node, a.operand)))
		}
	}
	c.line("return %s\n}", g.read("End"))
}
