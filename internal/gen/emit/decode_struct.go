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
	g.renewEmbedded(c, n)
	if g.packed {
		g.decodePackedMembers(c, n)
	} else if len(n.Fields) == 0 && !n.KeepsUnknown() { // so the first call goes to the end
		c.line("%s, _ = %s\nreturn %[1]s", g.i, g.read("Field", g.keysOf(n), g.door()+".NoField"))
	} else {
		c.line("for %s := %s.NoField; ; {", g.field, g.door())
		c.line("switch %s, %s = %s; %[2]s {", g.i, g.field, g.read("Field", g.keysOf(n), g.field))
		g.decodeCases(c, n)
		if n.Unknown == nil && n.KeepsUnknown() {
			c.line("case %d:\n%s = %s", len(n.Fields), g.i, g.read("Extra", g.v))
		}
		c.line("default:")
		g.finishTracked(c, n)
		c.line("return %s\n}\n}", g.i)
	}
}

// decodePackedMembers expects the keys in the order of the fields, and calls Field only for one that is not.
func (g *emitter) decodePackedMembers(c *code, n *schema.Node) {
	expected := fmt.Sprintf("%s[%s+1]", g.keys, g.field)
	tests := []string{g.state + " > 0", g.read("HasKey", g.k)}
	if slices.ContainsFunc(n.Fields, func(f schema.Field) bool { return len(f.Key)+longestKeyHead > 16 }) {
		tests = append(tests, g.read("HasKeyTail", g.k))
	}
	c.line("%s, %s, %s := %s", g.i, g.state, g.keys, g.read("BeginStruct", g.keysOf(n)))
	c.line("for %s := %s.NoField; %s != 0; {", g.field, g.door(), g.state)
	c.line("if %s := &%s; %s {", g.k, expected, strings.Join(tests, " && "))
	c.line("%s, %s, %s = %[1]s+%[4]s.Size, %[2]s+1, %[3]s-1\n} else {", g.i, g.field, g.state, g.k)
	c.line("%s, %s, %s = %s\n}", g.i, g.field, g.state, g.read("Field", g.keysOf(n), g.field, g.state))
	if len(n.Fields) > 0 || n.Unknown != nil {
		c.line("switch %s {", g.field)
		g.decodeCases(c, n)
		c.line("}")
	}
	c.line("}")
	if len(n.Tracked()) == 0 {
		c.line("return %s", g.read("EndStruct"))
		return
	}
	c.line("%s = %s", g.i, g.read("EndStruct"))
	g.finishTracked(c, n)
	c.line("return %s", g.i)
}

// longestKeyHead is what a packed format puts before the text of a key that a pattern can match.
const longestKeyHead = 2

func (g *emitter) decodeCases(c *code, n *schema.Node) {
	tracked := n.Tracked()
	for index, f := range slices.Collect(n.Members()) {
		c.line("case %d:", index)
		if at := slices.Index(tracked, f); at >= 0 {
			c.line("%s[%d] = %s", g.seen, at, g.boolean(true))
		}
		g.decodeField(c, f, g.access(n, f), f == n.Unknown)
	}
}

func (g *emitter) decodeField(c *code, f *schema.Field, a fieldAccess, unknown bool) {
	if f.Node.Rules().NullBehindNil && len(a.pointers) > 0 && !unknown {
		c.line("if %s && !(%s) {\n%s = %s\nbreak\n}", g.read("IsNull"), strings.Join(a.reachable(), " && "), g.i, g.read("Mismatch"))
	} else if g.packed && len(a.pointers) > 0 && !unknown {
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
	case hasNullRule(n) && !g.decodesParts(n) && !g.mayBeTakenOver(n): // or else its own function does that
		g.onNull(c, g.i+" = ", n, a.operand)
		c.line("} else {\n%s = %s\n}", g.i, g.decodeCall(n, a.operand))
	default:
		c.line("%s = %s", g.i, g.decodeCall(n, a.operand))
	}
}

// finishTracked reports the required fields that were absent, and gives the others their defaults.
func (g *emitter) finishTracked(c *code, n *schema.Node) {
	tracked := n.Tracked()
	if len(tracked) == 0 {
		return
	}
	c.line("if %s {", call(g.d+".WasStruct", g.start))
	defer c.line("}")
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
