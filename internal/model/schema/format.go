package schema

import (
	"cmp"
	"slices"
)

// Module is the path of Kiln's root package.
const Module = "github.com/kiln/kiln"

// A Format holds what differs between formats when a type is planned.
type Format struct {
	Name string
	// TagKeys are the tags that name a field; the first one present counts.
	TagKeys []string
	// Methods are those that take over, strongest first.
	Methods []MethodPair
	// Packed marks the self-describing binary formats. They have keys of any
	// type and structs as arrays, and none of encoding/json's quirks about addresses.
	Packed bool
	// FreeNames lets the format's own tag give a name that encoding/json would refuse.
	FreeNames bool
	// Rules, if not nil, hold in place of [Standard].
	Rules *Rules

	// complete, if not nil, takes the place of [Plan.complete] in a format with rules of its own.
	// It is given each new node, with its type, kind and methods, and may change any of it.
	complete func(*Plan, *Node)
}

// A MethodPair is a method that writes a value, and the one that reads it back.
type MethodPair struct{ Encode, Decode Method }

var (
	jsonMethods   = MethodPair{MarshalJSON, UnmarshalJSON}
	kilnMethods   = MethodPair{MarshalKiln, UnmarshalKiln}
	binaryMethods = MethodPair{MarshalBinary, UnmarshalBinary}
	textMethods   = MethodPair{MarshalText, UnmarshalText}
)

// The formats.
var (
	JSON = &Format{
		Name:    "json",
		TagKeys: []string{"json"},
		Methods: []MethodPair{{MarshalJSONTo, UnmarshalJSONFrom}, jsonMethods, kilnMethods, textMethods},
	}
	MessagePack = packed("msgpack", []string{"msgpack", "msg"}, MethodPair{MarshalMsgpack, UnmarshalMsgpack}, MethodPair{MarshalMsg, UnmarshalMsg})
	CBOR        = packed("cbor", []string{"cbor"}, MethodPair{MarshalCBOR, UnmarshalCBOR})
	Binc        = packed("binc", []string{"binc"})
	Simple      = packed("simple", []string{"simple"})
)

// packed declares a binary format. libraries are the methods that its other libraries call.
func packed(name string, ownTags []string, libraries ...MethodPair) *Format {
	return &Format{
		Name:      name,
		TagKeys:   append(ownTags, "codec", "json"),
		Methods:   slices.Concat([]MethodPair{kilnMethods}, libraries, []MethodPair{binaryMethods, textMethods}),
		Packed:    true,
		FreeNames: true,
	}
}

// choose returns the strongest method of a set in each direction. Where no
// standard library dictates that, a whole pair goes before a stronger half of
// one, so that what is written can be read.
func (f *Format) choose(set Method) MethodPair {
	if f.Packed && !set.Has(MarshalKiln|UnmarshalKiln) {
		return cmp.Or(chooseWhole(set, f.Methods...), chooseHalves(set, f.Methods...))
	}
	return chooseHalves(set, f.Methods...)
}

// chooseWhole returns the first pair of which a set has both methods.
func chooseWhole(set Method, pairs ...MethodPair) MethodPair {
	for _, pair := range pairs {
		if set.Has(pair.Encode) && set.Has(pair.Decode) {
			return pair
		}
	}
	return MethodPair{}
}

// chooseHalves returns the first method of a set in each direction.
func chooseHalves(set Method, pairs ...MethodPair) (chosen MethodPair) {
	for _, pair := range pairs {
		chosen.Encode = cmp.Or(chosen.Encode, set&pair.Encode)
		chosen.Decode = cmp.Or(chosen.Decode, set&pair.Decode)
	}
	return chosen
}
