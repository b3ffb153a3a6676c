package shape

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file describes structs and unions.

func (b *builder) object(v value) Shape {
	for _, problem := range v.OwnProblems() {
		b.errs = append(b.errs, problem)
	}
	outer := b.via
	defer func() { b.via = outer }()

	s := Shape{Kind: Object, Open: b.Reading && !b.DisallowUnknownFields}
	var former []Member
	for i := range v.Fields {
		f := &v.Fields[i]
		if f.ReadOnly && !b.Reading {
			continue
		}
		b.via = f
		m := b.member(f, v.addressable)
		s.Members = append(s.Members, m)
		for _, alias := range m.Aliases {
			advice := fmt.Sprintf("Use %q.", f.Key)
			former = append(former, Member{Key: alias, Shape: m.Shape, Comment: about.Comment{Text: "Deprecated: " + advice, Deprecation: advice, Deprecated: true}})
		}
	}
	s.Members = append(s.Members, former...)
	if v.Unknown != nil && v.Unknown.Node.Elem != nil { // which it lacks if its tag is a mistake
		b.via = v.Unknown
		s.Open, s.Elem = false, new(b.of(value{v.Unknown.Node.Elem, false}))
	}
	return s
}

func (b *builder) member(f *schema.Field, addressable bool) Member {
	v := value{f.Node, addressable || f.BehindPointer()}
	m := Member{Key: f.Key, Comment: b.source.Field(f.Declared())}
	switch {
	case b.Reading && f.IsUnsettable():
	case f.Quoted && (b.Reading || v.Encoder(v.addressable) == schema.NoMethod):
		m.Shape = b.quoted(f.Node)
		m.Null = b.Reading || b.takesNull(v) && !omitsNil(f)
	case !b.Reading && omitsNil(f):
		m.Shape = b.present(v)
		m.Null = (m.Null || b.mayHoldNil(f.Node)) && !f.OmitEmptyOutput
	default:
		m.Shape = b.of(v)
	}
	if b.Reading {
		m.Required, m.Aliases = f.Required, f.Aliases
	} else {
		m.Required = !f.MayBeAbsent() || f.Node.Kind == reflect.Array && f.Node.Len > 0 && !f.OmitZero && !f.OmitEmptyOutput && !f.BehindPointer()
	}
	m.Default = defaultOf(f)
	return m
}

// omitsNil reports whether a field is left out whenever it is nil.
func omitsNil(f *schema.Field) bool {
	kind := f.Node.Kind
	return f.OmitEmpty || f.OmitEmptyOutput || f.OmitZero && (!f.HasIsZero || kind == reflect.Pointer || kind == reflect.Interface)
}

// mayHoldNil reports whether n is an interface that is written as null even though it is not nil itself.
func (b *builder) mayHoldNil(n *schema.Node) bool {
	if n.Kind != reflect.Interface {
		return false
	}
	union, _ := b.source.Union(n.Type)
	return union == nil || slices.ContainsFunc(union.Variants, func(v about.Variant) bool { return v.Type.Kind() == reflect.Pointer })
}

// dynamic describes an interface.
func (b *builder) dynamic(t schema.Type) Shape {
	union, err := b.source.Union(t)
	switch forms := b.source.Type(t).Forms; {
	case err != nil:
		b.errs = append(b.errs, err)
	case union != nil:
		return b.union(t, union)
	case t.NumMethod() > 0 && b.Reading:
		b.note(t, "only null is read into "+t.String()+", since no call of kiln.Union declares its variants")
		return Shape{}
	case forms != nil:
		return b.declared(forms)
	case t.NumMethod() > 0:
		b.note(t, t.String()+" is described as any value, since no call of kiln.Union declares its variants")
	}
	return Shape{Kind: Any}
}

func (b *builder) union(t schema.Type, union *about.Union) Shape {
	s := Shape{Kind: Union, Key: union.Key}
	var named []any
	for _, variant := range union.Variants {
		if !schema.IsFallback(variant.Type) {
			named = append(named, variant.Name)
			s.Names = append(s.Names, variant.Name)
		}
	}
	for _, variant := range union.Variants {
		n := b.plan.Root(variant.Type)
		v, name := value{b.plan.Root(schema.TargetOf(variant.Type)), n.Kind == reflect.Pointer}, constant(variant.Name)
		if schema.IsFallback(variant.Type) {
			name, s.Names = Shape{Kind: String, Excluded: named}, nil
			if _, err := v.KindField(union.Key); err != nil {
				b.errs = append(b.errs, err)
			}
		}
		key := b.keyOf(v)
		key.union, key.variant = t, variant.Name
		s.Options = append(s.Options, b.define(key, func() Shape { return b.variant(v, Member{Key: union.Key, Shape: name, Required: true}) }))
	}
	return s
}

// variant describes an object that starts with its union's key, in place of any member of its own that has it.
func (b *builder) variant(v value, key Member) Shape {
	s := b.expand(v)
	if s.Kind == Reference { // a directive has named a type
		s = s.Definition.Shape
	}
	if s.Kind != Object {
		s = Shape{Kind: Object, Elem: &Shape{Kind: Any}}
	}
	if own := slices.IndexFunc(s.Members, func(m Member) bool { return m.Key == key.Key }); own >= 0 {
		key.Comment = s.Members[own].Comment
		s.Members = slices.Concat(s.Members[:own], s.Members[own+1:])
	}
	s.Members, s.Null = slices.Concat([]Member{key}, s.Members), false
	return s
}
