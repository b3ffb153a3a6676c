package json

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/walk"
)

// Shortcut gives a flat struct its small function for writing.
func (g *emitter) Shortcut(n *schema.Node) string {
	if !g.IsFlat(n) {
		return ""
	}
	return "AppendSmall: " + g.appendSmall(n)
}

func (g *emitter) appendSmall(n *schema.Node) string {
	return g.Declare("AppendSmall", n, func(c *emit.Code, name string) {
		c.Line("func %s(data []byte, options *%s, pointer %s) ([]byte, bool) {", name, g.Runtime("SmallOptions"), g.Any())
		c.Line("v := pointer.(*%s)", g.Spell(n))
		c.Line("if v == nil%s {\nreturn data, false\n}", g.orTooLong(n))
		c.Line("var e %s", g.Runtime("SmallWriter"))
		c.Line("keys := e.Begin(options, %s)", g.Keys(n))
		c.Line("if len(keys) < %d {\nreturn data, false\n}", g.ReadyKeys(n))
		c.Line("i := e.Open()")
		for index := range n.Fields {
			m := g.Member(n, index, true)
			method, argument := walk.SmallMethod(m)
			c.If(g.Conditions(m.Field, m.Access), func() { c.Line("i = e.%s(i, %s, %s)", method, emit.Key(index), argument) })
		}
		c.Line("return e.End(data, i)\n}")
	})
}

// orTooLong returns a further condition for declining, before any work is wasted: that the
// struct's strings do not fit beside its keys. It is only an estimate, since the writer checks too.
func (g *emitter) orTooLong(n *schema.Node) string {
	var lengths []string
	room := wire.MaxSmall
	for index, f := range n.Fields {
		if !f.OmitEmpty && !f.OmitZero {
			room -= walk.KeySize(&f) + len("0")
		}
		if f.Node.Kind == reflect.String {
			lengths = append(lengths, "len("+g.Member(n, index, true).Value+")")
		}
	}
	if len(lengths) == 0 {
		return ""
	}
	return fmt.Sprintf(" || %s > %d", strings.Join(lengths, "+"), max(room, 0))
}
