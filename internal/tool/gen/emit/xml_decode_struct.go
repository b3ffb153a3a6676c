package emit

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
)

// An xmlStructReader writes the body of the function that reads one struct.
type xmlStructReader struct {
	*xmlEmitter
	*code
	node    *schema.Node
	tracked []*schema.Field
	// made has the embedded pointers that are known not to be nil, throughout the content.
	made map[string]bool
}

// An xmlKept is a field that takes what is collected of the content.
type xmlKept struct {
	field      *schema.Field
	keep, take string
}

func (g *xmlEmitter) decodeStruct(c *code, n *schema.Node) {
	r, x := &xmlStructReader{g, c, n, n.Tracked(), map[string]bool{}}, n.XML()
	if x.Name != "" {
		c.line("if !%s {\nreturn %s\n}", g.read("Expect", strconv.Quote(x.Space), strconv.Quote(x.Name), g.v), g.read("Skip"))
	}
	if x.Holder != nil {
		c.line("%s.%s = %s.Name()", g.v, x.Holder.Name, g.d)
	}
	if len(r.tracked) > 0 {
		c.line("%s := %s\nvar %s [%d]%s", g.start, g.i, g.seen, len(r.tracked), g.predeclared("bool"))
	}
	r.attrs()
	r.content()
	g.finishTracked(c, n)
	c.line("return %s", g.i)
}

// embed makes the embedded pointers on the way to a field, but for those in made, to which it adds them.
func (r *xmlStructReader) embed(f *schema.Field, position string, made map[string]bool) {
	for _, p := range r.fieldAccess(r.node, f).pointers {
		if !made[p.selector] && !r.made[p.selector] {
			made[p.selector] = true
			r.line("%s", call(r.runtime()+".Target", r.d, position, "&"+p.selector))
		}
	}
}

// reach marks a field as seen, and returns the way to it.
func (r *xmlStructReader) reach(f *schema.Field) fieldAccess {
	if at := slices.Index(r.tracked, f); at >= 0 {
		r.line("%s[%d] = %s", r.seen, at, r.boolean(true))
	}
	return r.fieldAccess(r.node, f)
}

// name writes the start of a switch on the bytes of a name.
func (r *xmlStructReader) name(bytes string) {
	r.line("switch %s(%s) {", r.predeclared("string"), bytes)
}

func (r *xmlStructReader) attrs() {
	var names []string
	byName, rest := map[string][]*schema.Field{}, r.node.FirstXML(schema.XMLAnyAttr)
	for f := range r.node.Members() {
		if x := f.XML(); x.Mode == schema.XMLAttr {
			if byName[x.Name] = append(byName[x.Name], f); len(byName[x.Name]) == 1 {
				names = append(names, x.Name)
			}
		}
	}
	if len(names) == 0 && rest == nil {
		r.line("%s", r.read("NoAttrs"))
		return
	}

	r.line("for %s := range %s.Attrs() {", r.n, r.d)
	made := map[string]bool{}
	for f := range r.node.Members() {
		if f.XML().Mode == schema.XMLAttr { // as encoding/xml does for any attribute at all
			r.embed(f, r.i, made)
		}
	}
	if len(names) > 0 {
		r.name(call(r.d+".AttrName", r.n))
		for _, name := range names {
			r.line("case %q:", name)
			r.namedAttr(byName[name])
		}
		r.line("}")
	}
	if rest == nil {
		r.line("%s", r.read("UnknownAttr", r.n))
	} else {
		r.embed(rest, r.i, made)
		r.attr(rest)
	}
	r.line("}")
}

// namedAttr gives an attribute to each field of its name that allows its namespace.
func (r *xmlStructReader) namedAttr(fields []*schema.Field) {
	always := slices.ContainsFunc(fields, func(f *schema.Field) bool { return f.XML().Space == "" })
	for _, f := range fields {
		var inSpace []string
		if space := f.XML().Space; space != "" {
			inSpace = append(inSpace, call(r.d+".AttrIn", r.n, strconv.Quote(space)))
		}
		when(r.code, inSpace, func() {
			r.attr(f)
			if !always {
				r.line("continue")
			}
		})
	}
	if always {
		r.line("continue")
	}
}

func (r *xmlStructReader) attr(f *schema.Field) {
	if a := r.reach(f); a.unchecked || !f.XML().Regular || !r.isGenerated(f.Node) {
		r.line("%s", r.read("ReflectAttr", r.n, a.address))
	} else {
		r.text(f.Node, r.read("Attr", r.n), a.address)
	}
}

// text reads the text that a call gives. Where the position is needed more than once, the call stands by itself.
func (r *xmlStructReader) text(n *schema.Node, given, address string) {
	if constant := r.runtime() + ".Given"; given != constant && n.Elem != nil && !n.ReadsBytes() {
		r.line("%s", given)
		given = constant
	}
	r.line("%s", r.decodeCall(n, given, address))
}

// isGenerated reports whether text is read into a node without the engine.
func (r *xmlStructReader) isGenerated(n *schema.Node) bool {
	for part := range elemChain(n) {
		if part.Elem != nil && r.whyXMLEngine(part) != "" {
			return false
		}
	}
	return true
}

func (r *xmlStructReader) content() {
	kept := slices.DeleteFunc([]xmlKept{
		{r.node.FirstXML(schema.XMLCharData, schema.XMLCDATA), "KeepText", "CharData"},
		{r.node.FirstXML(schema.XMLComment), "KeepComments", "Comments"},
		{r.node.FirstXML(schema.XMLInner), "KeepInner", "Inner"},
	}, func(k xmlKept) bool { return k.field == nil })
	rest := r.node.FirstXML(schema.XMLAny)
	if rest != nil {
		r.embed(rest, r.i, r.made)
	}
	var flags []string
	for _, k := range kept {
		r.embed(k.field, r.i, r.made)
		flags = append(flags, r.runtime()+"."+k.keep)
	}
	keep := cmp.Or(strings.Join(flags, "|"), "0")
	if len(kept) > 0 {
		r.line("%s := %s", r.marks, r.read("Body", keep))
	}
	r.line("var %s %s", r.ok, r.predeclared("bool"))
	r.children(r.node.XMLRoutes(), keep, rest)
	for _, k := range kept {
		r.kept(k)
	}
}

// children writes the loop over the children of the struct's element, or of a parent within it.
func (r *xmlStructReader) children(routes []schema.XMLRoute, keep string, rest *schema.Field) {
	other := func() {
		if rest == nil {
			r.line("%s = %s", r.i, r.read("Unknown"))
		} else {
			r.element(rest)
		}
	}
	r.line("for {\nif %s, %s = %s; !%[2]s {\nbreak\n}", r.i, r.ok, r.read("Next", keep))
	defer r.line("}")
	if len(routes) == 0 {
		other()
		return
	}
	r.name(r.d + ".Local()")
	for len(routes) > 0 {
		name := routes[0].Name
		hasName := func(route schema.XMLRoute) bool { return route.Name == name }
		r.line("case %q:", name)
		r.choose(slices.DeleteFunc(slices.Clone(routes), func(route schema.XMLRoute) bool { return !hasName(route) }), other)
		routes = slices.DeleteFunc(routes, hasName)
	}
	r.line("default:")
	other()
	r.line("}")
}

// choose takes the first of the routes of one name that allows the child's namespace.
func (r *xmlStructReader) choose(routes []schema.XMLRoute, other func()) {
	take := func(route schema.XMLRoute) {
		if route.Field == nil {
			r.children(route.Inner, "0", nil)
		} else {
			r.element(route.Field)
		}
	}
	if routes[0].Space == "" {
		take(routes[0])
		return
	}
	r.line("switch {")
	for _, route := range routes {
		if route.Space == "" { // the last, since it hides any other
			other = func() { take(route) }
			break
		}
		r.line("case %s.In(%q):", r.d, route.Space)
		take(route)
	}
	r.line("default:")
	other()
	r.line("}")
}

func (r *xmlStructReader) element(f *schema.Field) {
	r.embed(f, r.i, map[string]bool{})
	a := r.reach(f)
	if f.IsNullInXML() {
		r.line("if %s {\n%s = %s\ncontinue\n}", r.read("Null", a.address), r.i, r.read("Skip"))
	}
	if a.unchecked {
		r.line("%s = %s", r.i, r.read("Reflect", a.address))
	} else {
		r.line("%s = %s", r.i, r.decodeCall(f.Node, r.i, a.address))
	}
}

func (r *xmlStructReader) kept(k xmlKept) {
	f, given := k.field, call(r.d+"."+k.take, r.marks)
	if f.Tracked() { // which counts as absent where there is no text
		r.line("if %s; %s.HasText() {", given, r.d)
		defer r.line("}")
		given = r.runtime() + ".Given"
	}
	switch a, x := r.reach(f), f.XML(); {
	case a.unchecked || !x.Regular || !r.isGenerated(f.Node):
		r.line("%s", call(r.d+".ReflectText", given, r.mode(x.Mode), a.address))
	case !x.Mode.IsText() && f.Node.Kind == reflect.Slice:
		r.line("%s", call(r.d+".RawBytes", given, a.address))
	default:
		r.text(f.Node, given, a.address)
	}
}
