package schema

import (
	"reflect"
	"slices"
)

// This file holds the steps of planning that go by the rules of another library.

// choose returns the strongest method of a set in each direction.
func (p *Plan) choose(set Method) MethodPair {
	switch {
	case !p.rules.Foreign:
		return p.format.choose(set)
	case p.format.Packed:
		return p.chooseAmong(set, p.rules.PackedMethods...)
	}
	return p.chooseAmong(set, p.rules.TextMethods...)
}

func (p *Plan) chooseAmong(set Method, pairs ...MethodPair) MethodPair {
	if p.rules.WholePairs {
		return chooseWhole(set, pairs...)
	}
	return chooseHalves(set, pairs...)
}

// keptBesideGenerated returns the methods that still count for a type once it has generated ones.
func (p *Plan) keptBesideGenerated(t Type) Method {
	kept := p.rules.OutranksGenerated
	for _, own := range []Method{p.rules.Own.Encode, p.rules.Own.Decode} {
		if t.Declares(p.rules, own) {
			kept |= own
		}
	}
	return kept
}

func (p *Plan) numberBuiltin() Builtin {
	switch {
	case !p.rules.NumberIsText:
		return Number
	case p.rules.Coerces: // so any string takes a number
		return Ordinary
	}
	return NumberText
}

// planForeignElements settles the form of a slice or an array.
func (p *Plan) planForeignElements(n *Node) {
	n.MapBySlice = n.Type.WrittenMethods(n.Rules).Has(MapBySlice)
	switch elem := n.Type.Elem(); {
	case elem.Kind() != reflect.Uint8 || elem.PkgPath() != "" || n.Style.Format != "" || p.format.Packed:
	case p.dialect.Has(BytesAsText):
		n.Style.Format = "string"
	case n.Kind == reflect.Array:
		n.Style.Format = "base64"
	}
}

// planForeignKey gives a map of a text format the form of its keys, or else their node.
func (p *Plan) planForeignKey(n *Node, key Type) {
	methods := key.WrittenMethods(n.Rules)
	if p.rules.BareKeys {
		n.Key = p.node(key, asMember, Style{})
		if key.Kind() == reflect.String && n.Key.Encode == NoMethod && !n.Key.Extensible && !p.dialect.Has(StringsAsBytes) {
			n.Key, n.EncodeKey, n.DecodeKey = nil, StringKey, StringKey
		}
		return
	}
	n.EncodeKey, n.DecodeKey = keyFormOf(key.Kind()), keyFormOf(key.Kind())
	if methods.Has(MarshalText) {
		n.EncodeKey = TextKey
	}
	if methods.Has(UnmarshalText) {
		n.DecodeKey, n.KeyDecoder = TextKey, UnmarshalText
	}
	if n.EncodeKey == UnsupportedKey || n.DecodeKey == UnsupportedKey {
		if IsFloat(key.Kind()) || p.choose(methods) != (MethodPair{}) {
			n.Key = p.node(key, asMember, Style{Quoted: true})
		}
	}
}

// beginForeignStruct settles what holds for a struct as a whole, and returns the defaults of its fields.
func (p *Plan) beginForeignStruct(n *Node) (defaults structOptions) {
	n.Extra = p.chooseAmong(n.Type.WrittenMethods(n.Rules), p.rules.Extra)
	if p.dialect.Has(DisallowUnknown) {
		n.Extra.Decode = NoMethod
	}
	for f := range FieldsOf(n.Type) {
		if p.rules.RenewsEmbedded && f.Embedded && f.Type.Kind() == reflect.Pointer {
			n.Renewed = append(n.Renewed, f)
		}
	}
	if p.rules.PlanStruct != nil {
		given := p.rules.PlanStruct(p.dialect, n)
		defaults = structOptions{omitEmpty: given.OmitEmpty, integerKeys: given.IntegerKeys, toArray: given.ToArray}
	}
	return defaults
}

// skippedNames adds to hidden the Go names of the fields that a tag leaves out.
func (p *Plan) skippedNames(steps []Step, hidden []string) []string {
	hidden = slices.Clip(hidden)
	for _, step := range steps {
		if p.rules.SkipHides && step.Exported && !step.Embedded && p.rules.ReadTag(p.dialect, step.Tag).Skip {
			hidden = append(hidden, step.Name)
		}
	}
	return hidden
}

// withLenientStyle adds to a field's style what fits of the options in another library's tag.
func withLenientStyle(tag fieldTag, t Type) Style {
	style, lenient := tag.style, tag.lenientStyle
	style.Quoted, style.EmptyIsNil = lenient.Quoted, lenient.EmptyIsNil
	if leafOf(t).Kind() == reflect.String {
		style.Intern, style.NoCopy = style.Intern || lenient.Intern, style.NoCopy || lenient.NoCopy
	}
	return style
}
