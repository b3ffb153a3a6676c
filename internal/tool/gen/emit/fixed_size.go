package emit

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
)

// sizer returns the function that measures a part whose size varies.
func (g *fixedEmitter) sizer(p schema.Part) string {
	return g.function("Size", p, func(c *code, name string) {
		c.line("func %s(%s %s.Tally, %s *%s) %[3]s.Tally {", name, g.t, g.runtime(), g.v, g.spell(p.Node))
		self := pointee(g.v)
		switch {
		case p.Kind == reflect.Struct:
			g.sizeFields(c, p)
		case p.Kind == reflect.Array:
			g.sizeElements(c, p)
			c.line("return %s", g.t)
		case isFlat(p):
			c.line("return %s", g.size(p, self))
		default:
			c.line("%s, %s := %[1]s.Enter(%[3]s, %[4]s)", g.t, g.ok, g.prefix(p), g.length(self.value))
			c.line("if !%s {\nreturn %s\n}", g.ok, g.t)
			g.sizeElements(c, p)
			c.line("return %s.Leave()", g.t)
		}
		c.line("}")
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

func (g *fixedEmitter) sizeFields(c *code, p schema.Part) {
	constant := p.Padding()
	for f := range p.Members() {
		constant += f.Fixed().Padding
		if size, exact := f.Part().Size(); exact {
			constant += size
		} else {
			c.line("%s = %s", g.t, g.size(f.Part(), variable(g.v+"."+f.Key)))
		}
	}
	if constant == 0 {
		c.line("return %s", g.t)
	} else {
		c.line("return %s.Add(%d)", g.t, constant)
	}
}

func (g *fixedEmitter) sizeElements(c *code, p schema.Part) {
	c.line("for %s := range *%s {\n%s = %s\n}", g.i, g.v, g.t, g.size(p.Element(), g.element()))
}

func (g *fixedEmitter) element() operand { return variable("(*" + g.v + ")[" + g.i + "]") }

// size returns the tally with x added, whose size varies.
func (g *fixedEmitter) size(p schema.Part, x operand) string {
	switch {
	case p.Kind == reflect.String:
		return call(g.runtime()+".TallyString", g.t, g.prefix(p), x.value)
	case isFlat(p):
		each, _ := p.Element().Size()
		return call(g.t+".Flat", g.prefix(p), g.length(x.value), fmt.Sprint(each))
	case schema.IsScalar(p.Kind):
		return call(g.runtime()+".Tally"+varintName(p), g.t, x.value)
	}
	return call(g.sizer(p), g.t, x.address)
}
