package shape

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// Options are those of the calls that a shape is true for.
type Options struct {
	// Reading asks for what is accepted, in place of what is produced.
	Reading bool
	// NilAsEmpty and DisallowUnknownFields are those of package json.
	NilAsEmpty, DisallowUnknownFields bool
}

// A Document is the shapes of some types, with the definitions that they refer to.
type Document struct {
	Options
	// Roots are references, except for types without a name.
	Roots []Shape
	// Definitions are in the order of their names.
	Definitions []*Definition
	Findings    []Finding
}

// A Root is a type to describe, as a call that is given a pointer to it would treat it.
type Root struct {
	Plan *schema.Plan
	Type schema.Type
}

// Describe returns the shapes of some types. Its error joins the mistakes in their tags and unions.
func Describe(roots []Root, source about.Source, options Options) (*Document, error) {
	b := &builder{Document: Document{Options: options}, source: source, defined: map[definitionKey]*Definition{}, found: map[schema.Type]bool{}}
	for _, root := range roots {
		b.plan, b.home = root.Plan, root.Type.PkgPath()
		b.Roots = append(b.Roots, b.root(root.Plan.Root(root.Type)))
	}
	claims := make([]about.Claim, len(b.Definitions))
	for i, d := range b.Definitions {
		claims[i] = d.claim
	}
	for i, name := range about.Settle(claims) {
		b.Definitions[i].Name = name
	}
	slices.SortFunc(b.Definitions, func(a, b *Definition) int { return cmp.Compare(a.Name, b.Name) })
	return &b.Document, errors.Join(b.errs...)
}

type builder struct {
	Document
	source about.Source
	// plan and home are those of the current root, and via is the innermost field on the way from it.
	plan *schema.Plan
	home string
	via  *schema.Field

	defined map[definitionKey]*Definition
	found   map[schema.Type]bool
	errs    []error
}

// A value is a node where it stands. A method with a pointer receiver is out of reach of one that is not addressable.
type value struct {
	*schema.Node
	addressable bool
}

// A definitionKey has all that can give one type several shapes.
type definitionKey struct {
	plan    *schema.Plan
	typ     schema.Type
	method  schema.Method
	style   schema.Style
	byValue bool
	// union and variant are set for the object that has a union's key too.
	union   schema.Type
	variant string
}

func (b *builder) root(n *schema.Node) Shape {
	v := value{n, true}
	if n.Type.Name() == "" || b.isNamed(v) {
		return b.of(v)
	}
	s := b.define(b.keyOf(v), func() Shape { return b.expand(v) })
	s.Null = b.takesNull(v)
	return s
}

// of returns the shape of a value.
func (b *builder) of(v value) Shape {
	s := b.present(v)
	s.Null = s.Null || b.takesNull(v)
	return s
}

// present is of without the null that stands for nil, or that reading passes over.
func (b *builder) present(v value) Shape {
	if b.isNamed(v) {
		return b.define(b.keyOf(v), func() Shape { return b.expand(v) })
	}
	return b.expand(v)
}

func (b *builder) takesNull(v value) bool {
	switch method := b.methodOf(v); {
	case v.Kind == reflect.Pointer || v.Kind == reflect.Interface || v.Builtin == schema.Opt:
		return true
	case b.Reading:
		return method == schema.NoMethod || method == schema.UnmarshalText || v.Builtin == schema.Time
	default:
		return method == schema.NoMethod && (v.Kind == reflect.Slice || v.Kind == reflect.Map) && !b.NilAsEmpty && v.Rules != schema.JSONv2.Rules
	}
}

func (b *builder) methodOf(v value) schema.Method {
	if b.Reading {
		return v.Decode
	}
	return v.Encoder(v.addressable)
}

// isNamed reports whether a value has a definition. A type that can hold itself always has.
func (b *builder) isNamed(v value) bool {
	switch _, isKnown := knownShapes[schema.FullName(v.Type)]; {
	case v.Type.PkgPath() == "" || v.Builtin != schema.Ordinary || isKnown || schema.IsDuration(v.Type) || schema.IsColumn(v.Type):
		return false
	case v.Kind == reflect.Interface:
		union, _ := b.source.Union(v.Type)
		return union != nil || b.source.Type(v.Type).Forms != nil
	}
	return v.Style.Format == ""
}

func (b *builder) keyOf(v value) definitionKey {
	key := definitionKey{plan: b.plan, typ: v.Type, method: b.methodOf(v), style: v.Style}
	key.style.Intern, key.style.NoCopy = false, false
	if key.method != schema.NoMethod || v.Kind == reflect.Struct {
		key.style = schema.Style{}
	}
	key.byValue = !b.Reading && !v.addressable && v.DependsOnAddress()
	return key
}

// define returns a reference to a definition, which it makes on first use.
func (b *builder) define(key definitionKey, expand func() Shape) Shape {
	d := b.defined[key]
	if d == nil {
		known := b.source.Type(key.typ)
		d = &Definition{Comment: known.Comment, claim: b.claimOf(key, cmp.Or(known.Name, about.NameOf(key.typ)))}
		b.defined[key] = d
		b.Definitions = append(b.Definitions, d)
		d.Shape = expand()
	}
	d.uses++
	return Shape{Kind: Reference, Definition: d}
}

func (b *builder) claimOf(key definitionKey, name string) about.Claim {
	claim := about.Claim{Names: about.Qualified(name, key.typ.PkgPath())}
	if key.typ.PkgPath() != b.home {
		claim.Rank = 1
	}
	switch {
	case key.union != nil:
		return about.Claim{Names: slices.Insert(about.Qualified(about.NameOf(key.union)+name, key.union.PkgPath()), 0, name), Rank: 2}
	case key.byValue:
		return about.Claim{Names: slices.Insert(about.Qualified(name+"ByValue", key.typ.PkgPath()), 0, name), Rank: 2}
	}
	return claim
}

// expand returns what present refers to. It goes through the cases in the order in which the engine does.
func (b *builder) expand(v value) Shape {
	switch method := b.methodOf(v); {
	case v.Endless, v.Sealed && v.Kind == reflect.Pointer && b.Reading:
		return Shape{}
	case v.Kind == reflect.Pointer && method != schema.NoMethod:
		return b.of(value{b.plan.Root(v.Type.Elem()), true})
	case v.Kind == reflect.Pointer, v.Builtin == schema.Opt:
		return b.of(value{v.Elem, true})
	case v.Builtin == schema.Time:
		return b.time(v.Style.Format)
	case method != schema.NoMethod:
		return b.byMethod(v.Type, method)
	case v.Delegated != "":
		return b.delegated(v.Node)
	case v.Kind == reflect.Interface:
		return b.dynamic(v.Type)
	case v.Kind == reflect.Struct:
		return b.object(v)
	case v.Kind == reflect.Slice, v.Kind == reflect.Array:
		return b.list(v)
	case v.Kind == reflect.Map:
		return b.mapping(v)
	case schema.IsScalar(v.Kind):
		return b.scalar(v.Node)
	}
	return b.unsupported(v.Type)
}

// note records the first finding of a type.
func (b *builder) note(t schema.Type, reason string) {
	if !b.found[t] {
		b.found[t] = true
		b.Findings = append(b.Findings, Finding{t, b.via, reason})
	}
}

func (b *builder) unsupported(t schema.Type) Shape {
	b.note(t, "JSON cannot hold "+t.String()+`, so the schema admits no value for it; tag the field json:"-"`)
	return Shape{}
}

// delegated describes what is left to encoding/json/v2, which refuses a duration and a kind that JSON lacks.
func (b *builder) delegated(n *schema.Node) Shape {
	if n.Kind != reflect.Struct && n.Kind != reflect.Map {
		b.note(n.Type, "the schema admits no value for "+n.Type.String()+": "+n.Delegated)
		return Shape{}
	}
	b.note(n.Type, n.Type.String()+" is described as any value, since encoding/json/v2 handles it: "+n.Delegated)
	return Shape{Kind: Any}
}

func (b *builder) list(v value) Shape {
	if b.Reading && v.ReadsBytes() && v.Style.Format != "" || !b.Reading && (v.WritesBytes() || v.ReadsBytes() && v.Style.Format != "") {
		return b.bytes(v.Node)
	}
	s := Shape{Kind: Array, Elem: new(b.of(value{v.Elem, v.addressable || v.Kind == reflect.Slice}))}
	if b.Reading && v.ReadsBytes() {
		return either(b.bytes(v.Node), s)
	}
	s.Length, s.Sized = v.Len, v.Kind == reflect.Array && (!b.Reading || v.Rules.ExactArrays)
	return s
}

func (b *builder) mapping(v value) Shape {
	s, form := Shape{Kind: Object}, v.EncodeKey
	if b.Reading {
		form = v.DecodeKey
	}
	switch form {
	case schema.UnsupportedKey:
		return b.unsupported(v.Type)
	case schema.SignedKey, schema.UnsignedKey:
		s.Keys = new(b.integerText(form == schema.SignedKey, v.Rules))
	case schema.TextKey:
		if known := knownShapes[schema.FullName(v.Type.Key())]; known.Kind == String && known.Format != "" {
			s.Keys = &known
		}
	case schema.StringKey:
		if b.source.Type(v.Type.Key()).Closed {
			s.Keys = new(b.scalar(b.plan.Member(v.Type.Key())))
		}
	}
	s.Elem = new(b.of(value{v.Elem, false}))
	return s
}
