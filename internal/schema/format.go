package schema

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

	// complete, if not nil, takes the place of [Plan.complete] in a format with rules of its own.
	// It is given each new node, with its type, kind and methods, and may change any of it.
	complete func(*Plan, *Node)
}

// A MethodPair is a method that writes a value, and the one that reads it back.
type MethodPair struct{ Encode, Decode Method }

var (
	jsonMethods = MethodPair{MarshalJSON, UnmarshalJSON}
	kilnMethods = MethodPair{MarshalKiln, UnmarshalKiln}
	textMethods = MethodPair{MarshalText, UnmarshalText}
)

// The formats.
var (
	JSON = &Format{
		Name:    "json",
		TagKeys: []string{"json"},
		Methods: []MethodPair{{MarshalJSONTo, UnmarshalJSONFrom}, jsonMethods, kilnMethods, textMethods},
	}
	MessagePack = packed("msgpack", "msgpack", "msg")
	CBOR        = packed("cbor", "cbor")
	Binc        = packed("binc", "binc")
	Simple      = packed("simple", "simple")
)

func packed(name string, ownTags ...string) *Format {
	return &Format{
		Name:      name,
		TagKeys:   append(ownTags, "codec", "json"),
		Methods:   []MethodPair{kilnMethods, {MarshalBinary, UnmarshalBinary}, textMethods},
		Packed:    true,
		FreeNames: true,
	}
}

// choose returns the strongest method of a set in each direction. Where no
// standard library dictates that, a whole pair goes before a stronger half of
// one, so that what is written can be read.
func (f *Format) choose(set Method) (chosen MethodPair) {
	for _, pair := range f.Methods {
		if f.Packed && set.Has(pair.Encode) && set.Has(pair.Decode) && !set.Has(MarshalKiln|UnmarshalKiln) {
			return pair
		}
		if chosen.Encode == NoMethod && set.Has(pair.Encode) {
			chosen.Encode = pair.Encode
		}
		if chosen.Decode == NoMethod && set.Has(pair.Decode) {
			chosen.Decode = pair.Decode
		}
	}
	return chosen
}
