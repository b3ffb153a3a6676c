package schema

import "reflect"

// This file finds the types to which the first release gave another form in the binary formats
// than form.go does, and decides by what sign a reader knows that form. Stored data must still open.

// A Former is the form in which the first release wrote a type.
type Former struct {
	// MethodPair are the methods that it called. For a direction without one it went by [Forms.Flattened].
	MethodPair
	// IsWhole says that the form loses nothing, whatever the value.
	IsWhole bool
	Sign    Sign
}

// A Sign is how a value in the former form is told from one in the usual form, without decoding it.
type Sign uint8

const (
	NoSign        Sign = iota
	IsBytes            // formerly MarshalBinary
	IsTimeBytes        // formerly that of an embedded time, whose bytes start with a small version number
	IsString           // formerly MarshalText
	HasFormerKeys      // by fields in both forms, but an embedded struct has become one member
	HasFields          // formerly by fields, and usually by a method
	LacksFields        // formerly by a method that could write any kind, and usually by fields
	IsNoPayload        // formerly by such a method, and usually as a string or bytes
	HasKindOfJSON      // formerly MarshalJSON, and usually another library's method: a sample shows the JSON's kind
)

// formerMethods returns the methods by which the first release wrote and read t.
func formerMethods(t Type) MethodPair {
	_, set := t.Methods()
	former := Binc.choose(set) // which has no other library, and so the methods that all four formats had
	if former == (MethodPair{}) && hidesAll(t) && hasJSONMethods(t) {
		return jsonMethods
	}
	return former
}

// settleForm completes a node of a binary format with what follows from its choice of methods.
func (p *Plan) settleForm(n *Node) {
	if n.Builtin != Ordinary || n.Sealed || n.Style.As == asFlattened || n.Kind == reflect.Pointer || n.Kind == reflect.Interface {
		return
	}
	var regrouped bool // an embedded struct is one member, where the first release promoted its fields
	if n.Encode == NoMethod {
		var unreachable bool
		regrouped, unreachable = p.embeddedForms(n.Type, map[Type]bool{})
		n.Opaque = n.Opaque || unreachable
	}
	if n.Style.As != AsUsual || n.Style.Format != "" || n.Encode == AppendText {
		return
	}
	switch former := formerMethods(n.Type); {
	case former == MethodPair{n.Encode, n.Decode} && !regrouped: // nothing has changed
	case former.Encode != NoMethod:
		n.HasFormer = former.Decode != NoMethod || readsText(n.Type) // or that release could not read it either
	default:
		n.HasFormer = !hidesAll(n.Type) // which that release refused
		if n.HasFormer && regrouped && len(p.flattened(n.Type).Fields) == len(n.Fields) {
			n.ToArray, n.NeverArray = false, true // since only its length tells an array from the former one
		}
	}
}

func (p *Plan) flattened(t Type) *Node { return p.node(t, asMember, Style{As: asFlattened}) }

// former describes the former form of t, given its others. whole says that its fields lose nothing.
func (p *Plan) former(t Type, forms *Forms, whole bool) Former {
	f := Former{MethodPair: formerMethods(t)}
	f.Sign = signOf(t, f.Encode, forms.Usual.Encode|forms.Usual.Decode)
	if f.Encode != NoMethod {
		f.IsWhole = forms.Methods.Has(f.Encode) // unless it is promoted, and hides other fields
		return f
	}
	regrouped, _ := p.embeddedForms(t, map[Type]bool{})
	f.Decode, f.IsWhole = NoMethod, whole && !regrouped
	return f
}

// signOf goes by the method that formerly wrote t, and those that usually write and read it.
func signOf(t Type, former, usual Method) Sign {
	switch {
	case former == MarshalBinary && isTime(declarerOf(t, former), "Time"):
		return IsTimeBytes
	case former == MarshalBinary:
		return IsBytes
	case former == MarshalText:
		return IsString
	case former == NoMethod && usual == NoMethod:
		return HasFormerKeys
	case former == NoMethod:
		return HasFields
	case usual == NoMethod:
		return LacksFields
	case usual.Has(MarshalText | AppendText | UnmarshalText | MarshalBinary | UnmarshalBinary):
		return IsNoPayload
	case former == MarshalJSON:
		return HasKindOfJSON
	}
	return NoSign
}
