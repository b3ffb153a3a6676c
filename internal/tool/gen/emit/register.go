package emit

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
	"github.com/kiln/kiln/rt"
)

// This file ties the output to the runtime: it registers the roots, and guards against another version.

// A registration is one call of a runtime's Register.
type registration struct {
	unit        *Unit // that wrote its functions
	node        *schema.Node
	fingerprint uint64
	formats     []string // constants, in a runtime that serves several
	code        string   // the type of its argument
	functions   []string // the fields that name them
}

// emit writes the unit's functions, and adds their registrations.
func (u *Unit) emit() {
	emitter, unchecked := u.backend.New(u), u.uncheckedIDs
	outlined := map[*schema.Node]bool{}
	for _, asked := range u.roots {
		r, ok := emitter.Select(asked)
		if !ok || !u.Unless(r, u.whyNotRoot(r)) {
			continue
		}
		u.explain(r.Node, r.Pos, "part of type "+r.Node.Type.String())
		u.register(emitter, r.Node)
		for n := range r.Node.ReachableExcept(unchecked) {
			if n.HasOutline() && !outlined[n] {
				outlined[n] = true
				u.outlines[schema.Outline(n, unchecked)] = true
			}
		}
	}
}

// register adds a root. If its plan is that of an earlier format of the family, it shares that one's
// registration, and adds only the functions that know their format.
func (u *Unit) register(emitter Emitter, n *schema.Node) {
	fingerprint := u.fingerprint(n)
	at := slices.IndexFunc(u.registrations, func(r *registration) bool {
		return r.fingerprint == fingerprint && r.node.Type == n.Type && r.unit.backend == u.backend
	})
	if at < 0 {
		at = len(u.registrations)
		code := u.Runtime("Code") + "[*" + u.Spell(n) + "]"
		u.registrations = append(u.registrations, &registration{unit: u, node: n, fingerprint: fingerprint, code: code})
	}
	r := u.registrations[at]
	for _, field := range emitter.Functions(n) {
		if !slices.Contains(r.functions, field) {
			r.functions = append(r.functions, field)
		}
	}
	if u.backend.SharesRuntime {
		r.formats = append(r.formats, u.Runtime(u.format.Title))
	}
}

func (r *registration) write(c *Code) {
	c.Line("%s(&%s, %s{", r.unit.Runtime("Register"), r.unit.fileVar, r.code)
	if r.formats != nil {
		c.Line("Formats: %s,", strings.Join(r.formats, " | "))
	}
	c.Line("Fingerprint: %#016x,\n%s,\n})", r.fingerprint, strings.Join(r.functions, ",\n"))
}

// minOnDemand is how many types a file must have for them to register themselves, which lets the linker drop
// the unused ones: see [registry.OnDemand]. With fewer there is little to drop, and the types get no method.
const minOnDemand = 32

// writeRegistrations writes the init function, and the methods of the types that it leaves to register themselves.
func (o *Output) writeRegistrations(c *Code) {
	var onDemand []*schema.Node // one for each type
	byType := map[schema.Type][]*registration{}
	for _, r := range o.registrations {
		t := r.node.Type
		if named, _ := o.receiverOf(typeinfo.Go(t)); named == nil || !registry.CanRegisterItself(t) {
			continue
		}
		if byType[t] == nil {
			onDemand = append(onDemand, r.node)
		}
		byType[t] = append(byType[t], r)
	}
	large := len(onDemand) >= minOnDemand

	c.Line("func init() {")
	for _, r := range o.registrations {
		if !large || byType[r.node.Type] == nil {
			r.write(c)
		}
	}
	if !large {
		c.Line("}\n")
		return
	}
	// The interface needs a name, since go vet panics on the method expression of one that has none.
	method, registrant, all := o.declare("kilnRegister"), o.declare("kilnRegistrant"), o.declare("kilnTypes")
	c.Line("// The types register their own code when they are first used, so the linker can drop that of the others.")
	c.Line("%s(&%s, %s.%s, %s[%s]{})\n}\n", o.RT("RegisterOnDemand"), o.fileVar, registrant, method, o.RT("AllOf"), all)
	c.Line("type %s interface{ %s() }\n", registrant, method)
	c.Line("type %s struct{}\n\nfunc (%[1]s) Register() {", all)
	for _, n := range onDemand {
		c.Line("(*%s).%s(nil)", o.Spell(n), method)
	}
	c.Line("}\n")
	for _, n := range onDemand {
		c.Line("func (*%s) %s() {", o.Spell(n), method)
		for _, r := range byType[n.Type] {
			r.write(c)
		}
		c.Line("}\n")
	}
}

func (o *Output) describeFile(c *Code) {
	c.Line("var %s = %s{", o.fileVar, o.RT("File"))
	c.Line("Path: %q,", o.Package.Path()+"/"+o.Name)
	if o.Dialect.Rules.IsForeign() {
		c.Line("Flags: %q,", o.Dialect.Flags())
	} else {
		for _, field := range o.dialectFields(o.RT, "true") {
			c.Line("%s,", field)
		}
	}
	if len(o.outlines) > 0 {
		c.Line("Outlines: []uint32{")
		for _, outline := range slices.Sorted(maps.Keys(o.outlines)) {
			c.Line("%#08x,", outline) // one to a line, so that a new one moves no other
		}
		c.Line("},")
	}
	if len(o.unchecked) > 0 {
		c.Line("Unchecked: %s,", Strings(o.uncheckedIDs))
	}
	c.Line("}\n")
}

var namingConstants = map[schema.Naming]string{schema.Snake: "SnakeCase", schema.Camel: "CamelCase", schema.Kebab: "KebabCase"}

// dialectFields spells the dialect as the fields of a literal, given how to spell a naming's constant and true.
func (o *Output) dialectFields(qualify func(constant string) string, yes string) []string {
	var fields []string
	if o.Dialect.Naming != schema.GoName {
		fields = append(fields, "Naming: "+qualify(namingConstants[o.Dialect.Naming]))
	}
	if o.Dialect.OmitEmpty {
		fields = append(fields, "OmitEmpty: "+yes)
	}
	if o.Dialect.Tags != "" {
		fields = append(fields, "Tags: "+strconv.Quote(o.Dialect.Tags))
	}
	return fields
}

// versionField is the field whose name is the runtime's version.
var versionField = reflect.TypeOf(rt.Version).Field(0).Name

// SkipTagPrefix begins the SkipTag of every version.
const SkipTagPrefix = "kiln_skip_"

// SkipTag is the build tag that leaves out all code generated for this version of the runtime.
var SkipTag = SkipTagPrefix + strings.ToLower(versionField)

// IsForAnotherRuntime reports whether a generated file uses the runtime, and was written for another version of it.
func IsForAnotherRuntime(content []byte) bool {
	return bytes.Contains(content, []byte(strconv.Quote(rtPath))) && !bytes.Contains(content, []byte(SkipTag))
}

// versionGuard returns the declaration that fails to compile against another runtime: see [rt.Version].
func (o *Output) versionGuard() string {
	const guard = `// This compiles only against the version of the runtime that it was written for.
var _ = struct {
%s struct{} %#q
}(%s)

//lint:file-ignore SA1019 A deprecated field is still part of its type's encoding.
`
	remedy := `kiln:"run go tool kiln gen ./... or, if this file is a dependency's, build with -tags ` + SkipTag + `"`
	return fmt.Sprintf(guard, versionField, remedy, o.RT("Version"))
}
