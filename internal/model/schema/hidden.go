package schema

import "reflect"

// This file finds what a binary format would lose of a type by writing its fields.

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
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array:
		return part(t.Elem())
	case kind == reflect.Map:
		return part(t.Key()) | part(t.Elem())
	case kind == reflect.Interface && t.NumMethod() > 0:
		return dynamicType
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		return unwritableKind
	case kind != reflect.Struct:
		return 0
	}
	for i := range t.NumField() {
		f := t.Field(i)
		tag, _ := p.readFieldTags(f.Tag)
		embedded := f.Embedded && TargetOf(f.Type).Kind() == reflect.Struct
		switch {
		case f.Exported && !tag.skip && (f.Type.Kind() == reflect.Func || f.Type.Kind() == reflect.Chan):
			lost |= unwritableKind
		case isOptionsField(f) || IsInert(f.Type):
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
	for i := range t.NumField() {
		f := t.Field(i)
		tag, _ := p.readFieldTags(f.Tag)
		target := TargetOf(f.Type)
		switch {
		case !f.Embedded || target.Kind() != reflect.Struct || IsOpt(target) || tag.skip || tag.name != "" || seen[target]:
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
