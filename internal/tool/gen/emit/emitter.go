package emit

import (
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// An emitter writes one format's function for each type and direction, on first
// demand. The runtimes of JSON and of the packed formats have the same shape, so it serves them all.
type emitter struct {
	*unit
	packed bool
	names  map[declaration]string
}

// A declaration is one of the things that a file may declare for a type.
type declaration struct {
	role string
	node *schema.Node
}

func newEmitter(u *unit) rootWriter {
	return &emitter{u, u.format.Packed, map[declaration]string{}}
}

func (g *emitter) root(n *schema.Node) []string {
	return append(g.directions(n, g.encoder, g.decoder), g.small(n)...)
}

// directions names the functions of a root, for the directions that are being generated.
func (u *unit) directions(n *schema.Node, encoder func(*schema.Node, bool) string, decoder func(*schema.Node) string) (fields []string) {
	if u.Only != DecodeOnly {
		fields = append(fields, "Encode: "+encoder(n, true))
		if n.DependsOnAddress() {
			fields = append(fields, "EncodeValue: "+encoder(n, false))
		}
	}
	if u.Only != EncodeOnly {
		fields = append(fields, "Decode: "+decoder(n))
	}
	return fields
}

// once returns the name of a declaration, and queues it the first time.
func (g *emitter) once(role string, n *schema.Node, write func(c *code, name string)) string {
	key := declaration{role, n}
	name, ok := g.names[key]
	if !ok {
		name = g.declare(g.family + role + g.stem(typeinfo.Go(n.Type)))
		g.names[key] = name
		g.later(func(c *code) { write(c, name) })
	}
	return name
}

// slotOf returns the address of a slice's or map's slot.
func (g *emitter) slotOf(n *schema.Node) string {
	return "&" + g.once("Slot", n, func(c *code, name string) { c.line("var %s %s.Slot", name, g.rt()) })
}

func (g *emitter) method(m schema.Method) string { return g.rt() + "." + m.String() }

// isComposite reports whether a node that no method takes over has parts that generated code goes through.
func (g *emitter) isComposite(n *schema.Node) bool {
	switch n.Kind {
	case reflect.Struct, reflect.Slice, reflect.Array, reflect.Map:
		return n.Builtin == schema.Ordinary && !n.Opaque && g.whyEngine(n) == ""
	}
	return false
}

// hasExtensionCheck reports whether a node is always reached through its own
// function, which starts by asking whether an extension, or another file, takes it over.
func (g *emitter) hasExtensionCheck(n *schema.Node) bool {
	return g.mayBeTakenOver(n) && g.whyEngine(n) == ""
}

// checkExtension writes that start, for the Encoder or the Decoder.
func (g *emitter) checkExtension(c *code, n *schema.Node, receiver string, arguments ...string) {
	if n.Extensible && g.hasExtensionCheck(n) {
		c.line("if %s.HasExtensions() {", receiver)
		c.line("if %s, %s := %s; %s {\nreturn %s\n}\n}", g.end, g.ok, call(receiver+".Extension", arguments...), g.ok, g.end)
	}
}

func call(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}
