package emit

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// A Unit is the part of a file that serves one format. It writes each declaration on first demand,
// so following the calls from the roots walks the plan, and meets each type once.
type Unit struct {
	*Output
	backend      *Backend
	format       *catalog.Format
	roots        []Root
	isRoot       map[*schema.Node]bool
	fingerprints map[*schema.Node]uint64
}

// A declarationKey identifies one of the things that a file may declare for a type. It has the node's fingerprint
// in place of the node, so the formats of a family share all declarations for which their plans agree.
type declarationKey struct {
	family, role string
	typ          schema.Type
	fingerprint  uint64
}

// A declaration is a function or a variable of the file.
type declaration struct {
	family, stem, name string
	write              func(c *Code, name string)
	code               Code
}

// newUnit plans the roots of one format, and reports the mistakes in all that they reach.
func newUnit(o *Output, b *Backend, format *catalog.Format) *Unit {
	u := &Unit{Output: o, backend: b, format: format, isRoot: map[*schema.Node]bool{}, fingerprints: map[*schema.Node]uint64{}}
	plan, checked := schema.NewPlan(format.Format, o.Dialect), map[*schema.Node]bool{}
	for _, r := range o.Roots {
		if !slices.Contains(r.Formats, format.Name) {
			continue
		}
		r.Node = plan.Generated(o.universe.Of(r.Type))
		if u.isRoot[r.Node] { // a type may be marked, and an alias of it too
			continue
		}
		u.isRoot[r.Node] = true
		u.roots = append(u.roots, r)
		u.checkValue(r.Node, r.Pos, "type "+r.Node.Type.String(), true)
		u.checkReached(r.Node, r.Pos, checked)
	}
	return u
}

// Format returns the unit's format.
func (u *Unit) Format() *catalog.Format { return u.format }

// IsRoot reports whether the user asked this file for a node's type.
func (u *Unit) IsRoot(n *schema.Node) bool { return u.isRoot[n] }

// Runtime spells a name of the family's runtime package.
func (u *Unit) Runtime(name string) string {
	return u.Import(u.format.Runtime(), u.backend.Family+"rt") + "." + name
}

// Declare returns the name of what plays a role for a node, such as its Encode function or its Keys.
// The first time, it queues write to declare that name.
func (u *Unit) Declare(role string, n *schema.Node, write func(c *Code, name string)) string {
	key := declarationKey{u.backend.Family, role, n.Type, u.fingerprint(n)}
	name, ok := u.names[key]
	if !ok {
		stem := u.stem(typeinfo.Go(n.Type))
		name = u.declare(key.family + role + stem)
		u.names[key] = name
		u.declarations = append(u.declarations, &declaration{family: key.family, stem: stem, name: name, write: write})
	}
	return name
}

func (u *Unit) fingerprint(n *schema.Node) uint64 {
	sum, known := u.fingerprints[n]
	if !known {
		sum = schema.Fingerprint(n, u.uncheckedIDs)
		u.fingerprints[n] = sum
	}
	return sum
}

// writeDeclarations writes all that is queued, in the order of the types' names. The order
// in which they were met would move whole functions whenever a field is added.
func (o *Output) writeDeclarations(c *Code) {
	for i := 0; i < len(o.declarations); i++ { // writing one may queue more
		d := o.declarations[i]
		d.write(&d.code, d.name)
	}
	slices.SortFunc(o.declarations, func(a, b *declaration) int {
		return cmp.Or(cmp.Compare(a.family, b.family), cmp.Compare(a.stem, b.stem), cmp.Compare(a.name, b.name))
	})
	for _, d := range o.declarations {
		c.Line("%s", &d.code)
	}
}

// Directions returns the usual fields of a registration, for the directions that are being generated.
func (u *Unit) Directions(n *schema.Node, encoder func(n *schema.Node, addressable bool) string, decoder func(*schema.Node) string) []string {
	var fields []string
	if u.Only.Encodes() {
		fields = append(fields, "Encode: "+encoder(n, true))
		if n.DependsOnAddress() {
			fields = append(fields, "EncodeValue: "+encoder(n, false))
		}
	}
	if u.Only.Decodes() {
		fields = append(fields, "Decode: "+decoder(n))
	}
	return fields
}

// checkReached reports the mistakes in all that n reaches. It stops at fields that differ between builds, so that the output does not.
func (u *Unit) checkReached(n *schema.Node, fallback token.Pos, checked map[*schema.Node]bool) {
	if n == nil || checked[n] {
		return
	}
	checked[n] = true
	u.checkReached(n.Elem, fallback, checked)
	u.checkReached(n.Key, fallback, checked)
	for _, problem := range n.OwnProblems() {
		u.Notef(Position(problem.Field, fallback), Error, "%v", problem)
	}
	if why := n.Packed().Unwritable; why != "" && n.Encode == schema.NoMethod { // no error, since it must still read stored data
		u.Notef(fallback, Warning, "%s cannot write %v: %s", u.format.Name, n.Type, why)
	}
	for f := range n.Members() {
		pos, own := Position(f.Declared(), fallback), u.Owns(f.Declared())
		if f.OptLacksOmitZero && u.format.Format == schema.JSON && own {
			u.Notef(pos, Warning, "%s: add omitzero to its json tag, or encoding/json will write it as null when it is absent", Describe(f))
		}
		u.checkValue(f.Node, pos, Describe(f), own)
		if why := u.platformDependence(typeinfo.Var(f.Declared()).Type(), f.Node); why != "" {
			u.unchecked[f.Declared().ID()] = why
		} else {
			u.checkReached(f.Node, fallback, checked)
		}
	}
}

// checkValue looks at a field or root, down to the next struct. Only what is the user's own gets a warning.
func (u *Unit) checkValue(n *schema.Node, pos token.Pos, what string, own bool) {
	for n := range ElemChain(n) {
		switch {
		case n.Kind == reflect.Invalid || n.Kind == reflect.Map && n.Type.Key().Kind() == reflect.Invalid:
			u.Notef(pos, Error, "%s cannot be generated, because its type has an error", what)
		case own && n.Unsupported():
			u.Notef(pos, Warning, "%s: %s cannot hold %v, so a value that has one fails to encode", what, u.format.Name, n.Type)
		}
	}
}

// WarnOfFlaw warns of a root that the unit's format cannot hold. The verdict is such as "cannot be used with".
func (u *Unit) WarnOfFlaw(r Root, flaw *schema.Flaw, verdict string) {
	pos := r.Pos
	if flaw.Field != nil && u.Owns(flaw.Field.Declared()) {
		pos = Position(flaw.Field.Declared(), pos)
	}
	u.Notef(pos, Warning, "type %v %s %s: %v", r.Node.Type, verdict, u.format.Name, flaw)
}

// Unless reports whether a root gets code, which it does unless why is a reason to leave it to the engine.
func (u *Unit) Unless(r Root, why string) bool {
	if why != "" {
		u.Notef(r.Pos, Fallback, "type %v is left to the engine: %s", r.Node.Type, why)
	}
	return why == ""
}

// Owns reports whether a field is declared in the user's package.
func (o *Output) Owns(field schema.Step) bool { return o.isLocal(typeinfo.Var(field)) }

// Position returns where a field is declared, if that is known.
func Position(field schema.Step, fallback token.Pos) token.Pos {
	if pos := typeinfo.Var(field).Pos(); pos.IsValid() {
		return pos
	}
	return fallback
}

// Describe names a field in a note.
func Describe(f *schema.Field) string {
	if owner := f.Declared().Owner; owner.Name() != "" {
		return "field " + owner.String() + "." + f.Declared().Name
	}
	return "field " + f.Declared().Name
}
