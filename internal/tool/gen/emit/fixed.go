package emit

import (
	"cmp"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// A fixedEmitter writes the functions of fixed binary layouts: for each struct, array and slice, one that
// puts it, one that gets it and, unless its size is always the same, one that measures it.
type fixedEmitter struct {
	*emitter
	b, m, t string // the bytes that are left, the mode and the tally
}

func newFixedEmitter(u *unit) rootWriter {
	g := &fixedEmitter{emitter: &emitter{unit: u, names: map[declaration]string{}}}
	if u.roots = slices.DeleteFunc(u.roots, g.refuses); len(u.roots) > 0 {
		g.b, g.m, g.t = u.local("b"), u.local("m"), u.local("t")
	}
	return g
}

// refuses reports whether a type gets no code, and tells the user why.
// A layout is generated whole or not at all, since each offset depends on all that comes before it.
func (g *fixedEmitter) refuses(r *root) bool {
	top := schema.Part{Node: r.node}
	if flaw := top.Flaw(); flaw != nil {
		g.noteFlaw(r, flaw, "cannot be used with")
		return true
	}
	why := ""
	if flaw := top.Unsettable(); flaw != nil {
		why = describeField(flaw.Field) + " is not exported"
		if g.Only != EncodeOnly {
			g.noteFlaw(r, flaw, "cannot be read from")
		}
	}
	for part := range top.Parts() {
		for f := range part.Members() {
			why = cmp.Or(why, g.whyNotField(f))
		}
		why = cmp.Or(why, g.whyEngine(part.Node), g.whyUnnameable(typeinfo.Go(part.Type)))
	}
	return g.leaves(r, why)
}

func (g *fixedEmitter) root(n *schema.Node) (fields []string) {
	top := schema.Part{Node: n}
	if g.Only != DecodeOnly {
		if _, exact := top.Size(); !exact {
			fields = append(fields, "Size: "+g.sizer(top))
		}
		fields = append(fields, "Put: "+g.mover(putting, top))
	}
	if g.Only != EncodeOnly {
		fields = append(fields, "Get: "+g.mover(getting, top))
	}
	return fields
}

// function is [emitter.once] for a part, whose form counts too.
func (g *fixedEmitter) function(role string, p schema.Part, write func(c *code, name string)) string {
	if p.Prefix != schema.NoPrefix {
		role += "Len" + exported(p.Prefix.String())
	}
	if p.Varint {
		role += "Varint"
	}
	return g.once(role, p.Node, write)
}

func (g *fixedEmitter) prefix(p schema.Part) string {
	if p.Prefix == schema.NoPrefix {
		return g.runtime() + ".NoPrefix"
	}
	return g.runtime() + "." + exported(p.Prefix.String())
}

func varintName(p schema.Part) string {
	if schema.IsSigned(p.Kind) {
		return "Varint"
	}
	return "Uvarint"
}
