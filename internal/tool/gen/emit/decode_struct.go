package emit

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
)

func (g *emitter) decodeStruct(c *code, n *schema.Node) {
	tracked := n.Tracked()
	if len(tracked) > 0 {
		c.line("%s := %s\nvar %s [%d]%s", g.start, g.i, g.seen, len(tracked), g.predeclared("bool"))
	}
	g.renewEmbedded(c, n)
	g.decodeMembers(c, n)
	if g.packed {
		c.line("%s = %s", g.i, g.read("EndStruct"))
	}
	g.finishTracked(c, n)
	c.line("return %s", g.i)
}

// decodeMembers expects the keys in the order of the fields. While they come so,
// each case falls through to the next; only a key that does not is looked up.
func (g *emitter) decodeMembers(c *code, n *schema.Node) {
	begin, state, keys := "BeginObject", g.field, g.keys
	if g.packed {
		begin, state = "BeginStruct", g.field+", "+g.left
	}
	if len(n.Fields) < 2 {
		keys = "_"
	}
	c.line("%s, %s, %s := %s", g.i, state, keys, g.read(begin, g.keysOf(n)))
	if keys != "_" {
		c.line("_ = %s[%d] // so that no other index is checked", keys, len(n.Fields)-1)
	}
	if keys != "_" && !g.packed {
		c.line("var %s %s", g.ok, g.predeclared("bool"))
	}
	c.line("for %s != %s.NoField {", g.field, g.runtime())
	if len(n.Fields) > 0 || n.KeepsUnknown() {
		c.line("switch %s {", g.field)
		g.decodeCases(c, n)
		if n.Unknown == nil && n.KeepsUnknown() && !g.packed {
			c.line("case %d:\n%s = %s", len(n.Fields), g.i, g.read("Extra", g.v))
		}
		c.line("}")
	}
	if g.packed {
		c.line("if %s.None() {\nbreak\n}", g.left)
	}
	c.line("%s, %s = %s\n}", g.i, state, g.read("Field", g.keysOf(n), state))
}

// longestKeyHead is what a packed format puts before the text of a key that a pattern can match.
const longestKeyHead = 2

// fallThrough goes on to a field's case if its key comes next.
func (g *emitter) fallThrough(c *code, f *schema.Field, index int) {
	if !g.packed {
		c.line("if %s, %s = %s; !%[2]s {\nbreak\n}", g.i, g.ok, g.read("NextKey", g.keyOf(index)))
		c.line("%s = %d\nfallthrough", g.field, index)
		return
	}
	var tests string
	switch size, key := len(f.Key)+longestKeyHead, g.keyOf(index); {
	case size <= 8:
		tests = "!" + g.read("HasShortKey", g.left, key)
	case size <= 16:
		tests = "!" + g.read("HasKey", g.left, key)
	default:
		tests = "!" + g.read("HasKey", g.left, key) + " || !" + g.read("HasKeyTail", key)
	}
	c.line("if %s {\nbreak\n}", tests)
	c.line("%s, %s, %s = %[1]s+%[4]s[%[5]d].Size, %[5]d, %[3]s.Next()\nfallthrough", g.i, g.field, g.left, g.keys, index)
}

func (g *emitter) decodeCases(c *code, n *schema.Node) {
	tracked := n.Tracked()
	for index, f := range slices.Collect(n.Members()) {
		c.line("case %d:", index)
		if at := slices.Index(tracked, f); at >= 0 {
			c.line("%s[%d] = %s", g.seen, at, g.boolean(true))
		}
		g.decodeField(c, f, g.access(n, f), f == n.Unknown)
		if index+1 < len(n.Fields) {
			g.fallThrough(c, &n.Fields[index+1], index+1)
		}
	}
}

func (g *emitter) decodeField(c *code, f *schema.Field, a fieldAccess, unknown bool) {
	if f.Node.Rules.NullBehindNil && len(a.pointers) > 0 && !unknown {
		c.line("if %s && !(%s) {\n%s = %s\nbreak\n}", g.read("IsNull"), strings.Join(a.reachable(), " && "), g.i, g.read("Mismatch"))
	} else if g.packed && len(a.pointers) > 0 && !unknown {
		c.line("if %s && !(%s) {\n%s++\nbreak\n}", g.read("IsGap", g.left), strings.Join(a.reachable(), " && "), g.i)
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
	case f.Quoted && n.Builtin == schema.Opt:
		c.line("%s = %s", g.i, g.read("QuotedOpt", a.address))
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
