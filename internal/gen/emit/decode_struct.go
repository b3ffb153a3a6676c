package emit

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/schema"
)

func (g *emitter) decodeStruct(c *code, n *schema.Node) {
	tracked := n.Tracked()
	if len(tracked) > 0 {
		c.line("%s := %s\nvar %s [%d]%s", g.start, g.i, g.seen, len(tracked), g.predeclared("bool"))
	}
	state, initial := g.field, g.door()+".NoField"
	if g.packed {
		state, initial = state+", "+g.state, initial+", 0"
	}
	if len(n.Fields) == 0 && n.Unknown == nil { // so the first call goes to the end
		c.line("%s%s = %s\nreturn %[1]s", g.i, strings.Repeat(", _", strings.Count(state, ",")+1), g.read("Field", g.keysOf(n), initial))
		return
	}
	c.line("for %s := %s; ; {", state, initial)
	c.line("switch %s, %s = %s; %s {", g.i, state, g.read("Field", g.keysOf(n), state), g.field)
	for index, f := range slices.Collect(n.Members()) {
		c.line("case %d:", index)
		if at := slices.Index(tracked, f); at >= 0 {
			c.line("%s[%d] = %s", g.seen, at, g.boolean(true))
		}
		g.decodeField(c, f, g.access(n, f), f == n.Unknown)
	}
	c.line("default:")
	if len(tracked) > 0 {
		when(c, []string{call(g.d+".WasStruct", g.start)}, func() { g.finishTracked(c, n, tracked) })
	}
	c.line("return %s\n}\n}", g.i)
}

func (g *emitter) decodeField(c *code, f *schema.Field, a fieldAccess, unknown bool) {
	if g.packed && len(a.pointers) > 0 && !unknown {
		c.line("if %s && !(%s) {\n%s++\nbreak\n}", g.read("IsGap", g.state), strings.Join(a.reachable(), " && "), g.i)
	}
	for _, p := range a.pointers {
		if p.settable {
			c.line("%s = %s", g.i, g.helper("Embed", "&"+p.selector))
		} else {
			c.line("if %s == nil {\n%s = %s\nbreak\n}", p.selector, g.i, g.read("Unsettable", p.selector))
		}
	}
	switch n := f.Node; {
	case a.unchecked:
		c.line("%s = %s", g.i, g.read("Reflect", a.address))
	case unknown:
		c.line("%s = %s", g.i, g.helper("DecodeUnknown", g.underlyingAddress(n, a.operand), g.decoder(n.Elem)))
	case f.Quoted:
		c.line("%s = %s", g.i, g.read("Quoted", g.method(n.Target().Decode), a.address))
	case n.Sealed && n.Kind == reflect.Pointer:
		c.line("switch {\ncase %s != nil:\n%s = %s", a.value, g.i, g.decodeCall(n.Elem, pointee(a.value)))
		c.line("case %s:\n%s = %s", g.read("IsNull"), g.i, g.read("Mismatch"))
		c.line("default:\n%s = %s\n}", g.i, g.read("Unsettable", a.value))
	default:
		c.line("%s = %s", g.i, g.decodeCall(n, a.operand))
	}
}

// finishTracked reports the required fields that were absent, and gives the others their defaults.
func (g *emitter) finishTracked(c *code, n *schema.Node, tracked []*schema.Field) {
	arguments := []string{g.start, g.seen + "[:]"}
	for _, f := range tracked {
		if f.Required {
			arguments = append(arguments, strconv.Quote(f.Key))
		}
	}
	if tracked[0].Required {
		c.line("%s", call(g.d+".Require", arguments...))
	}
	for at, f := range tracked {
		if f.Default == nil {
			continue
		}
		a, function := g.access(n, f), ".Default"
		if f.Node.Kind == reflect.Pointer {
			function = ".DefaultPointer"
		}
		absent := fmt.Sprintf("!%s[%d]", g.seen, at)
		when(c, append([]string{absent}, a.reachable()...), func() { c.line("%s", call(g.rt()+function, a.address, g.literal(f.Default))) })
	}
}

func (g *emitter) literal(value any) string {
	switch value := value.(type) {
	case bool:
		return g.boolean(value)
	case string:
		return strconv.Quote(value)
	}
	return fmt.Sprint(value)
}
