package emit

import (
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

const (
	rtPath      = schema.Module + "/rt"
	builtinPath = rtPath + "/builtin"
)

// A backend is a format that can be generated.
type backend struct {
	format *schema.Format
	// family names its runtime below rt, and begins the names of its functions.
	family string
	// constant is the format's name in a runtime that serves several.
	constant string
	// newWriter starts the format's part of a file.
	newWriter func(*unit) rootWriter
}

// A rootWriter writes one format's functions.
type rootWriter interface {
	// root returns the fields of a type's registration, and queues the functions that they name.
	root(n *schema.Node) (fields []string)
}

var backends = []backend{
	{schema.JSON, "json", "", newEmitter},
	{schema.MessagePack, "pack", "MessagePack", newEmitter},
	{schema.CBOR, "pack", "CBOR", newEmitter},
	{schema.Binc, "pack", "Binc", newEmitter},
	{schema.Simple, "pack", "Simple", newEmitter},
	{schema.CSV, "csv", "", newCSVEmitter},
	{schema.XML, "xml", "", newXMLEmitter},
	{schema.Fixed, "fixed", "", newFixedEmitter},
}

func (b backend) runtimePath() string { return rtPath + "/" + b.family }

// Formats returns the names of the formats that can be generated.
func Formats() []string {
	var names []string
	for _, b := range backends {
		names = append(names, b.format.Name)
	}
	return names
}

// Imports returns the Kiln packages that the output for some formats may import.
func Imports(formats []string) []string {
	paths := []string{rtPath, builtinPath}
	for _, b := range backends {
		if slices.Contains(formats, b.format.Name) && !slices.Contains(paths, b.runtimePath()) {
			paths = append(paths, b.runtimePath())
		}
	}
	return paths
}

// A unit is the part of a file that serves one format.
type unit struct {
	*output
	backend
	roots  []*root
	isRoot map[*schema.Node]bool
}

// runtime returns the name under which the file imports the format's runtime.
func (u *unit) runtime() string { return u.importPath(u.runtimePath(), u.family+"rt") }

// A root is a type to register in one format.
type root struct {
	Root
	node *schema.Node
}

// Code returns the source of a file's encoders and decoders, or nil if one of the notes is an Error.
func Code(f File) ([]byte, []Note) {
	o := newOutput(f)
	if f.Dialect.Rules.IsForeign() {
		o.dropRootsWithOwnMethods()
	}
	var units []*unit
	for _, b := range backends {
		units = append(units, o.plan(b))
	}
	if f.Taken("nil") {
		o.note(f.Roots[0].Pos, Error, "the package declares its own nil, which generated code cannot work around")
	}
	if o.failed() {
		return nil, o.notes
	}

	for _, u := range units {
		o.inPacked = u.format.Packed
		u.emit()
	}
	return o.finish(o.head())
}

// plan builds the nodes of one format's roots, and reports the mistakes in all that they reach.
func (o *output) plan(b backend) *unit {
	u, plan := &unit{output: o, backend: b, isRoot: map[*schema.Node]bool{}}, schema.NewPlan(b.format, o.Dialect)
	checked := map[*schema.Node]bool{}
	for _, r := range o.Roots {
		if !slices.Contains(r.Formats, b.format.Name) {
			continue
		}
		n := plan.Generated(o.universe.Of(r.Type))
		if u.isRoot[n] {
			continue
		}
		u.isRoot[n] = true
		u.roots = append(u.roots, &root{r, n})
		u.checkValue(n, r.Pos, "type "+n.Type.String(), true)
		u.checkReached(n, r.Pos, checked)
	}
	return u
}

// checkReached stops at fields that differ between builds, so that the output does not.
func (u *unit) checkReached(n *schema.Node, fallback token.Pos, checked map[*schema.Node]bool) {
	if n == nil || checked[n] {
		return
	}
	checked[n] = true
	u.checkReached(n.Elem, fallback, checked)
	u.checkReached(n.Key, fallback, checked)
	for _, problem := range n.OwnProblems() {
		u.note(positionOf(problem.Field, fallback), Error, "%v", problem)
	}
	if why := n.Packed().Unwritable; why != "" && n.Encode == schema.NoMethod { // no error, since it must still read stored data
		u.note(fallback, Warning, "%s cannot write %v: %s", u.format.Name, n.Type, why)
	}
	for f := range n.Members() {
		declared := typeinfo.Var(f.Declared())
		if f.OptLacksOmitZero && u.format == schema.JSON && u.isLocal(declared) {
			u.note(positionOf(f.Declared(), fallback), Warning, "%s: add omitzero to its json tag, or encoding/json will write it as null when it is absent", describeField(f))
		}
		u.checkValue(f.Node, positionOf(f.Declared(), fallback), describeField(f), u.isLocal(declared))
		if why := u.platformDependence(declared.Type(), f.Node); why != "" {
			u.unchecked[f.Declared().ID()] = why
		} else {
			u.checkReached(f.Node, fallback, checked)
		}
	}
}

// checkValue looks at a field or root, down to the next struct. Only what is the user's own gets a warning.
func (u *unit) checkValue(n *schema.Node, pos token.Pos, what string, own bool) {
	for n := range elemChain(n) {
		switch {
		case n.Kind == reflect.Invalid || n.Kind == reflect.Map && n.Type.Key().Kind() == reflect.Invalid:
			u.note(pos, Error, "%s cannot be generated, because its type has an error", what)
		case own && n.Unsupported():
			u.note(pos, Warning, "%s: %s cannot hold %v, so a value that has one fails to encode", what, u.format.Name, n.Type)
		}
	}
}

func positionOf(step schema.Step, fallback token.Pos) token.Pos {
	if pos := typeinfo.Var(step).Pos(); pos.IsValid() {
		return pos
	}
	return fallback
}

func describeField(f *schema.Field) string {
	if owner := f.Declared().Owner; owner.Name() != "" {
		return "field " + owner.String() + "." + f.Declared().Name
	}
	return "field " + f.Declared().Name
}

// A registration is one call of a runtime's Register.
type registration struct {
	family      string
	typ         schema.Type
	fingerprint uint64
	formats     []string // constants, in a runtime that serves several
	code        string   // the type of its argument
	fields      []string // those that name functions
}

// emit writes the unit's functions, and adds their registrations. A type whose
// plan is that of an earlier format of the family shares that one's functions.
func (u *unit) emit() {
	g, unchecked := u.newWriter(u), slices.Sorted(maps.Keys(u.unchecked))
	outlined := map[*schema.Node]bool{}
	for _, r := range u.roots {
		if why := u.whyNotRoot(r); why != "" {
			u.note(r.Pos, Fallback, "type %v is left to the engine: %s", r.node.Type, why)
			continue
		}
		u.explain(r.node, r.Pos, "part of type "+r.node.Type.String())
		fingerprint := schema.Fingerprint(r.node, unchecked)
		at := slices.IndexFunc(u.registrations, func(other *registration) bool {
			return other.fingerprint == fingerprint && other.typ == r.node.Type && other.family == u.family
		})
		if at < 0 {
			at = len(u.registrations)
			code := u.runtime() + ".Code[*" + u.spell(r.node) + "]"
			u.registrations = append(u.registrations, &registration{u.family, r.node.Type, fingerprint, nil, code, g.root(r.node)})
			u.drain()
		}
		if shared := u.registrations[at]; u.constant != "" {
			shared.formats = append(shared.formats, u.runtime()+"."+u.constant)
		}
		for n := range r.node.ReachableExcept(unchecked) {
			if n.HasOutline() && !outlined[n] {
				outlined[n], u.outlines[schema.Outline(n, unchecked)] = true, true
			}
		}
	}
}

func (o *output) register(c *code, r *registration) {
	runtime, _, _ := strings.Cut(r.code, ".")
	c.line("%s.Register(&%s, %s{", runtime, o.fileVar, r.code)
	if r.formats != nil {
		c.line("Formats: %s,", strings.Join(r.formats, " | "))
	}
	c.line("Fingerprint: %#016x,\n%s,\n})", r.fingerprint, strings.Join(r.fields, ",\n"))
}

// head returns what precedes the functions: the version guard and the registrations.
func (o *output) head() []byte {
	var head code
	o.guardVersion(&head)
	if len(o.registrations) > 0 {
		o.describeFile(&head)
		head.line("func init() {")
		for _, r := range o.registrations {
			o.register(&head, r)
		}
		head.line("}\n")
	}
	return head.Bytes()
}

var namingConstants = map[schema.Naming]string{schema.Snake: "SnakeCase", schema.Camel: "CamelCase", schema.Kebab: "KebabCase"}

func (o *output) describeFile(c *code) {
	c.line("var %s = %s.File{", o.fileVar, o.rt())
	c.line("Path: %q,", o.Package.Path()+"/"+o.Name)
	if o.Dialect.Rules.IsForeign() {
		c.line("Flags: %q,", o.Dialect.Flags())
	} else {
		for _, field := range o.dialectFields(o.rt) {
			c.line("%s,", field)
		}
	}
	if len(o.outlines) > 0 {
		c.line("Outlines: []%s%s,", o.predeclared("uint32"), list("%#08x", slices.Sorted(maps.Keys(o.outlines))))
	}
	if len(o.unchecked) > 0 {
		c.line("Unchecked: []%s%s,", o.predeclared("string"), list("%q", slices.Sorted(maps.Keys(o.unchecked))))
	}
	c.line("}\n")
}

// dialectFields spells the dialect as the fields of a literal. The constants are those of the package that from imports.
func (o *output) dialectFields(from func() string) (fields []string) {
	if o.Dialect.Naming != schema.GoName {
		fields = append(fields, "Naming: "+from()+"."+namingConstants[o.Dialect.Naming])
	}
	if o.Dialect.OmitEmpty {
		fields = append(fields, "OmitEmpty: "+o.boolean(true))
	}
	if o.Dialect.Tags != "" {
		fields = append(fields, "Tags: "+strconv.Quote(o.Dialect.Tags))
	}
	return fields
}
