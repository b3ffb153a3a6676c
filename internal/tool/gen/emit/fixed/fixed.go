// Package fixed writes the generated code for fixed binary layouts, which calls package rt/fixed. Each struct, array
// and slice has a function that puts it, one that gets it and, unless its size is always the same, one that measures it.
package fixed

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// Backend describes the emitter.
var Backend = &emit.Backend{
	Family: "fixed",
	Locals: []string{"b", "m", "t", "v", "i", "ok"}, // b has the bytes that are left, m the mode and t the tally
	New:    func(u *emit.Unit) emit.Emitter { return emitter{u} },
}

type emitter struct{ *emit.Unit }

// Select takes a layout whole or not at all, since each offset depends on all that comes before it.
func (g emitter) Select(r emit.Root) (emit.Root, bool) {
	top := schema.Part{Node: r.Node}
	if flaw := top.Flaw(); flaw != nil {
		g.WarnOfFlaw(r, flaw, "cannot be used with")
		return r, false
	}
	why := ""
	if flaw := top.Unsettable(); flaw != nil {
		why = emit.Describe(flaw.Field) + " is not exported"
		if g.Only.Decodes() {
			g.WarnOfFlaw(r, flaw, "cannot be read from")
		}
	}
	for part := range top.Parts() {
		for f := range part.Members() {
			why = cmp.Or(why, g.WhyUnstable(f))
		}
		why = cmp.Or(why, g.WhyEngine(part.Node), g.WhyUnnameable(part.Node))
	}
	return r, g.Unless(r, why)
}

func (g emitter) Functions(n *schema.Node) []string {
	var fields []string
	top := schema.Part{Node: n}
	if g.Only.Encodes() {
		if _, exact := top.Size(); !exact {
			fields = append(fields, "Size: "+g.sizer(top))
		}
		fields = append(fields, "Put: "+g.mover(put, top))
	}
	if g.Only.Decodes() {
		fields = append(fields, "Get: "+g.mover(get, top))
	}
	return fields
}

// function is [emit.Unit.Declare] for a part, whose form counts too.
func (g emitter) function(role string, p schema.Part, write func(c *emit.Code, name string)) string {
	if p.Prefix != schema.NoPrefix {
		role += "Len" + emit.Title(p.Prefix.String())
	}
	if p.Varint {
		role += "Varint"
	}
	return g.Declare(role, p.Node, write)
}

// prefix spells the form of a part's length.
func (g emitter) prefix(p schema.Part) string {
	if p.Prefix == schema.NoPrefix {
		return g.Runtime("NoPrefix")
	}
	return g.Runtime(emit.Title(p.Prefix.String()))
}

func varintName(p schema.Part) string {
	if schema.IsSigned(p.Kind) {
		return "Varint"
	}
	return "Uvarint"
}

// sizer returns the function that measures a part whose size varies.
func (g emitter) sizer(p schema.Part) string {
	return g.function("Size", p, func(c *emit.Code, name string) {
		c.Line("func %s(t %s, v *%s) %[2]s {", name, g.Runtime("Tally"), g.Spell(p.Node))
		switch {
		case p.Kind == reflect.Struct:
			g.sizeFields(c, p)
		case p.Kind == reflect.Array:
			g.sizeElements(c, p)
			c.Line("return t")
		case isFlat(p):
			c.Line("return %s", g.size(p, emit.Self))
		default:
			c.Line("t, ok := t.Enter(%s, len(*v))\nif !ok {\nreturn t\n}", g.prefix(p))
			g.sizeElements(c, p)
			c.Line("return t.Leave()")
		}
		c.Line("}")
	})
}

// isFlat reports whether p is a slice whose elements all have one size.
func isFlat(p schema.Part) bool {
	if p.Kind != reflect.Slice {
		return false
	}
	_, exact := p.Element().Size()
	return exact
}

func (g emitter) sizeFields(c *emit.Code, p schema.Part) {
	constant := p.Padding()
	for f := range p.Members() {
		constant += f.Fixed().Padding
		if size, exact := f.Part().Size(); exact {
			constant += size
		} else {
			c.Line("t = %s", g.size(f.Part(), emit.Variable("v."+f.Key)))
		}
	}
	if constant == 0 {
		c.Line("return t")
	} else {
		c.Line("return t.Add(%d)", constant)
	}
}

func (g emitter) sizeElements(c *emit.Code, p schema.Part) {
	c.Line("for i := range *v {\nt = %s\n}", g.size(p.Element(), emit.Self.Index("i")))
}

// size returns the tally with x added, whose size varies.
func (g emitter) size(p schema.Part, x emit.Operand) string {
	switch {
	case p.Kind == reflect.String:
		return emit.Call(g.Runtime("TallyString"), "t", g.prefix(p), x.Value)
	case isFlat(p):
		each, _ := p.Element().Size()
		return fmt.Sprintf("t.Flat(%s, len(%s), %d)", g.prefix(p), x.Value, each)
	case schema.IsScalar(p.Kind):
		return emit.Call(g.Runtime("Tally"+varintName(p)), "t", x.Value)
	}
	return emit.Call(g.sizer(p), "t", x.Address)
}
