// Package csv writes the generated code for CSV, which calls package rt/csv:
// one function for each row and direction, with a statement for each cell.
package csv

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// Backend describes the emitter.
var Backend = &emit.Backend{
	Family: "csv",
	Locals: []string{"r", "w", "p", "v"}, // the row being read, the writer, a pointer's target and the value
	New:    func(u *emit.Unit) emit.Emitter { return emitter{u} },
}

type emitter struct{ *emit.Unit }

// Select takes a row whole or not at all. A slice needs only the code of its rows.
func (g emitter) Select(r emit.Root) (emit.Root, bool) {
	if row, many := r.Node.Row(); many && row.Kind == reflect.Struct {
		r.Node, r.Type = row, typeinfo.Go(row.Type)
	}
	table := r.Node.Table()
	var flaw *schema.Flaw
	if g.Only.Encodes() {
		flaw = table.Flaw(false)
	}
	if g.Only.Decodes() {
		flaw = cmp.Or(flaw, table.Flaw(true))
	}
	if flaw != nil {
		g.WarnOfFlaw(r, flaw, "cannot be used with")
		return r, false
	}
	why := ""
	for i := range table.Columns {
		why = cmp.Or(why, g.whyNotColumn(r.Node, &table.Columns[i]))
	}
	return r, g.Unless(r, cmp.Or(why, g.WhyEngine(r.Node)))
}

// whyNotColumn returns why generated code cannot get at a column's field, or "".
func (g emitter) whyNotColumn(row *schema.Node, c *schema.Column) string {
	why := g.WhyUnreachable(row, &c.Field)
	for _, f := range append(slices.Clip(c.Outer), &c.Field) {
		why = cmp.Or(g.WhyUnstable(f), why)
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

func (g emitter) Functions(row *schema.Node) []string {
	var fields []string
	if g.Only.Encodes() {
		fields = append(fields, "Encode: "+g.Declare("Encode", row, func(c *emit.Code, name string) {
			c.Line("func %s(w *%s, v *%s) {", name, g.Runtime("Writer"), g.Spell(row))
			for index, column := range row.Table().Columns {
				g.encodeColumn(c, row, &column.Field, strconv.Itoa(index))
			}
			c.Line("}")
		}))
	}
	if g.Only.Decodes() {
		fields = append(fields, "Decode: "+g.Declare("Decode", row, func(c *emit.Code, name string) {
			c.Line("func %s(r *%s, v *%s) {", name, g.Runtime("Row"), g.Spell(row))
			g.decodeRow(c, row)
			c.Line("}")
		}))
	}
	return fields
}

// encodeColumn writes the cell of a field, through all pointers, Opts and nullable structs around its value.
func (g emitter) encodeColumn(c *emit.Code, row *schema.Node, f *schema.Field, column string) {
	a := g.Access(row, f)
	conditions, n, x := g.Conditions(f, a), f.Node, a.Operand
	if n.Builtin == schema.Opt { // which is tested below
		conditions = a.Reachable()
	}
	var nulls []string // what holds where an Opt is null
	for ; n.Wraps(); n = n.Elem {
		if n.Builtin == schema.Opt {
			nulls = append(nulls, allOf(append(slices.Clip(conditions), x.Primary()+".IsNull()")))
		}
		if n.Cell(n.Encode) == schema.NullableCell {
			value, valid := nullableParts(n, x)
			x, conditions = value, append(conditions, valid)
		} else {
			x = g.Target(n, x)
			conditions = append(conditions, x.Address+" != nil")
		}
	}
	write := encodeCell(n, column, x)
	if n != f.Node && n.MayBeEmptyText() { // so that it does not read back as no value
		write += "\n" + emit.Call("w.Keep", column)
	}
	switch {
	case len(conditions) == 0:
		c.Line("%s", write)
	case nulls == nil:
		c.Line("if %s {\n%s\n} else {\nw.Empty()\n}", allOf(conditions), write)
	default:
		c.Line("if %s {\n%s\n} else if %s {\nw.Null(%s)\n} else {\nw.Empty()\n}", allOf(conditions), write, strings.Join(nulls, " || "), column)
	}
	if f.Tracked() {
		c.Line("w.Present()")
	}
}

// allOf joins conditions, each once, since go vet reports a repeated one.
func allOf(conditions []string) string {
	var unique []string
	for _, condition := range conditions {
		if !slices.Contains(unique, condition) {
			unique = append(unique, condition)
		}
	}
	return emit.And(unique)
}

// nullableParts returns the two fields of a type such as sql.NullString.
func nullableParts(n *schema.Node, x emit.Operand) (value emit.Operand, valid string) {
	path, owner := n.Nullable(), x.Primary()
	for _, step := range path[:len(path)-1] {
		owner += "." + step.Name
	}
	return emit.Variable(owner + "." + path[len(path)-1].Name), owner + ".Valid"
}

func encodeCell(n *schema.Node, column string, x emit.Operand) string {
	switch kind := n.Cell(n.Encode); {
	case kind == schema.MethodCell:
		return emit.Call("w.Method", column, x.Address)
	case n.Style.Percent:
		return emit.Call("w.Percent", x.As("float64", n), strings.TrimPrefix(n.Kind.String(), "float"))
	case kind == schema.TimeCell:
		return emit.Call("w.Time", column, emit.Format(n), x.Value)
	case kind == schema.DurationCell:
		return emit.Call("w.Duration", column, x.Value)
	case kind == schema.BytesCell:
		return emit.Call("w.Bytes", column, emit.Format(n), x.Primary()+"[:]")
	case n.Kind == reflect.String:
		return emit.Call("w.String", column, x.As("string", n))
	}
	method, value := x.Scalar(n)
	return emit.Call("w."+method, value)
}

func (g emitter) decodeRow(c *emit.Code, row *schema.Node) {
	columns := row.Table().Columns
	// Pointers are made first, since a later cell that makes one gives the earlier columns behind it their defaults.
	for k := range columns {
		if pointers := g.Access(row, &columns[k].Field).Pointers; len(pointers) > 0 {
			c.Line("if r.Holds(%d) {", k)
			for _, p := range pointers {
				c.Line("%s(r, &%s)", g.Runtime("Embed"), p.Selector)
			}
			c.Line("}")
		}
	}
	for k := range columns {
		f := &columns[k].Field
		a := g.Access(row, f)
		c.If(a.Reachable(), func() {
			g.decodeCell(c, f.Node, strconv.Itoa(k), a.Operand)
			if f.Default != nil {
				c.Line("if r.Lacks(%d) {\n%s\n}", k, g.SetDefault(f, a))
			}
		})
	}
}

func (g emitter) decodeCell(c *emit.Code, n *schema.Node, column string, x emit.Operand) {
	helper := func(function string) string { return emit.Call(g.Runtime(function), "r", column, x.Address) }
	switch kind := n.Cell(n.Decode); {
	case kind == schema.IndirectCell:
		function := "Pointer"
		if n.Builtin == schema.Opt {
			function = "Opt"
		}
		c.Line("if p := %s; p != nil {", helper(function))
		g.decodeCell(c, n.Elem, column, emit.Pointee("p"))
		c.Line("}")
	case kind == schema.NullableCell:
		value, valid := nullableParts(n, x)
		c.Line("if %s {\n%s = true", helper("Renew"), valid)
		g.decodeCell(c, n.Elem, column, value)
		c.Line("}")
	case kind == schema.MethodCell:
		c.Line("%s", helper("Method"))
	case n.Style.Percent:
		c.Line("%s", helper("Percent"))
	case kind == schema.TimeCell:
		c.Line("r.Time(%s, %s, %s)", column, emit.Format(n), x.Address)
	case kind == schema.DurationCell:
		c.Line("r.Duration(%s, %s)", column, x.Address)
	case kind == schema.BytesCell && n.Kind == reflect.Array:
		c.Line("r.ByteArray(%s, %s, %s[:])", column, emit.Format(n), x.Primary())
	case kind == schema.BytesCell:
		c.Line("r.Bytes(%s, %s, %s)", column, emit.Format(n), g.UnderlyingAddress(n, x))
	case schema.IsSigned(n.Kind):
		c.Line("%s", helper("Signed"))
	case schema.IsUnsigned(n.Kind):
		c.Line("%s", helper("Unsigned"))
	default:
		c.Line("r.%s(%s, %s)", emit.Title(n.Kind.String()), column, g.UnderlyingAddress(n, x))
	}
}
