package json

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/walk"
)

func (g *emitter) DecodeMembers(c *emit.Code, n *schema.Node) {
	if len(n.Fields) < 2 { // no case has another to fall through to
		c.Line("i, field, _ := d.BeginObject(i, %s)", g.Keys(n))
	} else {
		c.Line("i, field, keys := d.BeginObject(i, %s)", g.Keys(n))
		c.Line("_ = keys[%d] // so that no other index is checked\nvar ok bool", len(n.Fields)-1)
	}
	c.Line("for field != %s {", g.Runtime("NoField"))
	if len(n.Fields) > 0 || n.KeepsUnknown() {
		c.Line("switch field {")
		g.DecodeCases(c, n, walk.Cases{Next: func(_ *schema.Field, index int) {
			c.Line("if i, ok = d.NextKey(i, %s); !ok {\nbreak\n}\nfield = %d", emit.Key(index), index)
		}})
		if n.Unknown == nil && n.KeepsUnknown() { // a method takes the other members
			c.Line("case %d:\ni = d.Extra(i, v)", len(n.Fields))
		}
		c.Line("}")
	}
	c.Line("i, field = d.Field(i, %s, field)\n}", g.Keys(n))
}

func (g *emitter) DecodeMap(n *schema.Node, x emit.Operand) string {
	switch address, slot := g.UnderlyingAddress(n, x), g.ReusableSlot(n); {
	case n.DecodeKey != schema.StringKey:
		return g.Helper("DecodeMap", address, g.Method(n.KeyDecoder), slot, g.Decoder(n.Elem))
	case n.Rules.MergesEntries && !n.Rules.MergesRepeats: // under which every primitive for maps merges
		return g.Helper("DecodeMergingMap", address, slot, g.Decoder(n.Elem))
	default:
		return g.Helper("DecodeStringMap", address, slot, g.Decoder(n.Elem))
	}
}

func (g *emitter) DecodeElements(n *schema.Node, x emit.Operand) string {
	if n.Kind == reflect.Array && n.Rules.KeepsTail {
		return g.Helper("DecodeArrayOver", x.Address+"[:]", g.Decoder(n.Elem))
	}
	return ""
}

func (g *emitter) DecodeLeaf(n *schema.Node, x emit.Operand) string {
	if n.Decode == schema.NoMethod && walk.IsAny(n) && n.Rules.KeepsHeldTypes && n.Rules.IsForeign() {
		return emit.Call(g.CompatRT("DecodeHeld"), "d", "i", x.Address)
	}
	return ""
}
