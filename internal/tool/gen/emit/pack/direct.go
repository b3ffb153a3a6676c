package pack

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/walk"
)

// This file writes the direct functions of one format: see [wire.DirectWriter].
//
//	func(e *DirectWriter, i, depth int, v *T) int

// Shortcut gives a root that is plain data its direct function.
func (g *emitter) Shortcut(n *schema.Node) string {
	if !g.isPlainData(n) {
		return ""
	}
	role := "Append" + g.Format().Title
	return role + ": " + g.Declare(role, n, func(c *emit.Code, name string) {
		c.Line("func %s(data []byte, options *%s, pointer %s) ([]byte, bool) {", name, g.Runtime("SmallOptions"), g.Any())
		c.Line("v := pointer.(*%s)\nif v == nil {\nreturn data, false\n}", g.Spell(n))
		c.Line("var e %s", g.Runtime("DirectWriter"))
		c.Line("if !e.Begin(data, options) {\nvar space %s\ne.Buf = space[:]\n}", g.Runtime("DirectSpace"))
		c.Line("i := %s(&e, 0, 0, v)", g.directFunction(n))
		c.Line("if e.InPlace() {\nreturn data[:len(data)+i], true\n}\nreturn e.End(data, i)\n}")
	})
}

func (g *emitter) directFunction(n *schema.Node) string {
	return g.Declare("Put"+g.Format().Title, n, func(c *emit.Code, name string) {
		c.Line("func %s(e *%s, i, depth int, v *%s) int {", name, g.Runtime("DirectWriter"), g.Spell(n))
		c.Line("if e.Declines(depth) {\nreturn i\n}")
		d := &direct{emitter: g, sequence: sequence{c: c}}
		switch {
		case n.Builtin == schema.Ordinary && n.Kind == reflect.Struct:
			d.members(n)
		case n.Kind == reflect.Map:
			d.entries(n)
		default:
			d.value(n, emit.Self)
		}
		d.flush()
		c.Line("return i\n}")
	})
}

// A direct writes the body of one function.
type direct struct {
	*emitter
	sequence
	// open counts the containers that the function has opened, and inLoop says that one of them has a loop.
	open   int
	inLoop bool
}

// value writes any value. Structs, maps and the slices within a loop have functions of their own.
func (d *direct) value(n *schema.Node, x emit.Operand) {
	switch {
	case n.Builtin == schema.Time:
		d.time(x)
	case n.Kind == reflect.Pointer || n.Builtin == schema.Opt:
		target := d.Target(n, x)
		d.either(target.Address+" == nil", d.null, func() { d.target(n.Elem, target) })
	case walk.IsAny(n):
		d.nested("e.Any(i, %s, %s)", d.depth(), x.Value)
	case schema.IsScalar(n.Kind):
		d.scalar(n, x)
	case n.WritesBytes() && n.Kind == reflect.Array:
		d.checked("e.Bytes(i, %s[:])", x.Primary())
	case n.WritesBytes():
		d.checked("e.Bytes(i, %s)", x.Value)
	case (n.Kind == reflect.Slice || n.Kind == reflect.Array) && !d.inLoop:
		d.elements(n, x)
	default:
		d.nested("%s(e, i, %s, %s)", d.directFunction(n), d.depth(), x.Address)
	}
}

func (d *direct) depth() string { return "depth+" + strconv.Itoa(d.open) }

func (d *direct) null() { d.constant([]byte{d.format.Null}) }

// target writes what a pointer or an Opt holds. A zero time there is never null, which would mean that there is none.
func (d *direct) target(n *schema.Node, x emit.Operand) {
	if n.Builtin == schema.Time {
		d.checked("e.Time(i, %s)", x.Value)
	} else {
		d.value(n, x)
	}
}

func (d *direct) time(x emit.Operand) {
	write := func() { d.checked("e.Time(i, %s)", x.Value) }
	if d.format.ZeroTimeIsNull() {
		d.either(x.Primary()+".IsZero()", d.null, write)
	} else {
		write()
	}
}

func (d *direct) scalar(n *schema.Node, x emit.Operand) {
	switch method, value := x.Scalar(n); {
	case n.Kind == reflect.String:
		d.checked("e.String(i, %s)", value)
	case n.Kind == reflect.Float64 && !d.format.HasShortFloats:
		d.constant([]byte{d.format.Float64})
		d.unchecked(wire.NumberRoom, "e.Float64Bits(i, %s)", value)
	default:
		d.unchecked(wire.NumberRoom, "e.%s(i, %s)", method, value)
	}
}

func (d *direct) elements(n *schema.Node, x emit.Operand) {
	over := x.Value
	if n.Kind == reflect.Array {
		over = x.Address // which is ranged over without a copy
		d.constant(d.format.AppendHead(nil, format.ArrayLead, uint64(n.Len)))
	} else {
		d.unchecked(wire.NumberRoom, "e.Array(i, len(%s), %[1]s == nil)", x.Value)
	}
	d.container("for n := range "+over, func() { d.value(n.Elem, x.Index("n")) })
}

func (d *direct) entries(n *schema.Node) {
	d.unchecked(wire.NumberRoom, "e.Map(i, len(*v), *v == nil)")
	header := "for key, value := range *v"
	if n.Elem.Kind != reflect.Pointer && reaches(n.Elem, n.Type) {
		// A variable of the loop would move to the heap, since its address comes back to this function.
		d.c.Line("var key %s\nvar value %s", d.Spell(n.Key), d.Spell(n.Elem))
		header = "for key, value = range *v"
	}
	d.container(header, func() {
		d.value(n.Key, emit.Variable("key"))
		d.value(n.Elem, emit.Variable("value"))
	})
}

// container writes the loop over the parts of a container whose head has been written.
func (d *direct) container(header string, part func()) {
	d.open, d.inLoop = d.open+1, true
	d.loop(header, part)
	d.open, d.inLoop = d.open-1, false
}

// members writes a struct. Its head claims the members that are always there, and is put right once the others are counted.
func (d *direct) members(n *schema.Node) {
	d.open++
	if n.ToArray {
		d.constant(d.format.AppendHead(nil, format.ArrayLead, uint64(len(n.Fields))))
		for f := range n.Members() {
			d.value(f.Node, d.Access(n, f).Operand)
		}
		return
	}
	always := 0
	for f := range n.Members() {
		if len(d.Conditions(f, d.Access(n, f))) == 0 {
			always++
		}
	}
	if always < len(n.Fields) {
		d.c.Line("start, count := i, uint8(%d)", always)
	}
	d.constant(d.mapHead(always))
	for f := range n.Members() {
		d.member(f, d.Access(n, f))
	}
	switch {
	case always == len(n.Fields):
	case len(d.mapHead(len(n.Fields))) == 1:
		d.flush()
		d.c.Line("e.SetCount(start, count)")
	default:
		d.nested("e.Recount(start, i, %d, count)", always)
	}
}

func (d *direct) mapHead(count int) []byte {
	return d.format.AppendHead(nil, format.MapLead, uint64(count))
}

func (d *direct) member(f *schema.Field, a emit.Access) {
	conditions := d.Conditions(f, a)
	if len(conditions) == 0 {
		d.key(f)
		d.value(f.Node, a.Operand)
		return
	}
	d.only(emit.And(conditions), func() {
		d.c.Line("count++")
		d.key(f)
		if f.Node.Kind == reflect.Pointer && (f.OmitEmpty || f.OmitZero) { // which have ruled out nil
			d.target(f.Node.Elem, d.Target(f.Node, a.Operand))
		} else {
			d.value(f.Node, a.Operand)
		}
	})
}

func (d *direct) key(f *schema.Field) {
	if !f.IntegerKey {
		d.constant(format.AppendText(d.format, nil, format.StringLead, f.Key))
		return
	}
	number, err := strconv.ParseInt(f.Key, 10, 64)
	if err != nil {
		panic(fmt.Sprintf("emit: the plan has the integer key %q", f.Key))
	}
	d.constant(d.format.AppendInt(nil, number))
}
