package schema

import (
	"reflect"
	"slices"
	"strings"
)

// This file chooses the form that a type takes in the binary formats. docs/binary.md gives the order.

// Libraries are the methods that other libraries of the binary formats call.
const Libraries = MarshalCBOR | UnmarshalCBOR | MarshalMsgpack | UnmarshalMsgpack | MarshalMsg | UnmarshalMsg

// choosesForms reports whether the plan is that of a binary format, under Kiln's own rules.
func (p *Plan) choosesForms() bool { return p.format.Packed && !p.rules.Foreign }

func (m MethodPair) isWhole() bool { return m.Encode != NoMethod && m.Decode != NoMethod }

// jsonPair returns the JSON methods of a set.
func jsonPair(set Method) MethodPair {
	return chooseHalves(set, jsonMethods, MethodPair{MarshalJSONTo, UnmarshalJSONFrom})
}

// usableMethods returns the methods of *t that may stand for all of t.
func (p *Plan) usableMethods(t Type) Method {
	_, set := t.Methods()
	set &= writers | readers
	set &^= p.hidingMethods(t, set)
	var promoted Method
	for m := range set.each() {
		if len(PromotionPath(t, m)) > 0 {
			promoted |= m
		}
	}
	own := set &^ promoted
	switch hasPair := p.format.choose(own).isWhole(); {
	case promoted == NoMethod:
	case (hasPair || jsonPair(own).isWhole()) && p.declaresHiddenData(t):
		return own
	case hasPair: // which says more of t than another library's method of one of its parts does
		return set &^ (promoted & Libraries)
	}
	return set
}

// declaresHiddenData reports whether t has a field of its own that only its own methods can write.
func (p *Plan) declaresHiddenData(t Type) bool {
	for f, tag := range p.taggedFields(t) {
		hidden := !f.Exported && !f.Embedded || tag.skip && !tag.unknown && IsSkippedInJSON(f.Tag)
		if hidden && !f.holdsOptions() && !IsInert(f.Type) {
			return true
		}
	}
	return false
}

// IsSkippedInJSON reports whether a tag keeps its field out of JSON.
func IsSkippedInJSON(tag reflect.StructTag) bool { return tag.Get("json") == "-" }

// chooseForm returns the methods that write and read t. Without them it goes by its fields or its kind.
func (p *Plan) chooseForm(t Type) MethodPair {
	set := p.usableMethods(t)
	if set.Has(MarshalMsg|UnmarshalMsg) && p.msgpAddsNothing(t, set) {
		set &^= MarshalMsg | UnmarshalMsg
	}
	chosen := p.format.choose(set)
	if chosen == (MethodPair{NoMethod, UnmarshalText}) && set.Has(AppendText) {
		chosen.Encode = AppendText
	}
	json := jsonPair(set)
	switch {
	case chosen.isWhole() || set.Has(MarshalKiln|UnmarshalKiln):
	case json.Encode == NoMethod:
		if chosen == (MethodPair{MarshalText, NoMethod}) && !readsText(t) { // which is how JSON reads that text
			chosen.Decode = json.Decode
		}
	case !json.isWhole():
		if chosen.Encode == NoMethod && !chosen.Decode.Has(^UnmarshalText) && p.jsonKeepsMore(t, json.Encode, unexportedData) {
			chosen.Encode = json.Encode
		}
	case p.jsonKeepsMore(t, json.Encode, unexportedData|skippedField|dynamicType|unwritableKind):
		return json
	case chosen.Encode != NoMethod && !chosen.Encode.Has(Libraries) && !readsText(t):
		return json // since nothing would read what the other method writes
	}
	return chosen
}

// readsText reports whether t, by its kind, can be read from a string or bytes.
func readsText(t Type) bool { return t.Kind() == reflect.String || isBytes(t) }

// msgpAddsNothing reports whether t's MarshalMsg is msgp's output for the very data that Kiln writes
// without it. The two forms could not be told apart, and the method would pass over the kiln tags and the options.
func (p *Plan) msgpAddsNothing(t Type, set Method) bool {
	return isDeclaredIn(t, MarshalMsg, "_gen.go", "_gen_test.go", "_msgp.go", "generated.go") &&
		p.format.choose(set&^(MarshalMsg|UnmarshalMsg)) == MethodPair{} && p.lossOf(t)&unexportedData == 0
}

// jsonKeepsMore reports whether t's fields lose something, for one of some reasons, that its JSON method may keep.
func (p *Plan) jsonKeepsMore(t Type, method Method, reasons loss) bool {
	switch {
	case hidesAll(t):
		return true
	case isDeclaredIn(t, method, "_easyjson.go", "_ffjson.go"): // which is generated from the same fields
		return false
	}
	return p.lossOf(t)&reasons != 0 && !p.skipsOtherFieldsThanJSON(t, map[Type]bool{})
}

// skipsOtherFieldsThanJSON reports whether the format's own tag leaves out a field that t's JSON would show, or keeps one that it would drop.
func (p *Plan) skipsOtherFieldsThanJSON(t Type, seen map[Type]bool) bool {
	seen[t] = true
	for f, tag := range p.taggedFields(t) {
		target := TargetOf(f.Type)
		isPromoted := f.Embedded && target.Kind() == reflect.Struct && f.Tag == "" && !seen[target]
		if f.Exported && tag.skip != IsSkippedInJSON(f.Tag) || isPromoted && p.skipsOtherFieldsThanJSON(target, seen) {
			return true
		}
	}
	return false
}

// isDeclaredIn reports whether a method of t is declared in a file whose name ends in one of some ways.
func isDeclaredIn(t Type, m Method, suffixes ...string) bool {
	file := declarerOf(t, m).FileOf(m)
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(file, suffix) })
}

// Forms is what a binary format needs to know of a type that has methods, in order
// to read it from a value of another kind than the one that they write.
type Forms struct {
	// Usual is the node of a field that has no options.
	Usual *Node
	// Methods are those that may stand for the whole type.
	Methods Method
	// Plain is the node that goes by the type's fields or its kind. It is nil if the format cannot hold that.
	Plain *Node
	// PlainIsWhole says that Plain loses nothing.
	PlainIsWhole bool

	// Former and Flattened are set where Usual.HasFormer. In Flattened every embedded struct has its fields promoted.
	Former    Former
	Flattened *Node

	// Receivers has the way to each promoted method that passes an embedded pointer or interface, which may be nil.
	Receivers map[Method][]Step
	// Nullable marks a struct with a field Valid, like those of database/sql, whose zero value stands for null.
	Nullable bool
}

// Forms returns the forms of t, in the plan of a binary format.
func (p *Plan) Forms(t Type) *Forms {
	f := &Forms{Usual: p.Member(t), Methods: p.usableMethods(t), Nullable: hasValidField(t)}
	whole := p.lossOf(t) == 0
	if plain := p.node(t, asMember, Style{As: AsFields}); !plain.Unsupported() && len(plain.Problems()) == 0 {
		f.Plain, f.PlainIsWhole = plain, whole
	}
	if f.Usual.HasFormer {
		f.Former, f.Flattened = p.former(t, f, whole), p.flattened(t)
	}
	_, set := t.Methods()
	for m := range (set & (writers | readers)).each() {
		path := PromotionPath(t, m)
		if slices.ContainsFunc(path, func(s Step) bool { return s.Type.Kind() == reflect.Pointer || s.Type.Kind() == reflect.Interface }) {
			if f.Receivers == nil {
				f.Receivers = map[Method][]Step{}
			}
			f.Receivers[m] = path
		}
	}
	return f
}

func hasValidField(t Type) bool {
	for f := range FieldsOf(t) {
		if f.Name == "Valid" && f.Type.Kind() == reflect.Bool || f.Embedded && hasValidField(f.Type) {
			return true
		}
	}
	return false
}

// What follows finds what a binary format would lose of a type by writing its fields.

// A loss is a set of reasons for which a type's fields do not carry all that it holds.
type loss uint8

const (
	unexportedData loss = 1 << iota // in the type itself, or in a field that has no form of its own
	skippedField                    // one of its own fields is tagged "-"
	dynamicType                     // an interface with methods, whose value does not say which type to read it into
	unwritableKind                  // a complex number, or a function or channel that no tag leaves out
)

// lossOf returns what is lost by writing t by its fields or its kind.
func (p *Plan) lossOf(t Type) loss { return p.lossWithin(t, map[Type]bool{}) }

func (p *Plan) lossWithin(t Type, seen map[Type]bool) (lost loss) {
	if seen[t] {
		return 0
	}
	seen[t] = true
	part := func(t Type) loss {
		if p.hasOwnForm(t) {
			return 0
		}
		return p.lossWithin(t, seen)
	}
	switch kind := t.Kind(); {
	case IsOpt(t):
		return part(t.Field(0).Type)
	case isPointerOrList(t):
		return part(t.Elem())
	case kind == reflect.Map:
		return part(t.Key()) | part(t.Elem())
	case kind == reflect.Interface && t.NumMethod() > 0:
		return dynamicType
	case IsComplex(kind):
		return unwritableKind
	}
	for f, tag := range p.taggedFields(t) {
		embedded := f.Embedded && TargetOf(f.Type).Kind() == reflect.Struct
		switch {
		case f.Exported && !tag.skip && (f.Type.Kind() == reflect.Func || f.Type.Kind() == reflect.Chan):
			lost |= unwritableKind
		case f.holdsOptions() || IsInert(f.Type):
		case !f.Exported && !embedded:
			lost |= unexportedData
		case tag.skip && !tag.unknown:
			lost |= skippedField
		case embedded && !f.Exported: // whose methods cannot be called
			lost |= p.lossWithin(TargetOf(f.Type), seen)
		case embedded:
			lost |= part(f.Type)
		default:
			lost |= part(f.Type) &^ skippedField
		}
	}
	return lost
}

// IsInert reports whether a field of type t is no part of a value's data: a lock, a function, a marker.
func IsInert(t Type) bool {
	switch t = TargetOf(t); {
	case t.Kind() == reflect.Func || t.Kind() == reflect.Chan:
		return true
	case t.Kind() == reflect.Array:
		return t.Len() == 0
	case t.PkgPath() == "sync":
		return t.Name() != "Map"
	case t.PkgPath() == "google.golang.org/protobuf/internal/impl":
		return t.Name() == "MessageState"
	}
	return t.Kind() == reflect.Struct && t.NumField() == 0
}

// hasOwnForm reports whether a binary format knows t, or t has a method that can write all of it.
func (p *Plan) hasOwnForm(t Type) bool {
	if builtin := p.builtinOf(t, Style{}); builtin != Ordinary {
		return builtin != Opt
	}
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		return false
	}
	usable := p.usableMethods(t)
	return p.format.choose(usable).Encode != NoMethod || jsonPair(usable).isWhole()
}

// keepsEmbeddedWhole reports whether an embedded struct of n is one member, named
// by its type, since its own form holds what promoting its fields would lose.
func (p *Plan) keepsEmbeddedWhole(n *Node, f StructField) bool {
	return p.choosesForms() && n.Style.As != asFlattened && f.Exported && p.needsOwnForm(TargetOf(f.Type))
}

func (p *Plan) needsOwnForm(t Type) bool { return p.hasOwnForm(t) && p.lossOf(t) != 0 }

// embeddedForms looks for the embedded structs of t that need their own form. It reports
// whether there are any, and whether one is of an unexported type, whose methods are out of reach.
func (p *Plan) embeddedForms(t Type, seen map[Type]bool) (found, unreachable bool) {
	seen[t] = true
	for f, tag := range p.taggedFields(t) {
		target := TargetOf(f.Type)
		switch {
		case !f.embedsStruct() || tag.skip || tag.name != "" || seen[target]:
		case f.Exported && p.needsOwnForm(target):
			found = true
		default:
			within, hidden := p.embeddedForms(target, seen)
			if !f.Exported && p.hasOwnForm(target) && p.lossOf(target)&unexportedData != 0 {
				within, hidden = true, true
			}
			found, unreachable = found || within, unreachable || hidden
		}
	}
	return found, unreachable
}
