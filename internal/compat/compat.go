// Package compat holds the rules by which easyjson and go-codec read a Go type, for the planner in package schema.
// The packages below it hold the hooks through which the formats call those libraries' methods.
package compat

import "github.com/kiln/kiln/internal/model/schema"

// The packages that stand in for the libraries'.
const (
	EasyJSONPath = schema.Module + "/compat/easyjson"
	WriterPath   = EasyJSONPath + "/jwriter"
	LexerPath    = EasyJSONPath + "/jlexer"
	CodecPath    = schema.Module + "/compat/codec"
)

// The switches that only this package's functions read.
const (
	// These are flags of easyjson.
	SnakeCase = schema.FirstOwnSwitch << iota
	LowerCamelCase
	OmitZero

	// These are flags of codecgen.
	AlwaysArray
	NeverArray
	NeverOmit

	// These are options of a go-codec Handle.
	RecursiveEmpty
	StructToArray
)

// The pairs of methods that the libraries call, besides their own.
var (
	hookMethods   = schema.MethodPair{Encode: schema.MarshalHook, Decode: schema.UnmarshalHook}
	jsonMethods   = schema.MethodPair{Encode: schema.MarshalJSON, Decode: schema.UnmarshalJSON}
	kilnMethods   = schema.MethodPair{Encode: schema.MarshalKiln, Decode: schema.UnmarshalKiln}
	textMethods   = schema.MethodPair{Encode: schema.MarshalText, Decode: schema.UnmarshalText}
	binaryMethods = schema.MethodPair{Encode: schema.MarshalBinary, Decode: schema.UnmarshalBinary}
)
