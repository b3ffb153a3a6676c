package emit

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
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
	table := r.node.Table()
	for _, reading := range []bool{false, true} {
		if flaw := table.Flaw(reading); flaw != nil && g.generates(reading) {
			g.noteFlaw(r, flaw, "cannot be used with")
			return true
		}
	}
	why := ""
	for i := range table.Columns {
		why = cmp.Or(why, g.whyNotColumn(r.node, &table.Columns[i]))
	}
	return g.leaves(r, cmp.Or(why, g.whyEngine(r.node)))
}

// whyNotColumn returns why generated code cannot get at a column's field, or "".
func (g *csvEmitter) whyNotColumn(row *schema.Node, c *schema.Column) string {
	_, why := g.selectors(row, &c.Field)
	for _, f := range append(slices.Clip(c.Outer), &c.Field) {
		why = cmp.Or(g.whyNotField(f), why)
		for n := f.Node; n.Wraps(); n = n.Elem {
			if n.Kind == reflect.Pointer && n.Type.Name() != "" {
				why = cmp.Or(why, n.Type.String()+" is a named pointer")
			}
		}
	}
	for _, step := range c.Embedded() {
		if step.Type.Kind() == reflect.Pointer && !step.Exported {
			why = cmp.Or(why, step.Owner.String()+" embeds the unexported "+step.Type.String())
		}
	}
	return why
}

func (g *csvEmitter) generates(reading bool) bool {
	return reading && g.Only != EncodeOnly || !reading && g.Only != DecodeOnly
}

func (g *csvEmitter) root(n *schema.Node) (fields []string) {
	if g.generates(false) {
		fields = append(fields, "Encode: "+g.once("Encode", n, func(c *code, name string) {
			c.line("func %s(%s *%s.Writer, %s *%s) {", name, g.w, g.runtime(), g.v, g.spell(n))
			g.encodeRow(c, n)
			c.line("}")
		}))
	}
	if g.generates(true) {
		fields = append(fields, "Decode: "+g.once("Decode", n, func(c *code, name string) {
			c.line("func %s(%s *%s.Row, %s *%s) {", name, g.r, g.runtime(), g.v, g.spell(n))
			g.decodeRow(c, n)
			c.line("}")
		}))
	}
	return fields
}

func (g *csvEmitter) encodeRow(c *code, row *schema.Node) {
	for index, column := range row.Table().Columns {
		f, k := &column.Field, strconv.Itoa(index)
		a := g.access(row, f)
		conditions, n, x := g.conditions(f, a), f.Node, a.operand
		if n.Builtin == schema.Opt { // which is tested below
			conditions = a.reachable()
		}
		var nulls []string // what holds where an Opt is null
		for ; n.Wraps(); n = n.Elem {
			if n.Builtin == schema.Opt {
				nulls = append(nulls, allOf(append(slices.Clip(conditions), x.primary()+".IsNull()")))
			}
			if n.Cell(n.Encode) == schema.NullableCell {
				value, valid := nullableParts(n, x)
				x, conditions = value, append(conditions, valid)
			} else {
				x = g.target(n, x)
				conditions = append(conditions, x.address+" != nil")
			}
		}
		write := g.encodeCell(n, k, x)
		if n != f.Node && n.MayBeEmptyText() {
			write += "\n" + call(g.w+".Keep", k)
		}
		switch {
		case len(conditions) == 0:
			c.line("%s", write)
		case nulls == nil:
			c.line("if %s {\n%s\n} else {\n%s.Empty()\n}", allOf(conditions), write, g.w)
		default:
			c.line("if %s {\n%s\n} else if %s {\n%s.Null(%s)\n} else {\n%[4]s.Empty()\n}", allOf(conditions), write, strings.Join(nulls, " || "), g.w, k)
		}
		if f.Tracked() {
			c.line("%s.Present()", g.w)
		}
	}
}

// allOf joins conditions, each once.
func allOf(conditions []string) string {
	var unique []string
	for _, condition := range conditions {
		if !slices.Contains(unique, condition) {
			unique = append(unique, condition)
		}
	}
	return strings.Join(unique, " && ")
}

// nullableParts returns the two fields of a type such as sql.NullString.
func nullableParts(n *schema.Node, x operand) (value operand, valid string) {
	path, owner := n.Nullable(), x.primary()
	for _, step := range path[:len(path)-1] {
		owner += "." + step.Name
	}
	return variable(owner + "." + path[len(path)-1].Name), owner + ".Valid"
}

func (g *csvEmitter) encodeCell(n *schema.Node, k string, x operand) string {
	format := strconv.Quote(n.Style.Format)
	switch kind := n.Cell(n.Encode); {
	case kind == schema.MethodCell:
		return call(g.w+".Method", k, x.address)
	case n.Style.Percent:
		return call(g.w+".Percent", g.valueAs("float64", n, x), strings.TrimPrefix(n.Kind.String(), "float"))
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
	columns := row.Table().Columns
	for k := range columns {
		if pointers := g.access(row, &columns[k].Field).pointers; len(pointers) > 0 {
			c.line("if %s.Holds(%d) {", g.r, k)
			for _, p := range pointers {
				c.line("%s", call(g.runtime()+".Embed", g.r, "&"+p.selector))
			}
			c.line("}")
		}
	}
	for k := range columns {
		f := &columns[k].Field
		a := g.access(row, f)
		when(c, a.reachable(), func() {
			g.decodeCell(c, f.Node, strconv.Itoa(k), a.operand)
			if f.Default == nil {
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
		c.line("if %s := %s; %[1]s != nil {", g.p, call(g.runtime()+function, g.r, k, x.address))
		g.decodeCell(c, n.Elem, k, pointee(g.p))
		read = "}"
	case kind == schema.NullableCell:
		value, valid := nullableParts(n, x)
		c.line("if %s {\n%s = %s", call(g.runtime()+".Renew", g.r, k, x.address), valid, g.boolean(true))
		g.decodeCell(c, n.Elem, k, value)
		read = "}"
	case kind == schema.MethodCell:
		read = call(g.runtime()+".Method", g.r, k, x.address)
	case n.Style.Percent:
		read = call(g.runtime()+".Percent", g.r, k, x.address)
	case kind == schema.TimeCell:
		read = call(g.r+".Time", k, format, x.address)
	case kind == schema.DurationCell:
		read = call(g.r+".Duration", k, x.address)
	case kind == schema.BytesCell && n.Kind == reflect.Array:
		read = call(g.r+".ByteArray", k, format, x.primary()+"[:]")
	case kind == schema.BytesCell:
		read = call(g.r+".Bytes", k, format, g.underlyingAddress(n, x))
	case schema.IsSigned(n.Kind):
		read = call(g.runtime()+".Signed", g.r, k, x.address)
	case schema.IsUnsigned(n.Kind):
		read = call(g.runtime()+".Unsigned", g.r, k, x.address)
	default:
		read = call(g.r+"."+exported(n.Kind.String()), k, g.underlyingAddress(n, x))
	}
	c.line("%s", read)
}
