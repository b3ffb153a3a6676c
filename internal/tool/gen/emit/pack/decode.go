package pack

import (
	"reflect"

	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/walk"
)

func (g *emitter) DecodeMembers(c *emit.Code, n *schema.Node) {
	if len(n.Fields) < 2 { // no case has another to fall through to
		c.Line("i, field, left, _ := d.BeginStruct(i, %s)", g.Keys(n))
	} else {
		c.Line("i, field, left, keys := d.BeginStruct(i, %s)", g.Keys(n))
		c.Line("_ = keys[%d] // so that no other index is checked", len(n.Fields)-1)
	}
	c.Line("for field != %s {", g.Runtime("NoField"))
	if len(n.Fields) > 0 || n.KeepsUnknown() {
		c.Line("switch field {")
		g.DecodeCases(c, n, walk.Cases{
			Next: func(f *schema.Field, index int) {
				c.Line("if %s {\nbreak\n}", lacksKey(f, index))
				c.Line("i, field, left = i+keys[%d].Size, %[1]d, left.Next()", index)
			},
			// An array has nil in the place of a field behind a nil pointer, which must not allocate that pointer.
			BehindPointer: func(a emit.Access) {
				c.Line("if d.IsGap(i, left) && !(%s) {\ni++\nbreak\n}", emit.And(a.Reachable()))
			},
		})
		c.Line("}")
	}
	c.Line("if left.None() {\nbreak\n}")
	c.Line("i, field, left = d.Field(i, %s, field, left)\n}", g.Keys(n))
	c.Line("i = d.EndStruct(i)")
}

// maxKeyHead is the most that a format puts before the text of a key that a pattern can match.
const maxKeyHead = 2

// lacksKey returns the condition that a field's key does not come next. It compares as few words as the key needs.
func lacksKey(f *schema.Field, index int) string {
	switch size, key := len(f.Key)+maxKeyHead, emit.Key(index); {
	case size <= 8:
		return "!" + emit.Read("HasShortKey", "left", key)
	case size <= 16:
		return "!" + emit.Read("HasKey", "left", key)
	case size <= keyset.Span:
		return "!" + emit.Read("HasKey", "left", key) + " || !" + emit.Read("HasKeyTail", key)
	default:
		return "!" + emit.Read("HasLongKey", "left", key)
	}
}

func (g *emitter) DecodeMap(n *schema.Node, x emit.Operand) string {
	return g.Helper("DecodeMap", g.UnderlyingAddress(n, x), g.ReusableSlot(n), g.Decoder(n.Key), g.Decoder(n.Elem))
}

func (g *emitter) DecodeElements(n *schema.Node, x emit.Operand) string {
	switch {
	case n.ReadsBytes() && n.Kind == reflect.Array:
		return g.Helper("DecodeByteArray", x.Address, x.Address+"[:]", g.Decoder(n.Elem))
	case n.ReadsBytes() && !emit.IsNamed(n.Elem):
		return emit.Read("Bytes", g.UnderlyingAddress(n, x))
	}
	return ""
}

func (g *emitter) DecodeLeaf(n *schema.Node, x emit.Operand) string {
	switch {
	case n.Decode != schema.NoMethod && n.IsJSONValue():
		return emit.Read("JSON", x.Address)
	case n.Decode == schema.NoMethod && n.Builtin == schema.Special:
		return emit.Read("Special", x.Address)
	}
	return ""
}
