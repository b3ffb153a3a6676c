package emit

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/schema"
)

func (g *emitter) encodeJSONStruct(c *code, n *schema.Node, addressable bool) {
	g.beginStruct(c, n, "BeginObject")
	run := newRun()
	for index := range n.Fields {
		f := &n.Fields[index]
		a := g.access(n, f)
		conditions := g.conditions(f, a)
		if len(conditions) == 0 && len(a.pointers) > 0 {
			g.encodeOrNull(c, a.reachable(), f, a, index)
			run.left = 0
			continue
		}
		when(c, conditions, func() {
			if !g.encodeInRun(c, &run, f, a, index, len(conditions) == 0) {
				g.encodeField(c, f, a, index, addressable || f.BehindPointer(), f.OmitEmpty || f.OmitZero)
			}
		})
	}
	g.encodeUnknown(c, n)
	if n.Extra.Encode != schema.NoMethod {
		c.line("%s = %s", g.i, call(g.e+".Extra", g.i, g.v))
	}
	if slices.ContainsFunc(n.Fields, func(f schema.Field) bool { return !f.MayBeAbsent() && !f.OmitEmpty }) {
		c.line("return %s.EndObject(%s)", g.e, g.i)
	} else {
		c.line("return %s.EndSparseObject(%s)", g.e, g.i)
	}
}

// encodePackedStruct decides which fields to write before it writes any, since their number comes first.
func (g *emitter) encodePackedStruct(c *code, n *schema.Node) {
	var tests []string
	accesses, flags := make([]fieldAccess, len(n.Fields)), make([][]string, len(n.Fields))
	for index := range n.Fields {
		f := &n.Fields[index]
		accesses[index] = g.access(n, f)
		if all := g.conditions(f, accesses[index]); len(all) > 0 {
			flags[index] = []string{fmt.Sprintf("%s[%d]", g.present, len(tests))}
			tests = append(tests, strings.Join(all, " && "))
		}
	}
	present, unknown := "nil", "0"
	if len(tests) > 0 {
		c.line("%s := [...]%s{\n%s,\n}", g.present, g.predeclared("bool"), strings.Join(tests, ",\n"))
		present = g.present + "[:]"
	}
	if n.Unknown != nil {
		a := g.access(n, n.Unknown)
		c.line("%s := 0", g.unknown)
		when(c, a.reachable(), func() { c.line("%s = %s", g.unknown, call(g.door()+".CountUnknown", g.e, g.keysOf(n), a.value)) })
		unknown = g.unknown
	}

	if len(tests) == 0 && n.Unknown == nil {
		g.beginStruct(c, n, "BeginStruct")
	} else {
		g.beginStruct(c, n, "BeginSparseStruct", present, unknown)
	}
	run := newRun()
	for index, a := range accesses {
		// In an array every field is present, even a nil pointer or one behind it.
		when(c, flags[index], func() {
			written := append(a.reachable(), g.emptyInArray(&n.Fields[index], a)...)
			if len(written) == 0 {
				if !g.encodeInRun(c, &run, &n.Fields[index], a, index, flags[index] == nil) {
					g.encodeField(c, &n.Fields[index], a, index, true, false)
				}
				return
			}
			run.left = 0
			g.encodeOrNull(c, written, &n.Fields[index], a, index)
		})
	}
	g.encodeUnknown(c, n)
	c.line("return %s.End(%s)", g.e, g.i)
}

// encodeOrNull writes a field under some conditions, and else null in its place.
func (g *emitter) encodeOrNull(c *code, conditions []string, f *schema.Field, a fieldAccess, index int) {
	c.line("if %s {", strings.Join(conditions, " && "))
	g.encodeField(c, f, a, index, true, false)
	c.line("} else {\n%s = %s\n}", g.i, call(g.e+".Null", g.i, g.keyOf(index)))
}

// beginStruct checks the number of keys, which spares the compiler a check for each.
func (g *emitter) beginStruct(c *code, n *schema.Node, method string, more ...string) {
	c.line("%s, %s := %s", g.i, g.keys, call(g.e+"."+method, append([]string{g.i, g.k, g.keysOf(n)}, more...)...))
	if len(n.Fields) == 0 {
		c.line("if %s == nil {", g.keys)
	} else {
		c.line("if %s < %d {", g.length(g.keys), len(n.Fields))
	}
	c.line("return %s\n}", g.i)
}

func (g *emitter) keyOf(index int) string { return fmt.Sprintf("&%s[%d]", g.keys, index) }

func (g *emitter) encodeField(c *code, f *schema.Field, a fieldAccess, index int, addressable, notNil bool) {
	x, assign := encoding{f.Node, a.operand, g.keyOf(index), addressable}, g.i+" = "
	quoted := func(x encoding) { c.line("%s%s", assign, g.write("Quoted", x, x.address)) }
	switch {
	case a.unchecked:
		c.line("%s%s", assign, g.encodeByEngine(x))
	case !f.Quoted || f.Node.Encoder(addressable) != schema.NoMethod:
		g.encodeValue(c, assign, x, notNil)
	case f.Node.Kind == reflect.Pointer:
		g.unlessNil(c, assign, x, notNil, quoted)
	default:
		quoted(x)
	}
}

func (g *emitter) encodeUnknown(c *code, n *schema.Node) {
	if n.Unknown == nil {
		return
	}
	a, m := g.access(n, n.Unknown), n.Unknown.Node
	arguments := []string{g.e, g.i, g.keysOf(n), a.value}
	if g.packed {
		arguments = append(arguments, g.unknown)
	}
	arguments = append(arguments, g.slotOf(m), g.encoder(m.Elem, false))
	when(c, a.reachable(), func() { c.line("%s = %s", g.i, call(g.door()+".EncodeUnknown", arguments...)) })
}

// when puts what write writes under some conditions, if there are any.
func when(c *code, conditions []string, write func()) {
	if len(conditions) == 0 {
		write()
		return
	}
	c.line("if %s {", strings.Join(conditions, " && "))
	write()
	c.line("}")
}
