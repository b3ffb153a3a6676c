package emit

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/gen/typeinfo"
	"github.com/kiln/kiln/internal/schema"
)

// A csvEmitter writes one function for each row and direction, with a statement for each cell.
type csvEmitter struct {
	*emitter
	r, w, p string // the row, the writer and a target
}

func newCSVEmitter(u *unit) rootWriter {
	g := &csvEmitter{emitter: &emitter{unit: u, names: map[declaration]string{}}}
	for _, r := range u.roots { // a slice needs only the code of its rows
		if row, many := r.node.Row(); many && row.Kind == reflect.Struct {
			r.node, r.Type = row, typeinfo.Go(row.Type)
		}
	}
	if u.roots = slices.DeleteFunc(u.roots, g.refuses); len(u.roots) > 0 {
		g.r, g.w, g.p = u.local("r"), u.local("w"), u.local("p")
	}
	return g
}

// refuses reports whether a type gets no code, and tells the user why.
func (g *csvEmitter) refuses(r *root) bool {
	for _, reading := range []bool{false, true} {
		if flaw := r.node.RowFlaw(reading); flaw != nil && g.generates(reading) {
			g.noteFlaw(r, flaw, "cannot be used with")
			return true
		}
	}
	why := ""
	for i := range r.node.Fields {
		f := &r.node.Fields[i]
		why = cmp.Or(why, g.whyNotField(f))
		for _, step := range f.Embedded() {
			if step.Type.Kind() == reflect.Pointer && !step.Exported {
				why = cmp.Or(why, step.Owner.String()+" embeds the unexported "+step.Type.String())
			}
		}
		for n := f.Node; n.Cell(schema.NoMethod) == schema.IndirectCell; n = n.Elem {
			if n.Kind == reflect.Pointer && n.Type.Name() != "" {
				why = cmp.Or(why, n.Type.String()+" is a named pointer")
			}
		}
	}
	return g.leaves(r, cmp.Or(why, g.whyEngine(r.node)))
}

func (g *csvEmitter) generates(reading bool) bool {
	return reading && g.Only != EncodeOnly || !reading && g.Only != DecodeOnly
}

func (g *csvEmitter) root(n *schema.Node) (fields []string) {
	if g.generates(false) {
		fields = append(fields, "Encode: "+g.once("Encode", n, func(c *code, name string) {
			c.line("func %s(%s *%s.Writer, %s *%s) {", name, g.w, g.door(), g.v, g.spell(n))
			g.encodeRow(c, n)
			c.line("}")
		}))
	}
	if g.generates(true) {
		fields = append(fields, "Decode: "+g.once("Decode", n, func(c *code, name string) {
			c.line("func %s(%s *%s.Row, %s *%s) {", name, g.r, g.door(), g.v, g.spell(n))
			g.decodeRow(c, n)
			c.line("}")
		}))
	}
	return fields
}

func (g *csvEmitter) encodeRow(c *code, row *schema.Node) {
	for k := range row.Fields {
		f := &row.Fields[k]
		a := g.access(row, f)
		conditions, n, x := g.conditions(f, a), f.Node, a.operand
		if n.Builtin == schema.Opt { // which is tested below
			conditions = a.reachable()
		}
		for ; n.Cell(n.Encode) == schema.IndirectCell; n = n.Elem {
			x = g.target(n, x)
			conditions = append(conditions, x.address+" != nil")
		}
		if write := g.encodeCell(n, strconv.Itoa(k), x); len(conditions) == 0 {
			c.line("%s", write)
		} else {
			c.line("if %s {\n%s\n} else {\n%s.Empty()\n}", strings.Join(withoutRepeats(conditions), " && "), write, g.w)
		}
		if f.Tracked() {
			c.line("%s.Present()", g.w)
		}
	}
}

func withoutRepeats(list []string) (unique []string) {
	for _, item := range list {
		if !slices.Contains(unique, item) {
			unique = append(unique, item)
		}
	}
	return unique
}

func (g *csvEmitter) encodeCell(n *schema.Node, k string, x operand) string {
	format := strconv.Quote(n.Style.Format)
	switch kind := n.Cell(n.Encode); {
	case kind == schema.MethodCell:
		return call(g.w+".Text", k, x.address)
	case kind == schema.TimeCell:
		return call(g.w+".Time", k, format, x.value)
	case kind == schema.DurationCell:
		return call(g.w+".Duration", k, x.value)
	case kind == schema.BytesCell:
		return call(g.w+".Bytes", k, format, x.primary()+"[:]")
	case n.Kind == reflect.String:
		return call(g.w+".String", k, g.valueAs("string", n, x))
	case schema.IsSigned(n.Kind):
		return call(g.w+".Int", g.valueAs("int64", n, x))
	case schema.IsUnsigned(n.Kind):
		return call(g.w+".Uint", g.valueAs("uint64", n, x))
	}
	return call(g.w+"."+exported(n.Kind.String()), g.valueAs(n.Kind.String(), n, x))
}

func (g *csvEmitter) decodeRow(c *code, row *schema.Node) {
	for k := range row.Fields {
		if pointers := g.access(row, &row.Fields[k]).pointers; len(pointers) > 0 {
			c.line("if %s.Filled(%d) {", g.r, k)
			for _, p := range pointers {
				c.line("%s", call(g.door()+".Embed", g.r, "&"+p.selector))
			}
			c.line("}")
		}
	}
	for k := range row.Fields {
		f := &row.Fields[k]
		a := g.access(row, f)
		when(c, a.reachable(), func() {
			if g.decodeCell(c, f.Node, strconv.Itoa(k), a.operand); f.Default == nil {
				return
			}
			function := ".Default"
			if f.Node.Kind == reflect.Pointer {
				function = ".DefaultPointer"
			}
			c.line("if %s.Lacks(%d) {\n%s\n}", g.r, k, call(g.rt()+function, a.address, g.literal(f.Default)))
		})
	}
}

func (g *csvEmitter) decodeCell(c *code, n *schema.Node, k string, x operand) {
	format := strconv.Quote(n.Style.Format)
	var read string
	switch kind := n.Cell(n.Decode); {
	case kind == schema.IndirectCell:
		function := ".Pointer"
		if n.Builtin == schema.Opt {
			function = ".Opt"
		}
		c.line("if %s := %s; %[1]s != nil {", g.p, call(g.door()+function, g.r, k, x.address))
		g.decodeCell(c, n.Elem, k, pointee(g.p))
		read = "}"
	case kind == schema.MethodCell:
		read = call(g.door()+".Text", g.r, k, x.address)
	case kind == schema.TimeCell:
		read = call(g.r+".Time", k, format, x.address)
	case kind == schema.DurationCell:
		read = call(g.r+".Duration", k, x.address)
	case kind == schema.BytesCell && n.Kind == reflect.Array:
		read = call(g.r+".ByteArray", k, format, x.primary()+"[:]")
	case kind == schema.BytesCell:
		read = call(g.r+".Bytes", k, format, g.underlyingAddress(n, x))
	case schema.IsSigned(n.Kind):
		read = call(g.door()+".Signed", g.r, k, x.address)
	case schema.IsUnsigned(n.Kind):
		read = call(g.door()+".Unsigned", g.r, k, x.address)
	default:
		read = call(g.r+"."+exported(n.Kind.String()), k, g.underlyingAddress(n, x))
	}
	c.line("%s", read)
}
