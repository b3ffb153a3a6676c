package emit

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// An xmlEmitter writes the functions of XML, whose runtime has a shape of its own.
type xmlEmitter struct {
	*emitter
	// These name variables, as the locals do.
	parents, marks string
}

func newXMLEmitter(u *unit) rootWriter {
	g := &xmlEmitter{&emitter{unit: u, names: map[declaration]string{}}, u.local("parents"), u.local("body")}
	u.roots = slices.DeleteFunc(u.roots, func(r *root) bool {
		g.checkTags(r)
		why := g.whyXMLEngine(r.node)
		if why != "" {
			u.note(r.Pos, Fallback, "type %v is left to the engine: %s", r.node.Type, why)
		}
		return why != ""
	})
	return g
}

// checkTags reports the xml tags that make every value of a struct fail.
func (g *xmlEmitter) checkTags(r *root) {
	for n := range r.node.Reachable() {
		if invalid := n.XML().Invalid; invalid != nil {
			severity, pos := Error, positionOf(invalid.Field, r.Pos)
			if !g.isLocal(typeinfo.Var(invalid.Field)) { // which the user cannot mend, and may never meet
				severity, pos = Warning, r.Pos
			}
			g.note(pos, severity, "%s", invalid.Message)
		}
	}
}

func (g *xmlEmitter) root(n *schema.Node) []string { return g.directions(n, g.encoder, g.decoder) }

// whyXMLEngine returns why a value that no method takes over is left to the engine, or "".
func (g *xmlEmitter) whyXMLEngine(n *schema.Node) string {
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
		if why := g.whyXMLField(f); why != "" {
			return why
		}
	}
	return g.whyEngine(n)
}

func (g *xmlEmitter) whyXMLField(f *schema.Field) string {
	for i, step := range f.Path {
		if !step.Exported && (step.Type.Kind() == reflect.Pointer || i == len(f.Path)-1) {
			return step.Owner.String() + " embeds the unexported " + step.Type.String()
		}
	}
	if _, unchecked := g.unchecked[f.Declared().ID()]; unchecked && len(f.XML().Parents) > 0 {
		return "the parents of " + describeField(f) + " depend on a type that differs between platforms"
	}
	if _, unchecked := g.unchecked[f.Declared().ID()]; unchecked && f.IsNullInXML() {
		return "the default of " + describeField(f) + " is for a type that differs between platforms"
	}
	if f.Node.Style != (schema.Style{}) { // which the engine could not tell from the field's type
		for n := range elemChain(f.Node) {
			if n.Endless || n.Kind == reflect.Map || n.Kind == reflect.Pointer && n.Elem.Kind == reflect.Pointer {
				return "the options of " + describeField(f) + " lie behind " + n.Type.String()
			}
		}
	}
	return ""
}

// fieldAccess is access, and tells of a field that only XML leaves to the engine.
func (g *xmlEmitter) fieldAccess(n *schema.Node, f *schema.Field) fieldAccess {
	a := g.access(n, f)
	if pos := positionOf(f.Declared(), token.NoPos); !a.unchecked && f.XML().Regular {
		for part := range elemChain(f.Node) {
			if why := g.whyXMLEngine(part); why != "" && g.byKind(part) && !part.Unsupported() {
				g.note(pos, Fallback, "%s is left to the engine: %s", describeField(f), why)
				break
			}
		}
	}
	return a
}

var xmlModeNames = [...]string{
	schema.XMLAttr: "Attr", schema.XMLCharData: "CharData", schema.XMLCDATA: "CDATA", schema.XMLInner: "Inner",
	schema.XMLComment: "Comment", schema.XMLAny: "Any", schema.XMLAnyAttr: "AnyAttr",
}

func (g *xmlEmitter) mode(m schema.XMLMode) string { return g.runtime() + "." + xmlModeNames[m] }

// keysOf returns the variable that has a struct's keys.
func (g *xmlEmitter) keysOf(n *schema.Node) string {
	return g.once("Keys", n, func(c *code, name string) {
		c.line("var %s = %s.Keys{Fields: []%[2]s.Field{", name, g.runtime())
		for _, x := range n.XMLFields() {
			var parts []string
			add := func(wanted bool, format string, value any) {
				if wanted {
					parts = append(parts, fmt.Sprintf(format, value))
				}
			}
			add(x.Mode != schema.XMLElement, "Mode: %s", g.mode(x.Mode))
			add(x.Space != "", "Space: %q", x.Space)
			add(true, "Name: %q", x.Name)
			if len(x.Parents) > 0 {
				add(true, "Parents: %s", "[]"+g.predeclared("string")+list("%q", x.Parents))
			}
			add(x.OmitEmpty, "OmitEmpty: %s", g.boolean(true))
			c.line("{%s},", strings.Join(parts, ", "))
		}
		c.line("}}")
	})
}
