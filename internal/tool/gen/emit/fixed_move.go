package emit

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
)

// A motion is the direction of a function, and the start of its name.
type motion string

const (
	putting motion = "Put"
	getting motion = "Get"
)

// mover returns the function that puts or gets a part, and returns the bytes after it.
func (g *fixedEmitter) mover(way motion, p schema.Part) string {
	return g.function(string(way), p, func(c *code, name string) {
		c.line("func %s(%s []%s, %s %s.Mode, %s *%s) []%[3]s {", name, g.b, g.predeclared("byte"), g.m, g.runtime(), g.v, g.spell(p.Node))
		self := member{p, pointee(g.v), g.m, 0}
		switch {
		case p.Kind == reflect.Struct:
			g.moveAll(c, way, g.members(p), p.Padding())
		case p.Elem == nil || p.IsBytes():
			g.moveAll(c, way, []member{self}, 0)
		case takesBytes(p.Element()):
			if p.Prefix != schema.NoPrefix && p.Kind == reflect.Slice {
				c.line("%s = %s", g.b, call(g.runtime()+"."+string(way)+"Count", g.b, g.m, g.prefix(p), way.argument(self.operand)))
			}
			c.line("for %s := range *%s {", g.i, g.v)
			g.moveAll(c, way, []member{{p.Element(), g.element(), g.m, 0}}, 0)
			c.line("}")
		}
		c.line("return %s\n}", g.b)
	})
}

func takesBytes(p schema.Part) bool {
	least, _ := p.Size()
	return least > 0
}

func (way motion) argument(x operand) string {
	if way == putting {
		return x.value
	}
	return x.address
}

// A member is one value to put or get, after some padding.
type member struct {
	schema.Part
	operand
	mode    string
	padding int
}

func (g *fixedEmitter) members(p schema.Part) (list []member) {
	for f := range p.Members() {
		layout, mode := f.Fixed(), g.m
		mode += map[schema.ByteOrder]string{schema.BigEndian: ".Big()", schema.LittleEndian: ".Little()"}[layout.Order]
		if layout.Intern {
			mode += ".Intern()"
		} else if layout.NoCopy {
			mode += ".NoCopy()"
		}
		list = append(list, member{f.Part(), variable(g.v + "." + f.Key), mode, layout.Padding})
	}
	return list
}

// moveAll gives each run of members of fixed size constant offsets, and one check of its length.
func (g *fixedEmitter) moveAll(c *code, way motion, members []member, tail int) {
	var run []string
	offset := 0
	skip := func(size int) {
		if size > 0 && way == putting {
			run = append(run, call(g.runtime()+".Pad", g.span(offset, size)))
		}
		offset += size
	}
	flush := func() {
		if len(run) > 1 {
			c.line("_ = %s[%d]", g.b, offset-1)
		}
		if offset > 0 {
			c.line("%s", strings.Join(append(run, fmt.Sprintf("%s = %[1]s[%d:]", g.b, offset)), "\n"))
		}
		run, offset = nil, 0
	}
	for _, x := range members {
		skip(x.padding)
		if size, exact := x.Size(); !exact {
			flush()
			c.line("%s = %s", g.b, g.moveVarying(way, x))
		} else if size > 0 {
			run = append(run, g.moveExact(way, x, offset, size))
			offset += size
		}
	}
	skip(tail)
	flush()
}

func (g *fixedEmitter) span(offset, size int) string {
	return fmt.Sprintf("%s[%d:%d]", g.b, offset, offset+size)
}

// moveVarying returns the call that moves a value whose size varies.
func (g *fixedEmitter) moveVarying(way motion, x member) string {
	helper := "GetBytes"
	switch {
	case x.Kind == reflect.String:
		helper = "GetString"
	case schema.IsScalar(x.Kind):
		return call(g.runtime()+"."+string(way)+varintName(x.Part), g.b, way.argument(x.operand))
	case !x.IsBytes():
		return call(g.mover(way, x.Part), g.b, x.mode, x.address)
	}
	if way == putting {
		helper = "PutText"
	}
	return call(g.runtime()+"."+helper, g.b, x.mode, g.prefix(x.Part), way.argument(x.operand))
}

// moveExact returns the statement that moves a value at an offset.
func (g *fixedEmitter) moveExact(way motion, x member, offset, size int) string {
	bytes, first := g.span(offset, size), fmt.Sprintf("%s[%d]", g.b, offset)
	wire := x.Kind.String() // the type that the runtime takes
	if schema.IsSigned(x.Kind) {
		wire = "u" + wire
	}
	switch put := way == putting; {
	case x.IsBytes() && put:
		return call(g.runtime()+".Copy", bytes, x.primary()+"[:]")
	case x.IsBytes():
		return call(g.runtime()+".Copy", x.primary()+"[:]", bytes)
	case x.Kind == reflect.Struct || x.Kind == reflect.Array:
		return call(g.mover(way, x.Part), bytes, x.mode, x.address)
	case x.Kind == reflect.Bool && put:
		return first + " = " + call(g.runtime()+".Byte", g.valueAs(wire, x.Node, x.operand))
	case x.Kind == reflect.Bool:
		return x.value + " = " + first + " != 0"
	case size == 1 && put:
		return first + " = " + g.valueAs(wire, x.Node, x.operand)
	case size == 1:
		return x.value + " = " + g.convert(first, wire, x.Node)
	case put:
		return call(x.mode+".Put"+exported(wire), bytes, g.valueAs(wire, x.Node, x.operand))
	}
	return x.value + " = " + g.convert(call(x.mode+"."+exported(wire), bytes), wire, x.Node)
}

// convert turns an expression of a predeclared type into one of n's type.
func (g *fixedEmitter) convert(expression, basic string, n *schema.Node) string {
	if n.Type.PkgPath() == "" && n.Type.Name() == basic {
		return expression
	}
	return call(g.spell(n), expression)
}
