package schema

// A Format holds what differs between formats when a type is planned.
type Format struct {
	Name string
	// TagKeys are the tags that name a field; the first one present counts.
	TagKeys []string
	// Encoders and Decoders are the methods that take over, strongest first.
	Encoders, Decoders []Method
}

// JSON follows encoding/json.
var JSON = &Format{
	Name:     "json",
	TagKeys:  []string{"json"},
	Encoders: []Method{MarshalJSONTo, MarshalJSON, MarshalText},
	Decoders: []Method{UnmarshalJSONFrom, UnmarshalJSON, UnmarshalText},
}
