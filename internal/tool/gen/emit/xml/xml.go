// Package xml writes the generated code for XML, which calls package rt/xml. A pointer or a slice is no value
// of its own in XML, but an element that is absent or repeated, so XML does not share the walk of package walk.
package xml

import (
	"go/token"
	"reflect"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// Backend describes the emitter.
var Backend = &emit.Backend{
	Family: "xml",
	Locals: []string{"d", "e", "i", "k", "v", "n", "ok", "start", "keys", "seen", "parents", "body"},
	New:    func(u *emit.Unit) emit.Emitter { return emitter{u} },
}

type emitter struct{ *emit.Unit }

func (g emitter) Select(r emit.Root) (emit.Root, bool) {
	g.checkTags(r)
	return r, g.Unless(r, g.whyEngine(r.Node))
}

// checkTags reports the xml tags that make every value of a struct fail.
func (g emitter) checkTags(r emit.Root) {
	for n := range r.Node.Reachable() {
		if invalid := n.XML().Invalid; invalid != nil {
			severity, pos := emit.Error, emit.Position(invalid.Field, r.Pos)
			if !g.Owns(invalid.Field) { // which the user cannot mend, and may never meet
				severity, pos = emit.Warning, r.Pos
			}
			g.Notef(pos, severity, "%s", invalid.Message)
		}
	}
}

func (g emitter) Functions(n *schema.Node) []string { return g.Directions(n, g.encoder, g.decoder) }

// whyEngine returns why a value that no method takes over is left to the engine, or "".
func (g emitter) whyEngine(n *schema.Node) string {
	switch x := n.XML(); {
	case n.HasXMLFormat() || n.Builtin == schema.Time || n.EncodeValue != schema.NoMethod && n.Decode != schema.NoMethod:
		return ""
	case n.Endless:
		return n.Type.String() + " holds itself without an element in between"
	case x.Invalid != nil:
		return n.Type.String() + " has a bad xml tag"
	case x.Unknown != nil:
		return n.Type.String() + ` has a map tagged unknown, which XML cannot fill; the tag xml:"-" leaves it out`
	case x.Holder != nil && x.Holder.Type.Kind() == reflect.Interface:
		return "the XMLName of " + n.Type.String() + " is an interface"
	case n.Kind == reflect.Pointer && (n.Elem.Kind == reflect.Pointer || n.Elem.Kind == reflect.Interface) && n.Style == schema.Style{}:
		return n.Type.String() + " points to a pointer or an interface"
	case n.Elem == nil && n.Kind != reflect.Struct && n.Kind != reflect.Interface && !schema.IsScalar(n.Kind):
		return "xml cannot hold " + n.Type.String()
	}
	for f := range n.Members() {
		if why := g.whyField(f); why != "" {
			return why
		}
	}
	return g.WhyEngine(n)
}

func (g emitter) whyField(f *schema.Field) string {
	for i, step := range f.Path {
		if !step.Exported && (step.Type.Kind() == reflect.Pointer || i == len(f.Path)-1) {
			return step.Owner.String() + " embeds the unexported " + step.Type.String()
		}
	}
	if g.IsUnchecked(f) && len(f.XML().Parents) > 0 {
		return "the parents of " + emit.Describe(f) + " depend on a type that differs between platforms"
	}
	if g.IsUnchecked(f) && f.IsNullInXML() {
		return "the default of " + emit.Describe(f) + " is for a type that differs between platforms"
	}
	if f.Node.Style != (schema.Style{}) { // which the engine could not tell from the field's type
		for n := range emit.ElemChain(f.Node) {
			if n.Endless || n.Kind == reflect.Map || n.Kind == reflect.Pointer && n.Elem.Kind == reflect.Pointer {
				return "the options of " + emit.Describe(f) + " lie behind " + n.Type.String()
			}
		}
	}
	return ""
}

// access is Access, and tells of a field that only XML leaves to the engine.
func (g emitter) access(n *schema.Node, f *schema.Field) emit.Access {
	a := g.Access(n, f)
	if pos := emit.Position(f.Declared(), token.NoPos); !a.Unchecked && f.XML().Regular {
		for part := range emit.ElemChain(f.Node) {
			if why := g.whyEngine(part); why != "" && g.ByKind(part) && !part.Unsupported() {
				g.Notef(pos, emit.Fallback, "%s is left to the engine: %s", emit.Describe(f), why)
				break
			}
		}
	}
	return a
}

var modeNames = [...]string{
	schema.XMLAttr: "Attr", schema.XMLCharData: "CharData", schema.XMLCDATA: "CDATA", schema.XMLInner: "Inner",
	schema.XMLComment: "Comment", schema.XMLAny: "Any", schema.XMLAnyAttr: "AnyAttr",
}

func (g emitter) mode(m schema.XMLMode) string { return g.Runtime(modeNames[m]) }

// keysOf returns the variable that has a struct's keys.
func (g emitter) keysOf(n *schema.Node) string {
	return g.Declare("Keys", n, func(c *emit.Code, name string) {
		c.Line("var %s = %s{Fields: []%s{", name, g.Runtime("Keys"), g.Runtime("Field"))
		for _, x := range n.XMLFields() {
			var parts []string
			if x.Mode != schema.XMLElement {
				parts = append(parts, "Mode: "+g.mode(x.Mode))
			}
			if x.Space != "" {
				parts = append(parts, "Space: "+strconv.Quote(x.Space))
			}
			parts = append(parts, "Name: "+strconv.Quote(x.Name))
			if len(x.Parents) > 0 {
				parts = append(parts, "Parents: "+emit.Strings(x.Parents))
			}
			if x.OmitEmpty {
				parts = append(parts, "OmitEmpty: true")
			}
			c.Line("{%s},", strings.Join(parts, ", "))
		}
		c.Line("}}")
	})
}
