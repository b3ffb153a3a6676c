package emit

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
)

// encodeStruct writes the body of a struct's function.
func (g *emitter) encodeStruct(c *code, n *schema.Node, addressable bool) {
	begin := call(g.e+".BeginObject", g.i, g.k, g.keysOf(n))
	var census census
	if g.packed {
		census = g.takeCensus(c, n)
		begin = call(g.e+".BeginStruct", g.i, g.k, g.keysOf(n), census.present, census.unknown)
	}
	if n.Unknown != nil || len(n.Fields) == 0 {
		c.line("%s, %s := %s", g.i, g.keys, begin)
	} else {
		c.line("%s := %s", g.keys, call(g.e+".Ready", g.i, g.k, g.keysOf(n)))
		c.line("if %s >= %d {", g.length(g.keys), g.keysOfUsual(n))
		c.line("%s = %s\n} else {", g.i, g.open(n, census, call(g.e+".Key", g.i, g.k)))
		c.line("%s, %s = %s\n}", g.i, g.keys, begin)
	}
	// The number of keys is checked once, which spares the compiler a check for each.
	if len(n.Fields) == 0 {
		c.line("if %s == nil {", g.keys)
	} else {
		c.line("if %s < %d {", g.length(g.keys), len(n.Fields))
	}
	c.line("return %s\n}", g.i)
	c.line("return %s", g.encodeMembers(c, n, census, addressable))
}

// maxInLoop is the most fields that a struct may have to be written without a call for each element of an array.
const maxInLoop = 4

// encodeStructsInLoop writes the elements of an array at once, if those are
// small structs that need nothing unusual. The general loop must follow.
func (g *emitter) encodeStructsInLoop(c *code, element encoding, elements, end string) {
	n := element.node
	if n.Kind != reflect.Struct || !g.encodesParts(element) || n.Rules.IsForeign() || n.Unknown != nil || len(n.Fields) == 0 || len(n.Fields) > maxInLoop {
		return
	}
	usual := fmt.Sprintf("%s >= %d", g.length(g.keys), g.keysOfUsual(n))
	if n.Extensible {
		usual += " && !" + g.e + ".HasExtensions()"
	}
	c.line("if %s := %s; %s {", g.keys, call(g.e+".Usual", g.keysOf(n)), usual)
	c.line("for %s := range %s {\n%s := %s", g.n, elements, g.v, element.address)
	var census census
	if g.packed {
		census = g.takeCensus(c, n)
	}
	c.line("%s = %s", g.i, g.open(n, census, call(g.e+".Room", g.i)))
	c.line("%s = %s", g.i, g.encodeMembers(c, n, census, element.addressable))
	c.line("}\nreturn %s\n}", end)
}

// keysOfUsual is the length of what Ready returns for a struct.
func (g *emitter) keysOfUsual(n *schema.Node) int {
	if g.packed {
		return len(n.Fields) + 1
	}
	return len(n.Fields)
}

// open returns the call that opens a struct at a position, after Ready.
func (g *emitter) open(n *schema.Node, census census, at string) string {
	switch {
	case !g.packed:
		return call(g.e+".Open", at)
	case census.present != "nil":
		return call(g.e+".OpenSparse", at, g.count)
	}
	return call(g.e+".Open", at, g.keyOf(len(n.Fields)))
}

// encodeMembers writes what an open struct holds, and returns the call that closes it.
func (g *emitter) encodeMembers(c *code, n *schema.Node, census census, addressable bool) string {
	if g.packed {
		return g.encodePackedMembers(c, n, census)
	}
	return g.encodeJSONMembers(c, n, addressable)
}

func (g *emitter) encodeJSONMembers(c *code, n *schema.Node, addressable bool) string {
	run := newRun()
	for index := range n.Fields {
		f := &n.Fields[index]
		if f.ReadOnly {
			continue
		}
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
		return call(g.e+".EndObject", g.i)
	}
	return call(g.e+".EndSparseObject", g.i)
}

// A census is the expressions that say which members a packed struct has.
type census struct {
	flags            [][]string // by field; none if it is always there
	present, unknown string     // for BeginStruct
}

// takeCensus decides which fields to write before any is written, since their number comes first.
func (g *emitter) takeCensus(c *code, n *schema.Node) census {
	s := census{make([][]string, len(n.Fields)), "nil", "0"}
	var tests [][]string
	for index := range n.Fields {
		f := &n.Fields[index]
		if all := g.conditions(f, g.access(n, f)); len(all) > 0 {
			s.flags[index] = []string{fmt.Sprintf("%s[%d]", g.present, len(tests))}
			tests = append(tests, all)
		}
	}
	if len(tests) > 0 {
		s.present = g.present + "[:]"
		c.line("var %s [%d]%s", g.present, len(tests), g.predeclared("bool"))
		if n.Unknown == nil {
			c.line("%s := %d", g.count, len(n.Fields)-len(tests))
		}
	}
	for at, all := range tests {
		when(c, all, func() {
			if n.Unknown == nil {
				c.line("%s[%d], %s = %s, %[3]s+1", g.present, at, g.count, g.boolean(true))
			} else {
				c.line("%s[%d] = %s", g.present, at, g.boolean(true))
			}
		})
	}
	if n.Unknown != nil {
		a := g.access(n, n.Unknown)
		c.line("%s := 0", g.unknown)
		when(c, a.reachable(), func() { c.line("%s = %s", g.unknown, g.length(a.value)) })
		s.unknown = g.unknown
	}
	return s
}

func (g *emitter) encodePackedMembers(c *code, n *schema.Node, census census) string {
	run := newRun()
	for index, flags := range census.flags {
		a := g.access(n, &n.Fields[index])
		// In an array every field is present, even a nil pointer or one behind it.
		when(c, flags, func() {
			written := append(a.reachable(), g.emptyInArray(&n.Fields[index], a)...)
			if len(written) == 0 {
				if !g.encodeInRun(c, &run, &n.Fields[index], a, index, flags == nil) {
					g.encodeField(c, &n.Fields[index], a, index, true, false)
				}
				return
			}
			run.left = 0
			g.encodeOrNull(c, written, &n.Fields[index], a, index)
		})
	}
	g.encodeUnknown(c, n)
	return call(g.e+".End", g.i)
}

// encodeOrNull writes a field under some conditions, and else null in its place.
func (g *emitter) encodeOrNull(c *code, conditions []string, f *schema.Field, a fieldAccess, index int) {
	c.line("if %s {", strings.Join(conditions, " && "))
	g.encodeField(c, f, a, index, true, false)
	c.line("} else {\n%s = %s\n}", g.i, call(g.e+".Null", g.i, g.keyOf(index)))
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
	when(c, a.reachable(), func() { c.line("%s = %s", g.i, call(g.runtime()+".EncodeUnknown", arguments...)) })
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
