package xml

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// decoder returns the function that reads a node.
func (g emitter) decoder(n *schema.Node) string {
	return g.Declare("Decode", n, func(c *emit.Code, name string) {
		c.Line("func %s(d *%s, i int, v *%s) int {", name, g.Runtime("Decoder"), g.Spell(n))
		switch {
		case g.decodesOpt(n):
			c.Line("if d.Null(i, v) {\nreturn d.Skip(i)\n}")
			c.Line("return %s", g.decodeCall(n.Elem, "i", emit.Call(g.Runtime("Fill"), "v")))
		case !g.decodesFields(n):
			c.Line("return %s", g.decodeCall(n, "i", "v"))
		case n.XML().IsName:
			c.Line("*v = d.Name()\nreturn d.Skip(i)")
		default:
			g.decodeStruct(c, n)
		}
		c.Line("}")
	})
}

// decodesFields reports whether a value is a struct that has a function of its own.
func (g emitter) decodesFields(n *schema.Node) bool {
	return n.Kind == reflect.Struct && n.Builtin == schema.Ordinary && n.Decode == schema.NoMethod && g.whyEngine(n) == ""
}

// decodesOpt reports whether a value is an Opt, which has a function of its own because it may be null.
func (g emitter) decodesOpt(n *schema.Node) bool {
	return n.Builtin == schema.Opt && g.whyEngine(n) == ""
}

// decodeCall returns the call that reads the element or the given text at a position into an address.
func (g emitter) decodeCall(n *schema.Node, position, address string) string {
	read := func(method string, arguments ...string) string {
		return emit.Call("d."+method, append([]string{position}, arguments...)...)
	}
	helper := func(function, address string) string { return emit.Call(g.Runtime(function), "d", position, address) }
	underlying := func() string { return g.UnderlyingAddress(n, emit.Pointee(address)) }

	switch format := emit.Format(n); {
	case g.decodesFields(n), g.decodesOpt(n):
		return emit.Call(g.decoder(n), "d", position, address)
	case n.Builtin == schema.Time && n.Style.Format == "":
		return read("Time", address)
	case n.Builtin == schema.Time:
		return read("TimeAs", format, address)
	case n.Builtin == schema.Duration:
		return read("Duration", address)
	case n.Decode == schema.UnmarshalText:
		return read("Text", address)
	case n.Decode != schema.NoMethod:
		return read("Method", address)
	case schema.IsPlainBytes(n.Type) && n.Style.Format == "":
		return read("Bytes", address)
	case n.HasXMLFormat() || n.ReadsBytes() && n.Kind == reflect.Slice:
		return read("BytesAs", format, address)
	case n.Kind == reflect.Array:
		return read("Unsupported", address)
	case g.whyEngine(n) != "":
		return read("Reflect", address)
	case n.Kind == reflect.Pointer:
		return g.decodeCall(n.Elem, position, helper("Target", underlying()))
	case n.Kind == reflect.Slice:
		return g.decodeCall(n.Elem, position, helper("Extend", underlying()))
	case n.Kind == reflect.String:
		return read(emit.StringReader(n), underlying())
	case n.Kind == reflect.Bool:
		return helper("DecodeBool", address)
	case schema.IsSigned(n.Kind):
		return helper("DecodeSigned", address)
	case schema.IsUnsigned(n.Kind):
		return helper("DecodeUnsigned", address)
	}
	return helper("DecodeFloat", address)
}

// A structReader writes the body of the function that reads one struct.
type structReader struct {
	emitter
	*emit.Code
	node *schema.Node
	// made has the embedded pointers that are known not to be nil, throughout the content.
	made map[string]bool
}

// A keptField is a field that takes what is collected of the content.
type keptField struct {
	field      *schema.Field
	keep, take string
}

func (g emitter) decodeStruct(c *emit.Code, n *schema.Node) {
	r, x := &structReader{g, c, n, map[string]bool{}}, n.XML()
	if x.Name != "" {
		c.Line("if !d.Expect(i, %q, %q, v) {\nreturn d.Skip(i)\n}", x.Space, x.Name)
	}
	if x.Holder != nil {
		c.Line("v.%s = d.Name()", x.Holder.Name)
	}
	emit.StartTracking(c, n)
	r.attrs()
	r.content()
	g.FinishTracking(c, n)
	c.Line("return i")
}

// embed makes the embedded pointers on the way to a field, but for those in made, to which it adds them.
func (r *structReader) embed(f *schema.Field, made map[string]bool) {
	for _, p := range r.access(r.node, f).Pointers {
		if !made[p.Selector] && !r.made[p.Selector] {
			made[p.Selector] = true
			r.Line("%s(d, i, &%s)", r.Runtime("Target"), p.Selector)
		}
	}
}

// reach marks a field as seen, and returns the way to it.
func (r *structReader) reach(f *schema.Field) emit.Access {
	emit.MarkSeen(r.Code, r.node, f)
	return r.access(r.node, f)
}

func (r *structReader) attrs() {
	var names []string
	byName, rest := map[string][]*schema.Field{}, r.node.FirstXML(schema.XMLAnyAttr)
	for f := range r.node.Members() {
		if x := f.XML(); x.Mode == schema.XMLAttr {
			for _, name := range slices.Concat([]string{x.Name}, f.Aliases) {
				if byName[name] == nil {
					names = append(names, name)
				}
				byName[name] = append(byName[name], f)
			}
		}
	}
	if len(names) == 0 && rest == nil {
		r.Line("d.NoAttrs(i)")
		return
	}

	r.Line("for n := range d.Attrs() {")
	made := map[string]bool{}
	for f := range r.node.Members() {
		if f.XML().Mode == schema.XMLAttr { // as encoding/xml does for any attribute at all
			r.embed(f, made)
		}
	}
	if len(names) > 0 {
		r.Line("switch string(d.AttrName(n)) {")
		for _, name := range names {
			r.Line("case %q:", name)
			r.namedAttr(byName[name])
		}
		r.Line("}")
	}
	if rest == nil {
		r.Line("d.UnknownAttr(i, n)")
	} else {
		r.embed(rest, made)
		r.attr(rest)
	}
	r.Line("}")
}

// namedAttr gives an attribute to each field of its name that allows its namespace.
func (r *structReader) namedAttr(fields []*schema.Field) {
	always := slices.ContainsFunc(fields, func(f *schema.Field) bool { return f.XML().Space == "" })
	for _, f := range fields {
		var inSpace []string
		if space := f.XML().Space; space != "" {
			inSpace = append(inSpace, emit.Call("d.AttrIn", "n", strconv.Quote(space)))
		}
		r.If(inSpace, func() {
			r.attr(f)
			if !always {
				r.Line("continue")
			}
		})
	}
	if always {
		r.Line("continue")
	}
}

func (r *structReader) attr(f *schema.Field) {
	if a := r.reach(f); a.Unchecked || !f.XML().Regular || !r.isGenerated(f.Node) {
		r.Line("d.ReflectAttr(i, n, %s)", a.Address)
	} else {
		r.text(f.Node, "d.Attr(i, n)", a.Address)
	}
}

// text reads the text that a call gives. Where the position is needed more than once, the call stands by itself.
func (r *structReader) text(n *schema.Node, given, address string) {
	if constant := r.Runtime("Given"); given != constant && n.Elem != nil && !n.ReadsBytes() {
		r.Line("%s", given)
		given = constant
	}
	r.Line("%s", r.decodeCall(n, given, address))
}

// isGenerated reports whether text is read into a node without the engine.
func (r *structReader) isGenerated(n *schema.Node) bool {
	for part := range emit.ElemChain(n) {
		if part.Elem != nil && r.whyEngine(part) != "" {
			return false
		}
	}
	return true
}

func (r *structReader) content() {
	kept := slices.DeleteFunc([]keptField{
		{r.node.FirstXML(schema.XMLCharData, schema.XMLCDATA), "KeepText", "CharData"},
		{r.node.FirstXML(schema.XMLComment), "KeepComments", "Comments"},
		{r.node.FirstXML(schema.XMLInner), "KeepInner", "Inner"},
	}, func(k keptField) bool { return k.field == nil })
	rest := r.node.FirstXML(schema.XMLAny)
	if rest != nil {
		r.embed(rest, r.made)
	}
	var flags []string
	for _, k := range kept {
		r.embed(k.field, r.made)
		flags = append(flags, r.Runtime(k.keep))
	}
	keep := cmp.Or(strings.Join(flags, "|"), "0")
	if len(kept) > 0 {
		r.Line("body := d.Body(i, %s)", keep)
	}
	r.Line("var ok bool")
	r.children(r.node.XMLRoutes(), keep, rest)
	for _, k := range kept {
		r.kept(k)
	}
}

// children writes the loop over the children of the struct's element, or of a parent within it.
func (r *structReader) children(routes []schema.XMLRoute, keep string, rest *schema.Field) {
	other := func() {
		if rest == nil {
			r.Line("i = d.Unknown(i)")
		} else {
			r.element(rest)
		}
	}
	r.Line("for {\nif i, ok = d.Next(i, %s); !ok {\nbreak\n}", keep)
	defer r.Line("}")
	if len(routes) == 0 {
		other()
		return
	}
	r.Line("switch string(d.Local()) {")
	for len(routes) > 0 {
		name := routes[0].Name
		hasName := func(route schema.XMLRoute) bool { return route.Name == name }
		r.Line("case %q:", name)
		r.choose(slices.DeleteFunc(slices.Clone(routes), func(route schema.XMLRoute) bool { return !hasName(route) }), other)
		routes = slices.DeleteFunc(routes, hasName)
	}
	r.Line("default:")
	other()
	r.Line("}")
}

// choose takes the first of the routes of one name that allows the child's namespace.
func (r *structReader) choose(routes []schema.XMLRoute, other func()) {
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
	r.Line("switch {")
	for _, route := range routes {
		if route.Space == "" { // the last, since it hides any other
			other = func() { take(route) }
			break
		}
		r.Line("case d.In(%q):", route.Space)
		take(route)
	}
	r.Line("default:")
	other()
	r.Line("}")
}

func (r *structReader) element(f *schema.Field) {
	r.embed(f, map[string]bool{})
	a := r.reach(f)
	if f.IsNullInXML() {
		r.Line("if d.Null(i, %s) {\ni = d.Skip(i)\ncontinue\n}", a.Address)
	}
	if a.Unchecked {
		r.Line("i = d.Reflect(i, %s)", a.Address)
	} else {
		r.Line("i = %s", r.decodeCall(f.Node, "i", a.Address))
	}
}

func (r *structReader) kept(k keptField) {
	f, given := k.field, emit.Call("d."+k.take, "body")
	if f.Tracked() { // which counts as absent where there is no text
		r.Line("if %s; d.HasText() {", given)
		defer r.Line("}")
		given = r.Runtime("Given")
	}
	switch a, x := r.reach(f), f.XML(); {
	case a.Unchecked || !x.Regular || !r.isGenerated(f.Node):
		r.Line("d.ReflectText(%s, %s, %s)", given, r.mode(x.Mode), a.Address)
	case !x.Mode.IsText() && f.Node.Kind == reflect.Slice:
		r.Line("d.RawBytes(%s, %s)", given, a.Address)
	default:
		r.text(f.Node, given, a.Address)
	}
}
