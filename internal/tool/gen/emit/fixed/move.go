package fixed

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// A direction says whether a function writes or reads, and starts its name.
type direction string

const (
	put direction = "Put"
	get direction = "Get"
)

// mover returns the function that puts or gets a part, and returns the bytes after it.
func (g emitter) mover(way direction, p schema.Part) string {
	return g.function(string(way), p, func(c *emit.Code, name string) {
		c.Line("func %s(b []byte, m %s, v *%s) []byte {", name, g.Runtime("Mode"), g.Spell(p.Node))
		self := member{p, emit.Self, "m", 0}
		switch {
		case p.Kind == reflect.Struct:
			g.moveAll(c, way, g.members(p), p.Padding())
		case p.Elem == nil || p.IsBytes():
			g.moveAll(c, way, []member{self}, 0)
		case takesBytes(p.Element()):
			if p.Prefix != schema.NoPrefix && p.Kind == reflect.Slice {
				c.Line("b = %s", emit.Call(g.Runtime(string(way)+"Count"), "b", "m", g.prefix(p), way.argument(self.Operand)))
			}
			c.Line("for i := range *v {")
			g.moveAll(c, way, []member{{p.Element(), emit.Self.Index("i"), "m", 0}}, 0)
			c.Line("}")
		}
		c.Line("return b\n}")
	})
}

func takesBytes(p schema.Part) bool {
	least, _ := p.Size()
	return least > 0
}

func (way direction) argument(x emit.Operand) string {
	if way == put {
		return x.Value
	}
	return x.Address
}

// A member is one value to put or get, after some padding.
type member struct {
	schema.Part
	emit.Operand
	mode    string
	padding int
}

func (g emitter) members(p schema.Part) (list []member) {
	for f := range p.Members() {
		layout, mode := f.Fixed(), "m"
		mode += map[schema.ByteOrder]string{schema.BigEndian: ".Big()", schema.LittleEndian: ".Little()"}[layout.Order]
		if layout.Intern {
			mode += ".Intern()"
		} else if layout.NoCopy {
			mode += ".NoCopy()"
		}
		list = append(list, member{f.Part(), emit.Variable("v." + f.Key), mode, layout.Padding})
	}
	return list
}

// moveAll gives each run of members of fixed size constant offsets, and one check of its length.
func (g emitter) moveAll(c *emit.Code, way direction, members []member, tail int) {
	var run []string
	offset := 0
	skip := func(size int) {
		if size > 0 && way == put {
			run = append(run, emit.Call(g.Runtime("Pad"), span(offset, size)))
		}
		offset += size
	}
	flush := func() {
		if len(run) > 1 {
			c.Line("_ = b[%d]", offset-1)
		}
		if offset > 0 {
			c.Line("%s", strings.Join(append(run, fmt.Sprintf("b = b[%d:]", offset)), "\n"))
		}
		run, offset = nil, 0
	}
	for _, x := range members {
		skip(x.padding)
		if size, exact := x.Size(); !exact {
			flush()
			c.Line("b = %s", g.moveVarying(way, x))
		} else if size > 0 {
			run = append(run, g.moveExact(way, x, offset, size))
			offset += size
		}
	}
	skip(tail)
	flush()
}

func span(offset, size int) string {
	return fmt.Sprintf("b[%d:%d]", offset, offset+size)
}

// moveVarying returns the call that moves a value whose size varies.
func (g emitter) moveVarying(way direction, x member) string {
	helper := "GetBytes"
	switch {
	case x.Kind == reflect.String:
		helper = "GetString"
	case schema.IsScalar(x.Kind):
		return emit.Call(g.Runtime(string(way)+varintName(x.Part)), "b", way.argument(x.Operand))
	case !x.IsBytes():
		return emit.Call(g.mover(way, x.Part), "b", x.mode, x.Address)
	}
	if way == put {
		helper = "PutText"
	}
	return emit.Call(g.Runtime(helper), "b", x.mode, g.prefix(x.Part), way.argument(x.Operand))
}

// moveExact returns the statement that moves a value at an offset.
func (g emitter) moveExact(way direction, x member, offset, size int) string {
	bytes, first := span(offset, size), fmt.Sprintf("b[%d]", offset)
	wire := x.Kind.String() // the type that the runtime takes
	if schema.IsSigned(x.Kind) {
		wire = "u" + wire
	}
	switch puts := way == put; {
	case x.IsBytes() && puts:
		return emit.Call(g.Runtime("Copy"), bytes, x.Primary()+"[:]")
	case x.IsBytes():
		return emit.Call(g.Runtime("Copy"), x.Primary()+"[:]", bytes)
	case x.Kind == reflect.Struct || x.Kind == reflect.Array:
		return emit.Call(g.mover(way, x.Part), bytes, x.mode, x.Address)
	case x.Kind == reflect.Bool && puts:
		return first + " = " + emit.Call(g.Runtime("Byte"), x.As(wire, x.Node))
	case x.Kind == reflect.Bool:
		return x.Value + " = " + first + " != 0"
	case size == 1 && puts:
		return first + " = " + x.As(wire, x.Node)
	case size == 1:
		return x.Value + " = " + g.convert(first, wire, x.Node)
	case puts:
		return emit.Call(x.mode+".Put"+emit.Title(wire), bytes, x.As(wire, x.Node))
	}
	return x.Value + " = " + g.convert(emit.Call(x.mode+"."+emit.Title(wire), bytes), wire, x.Node)
}

// convert turns an expression of a predeclared type into one of n's type.
func (g emitter) convert(expression, basic string, n *schema.Node) string {
	if emit.IsBasic(n, basic) {
		return expression
	}
	return emit.Call(g.Spell(n), expression)
}
