// Package jsonrt is the runtime through which generated code reads and writes
// JSON. It is not for use by hand: see package [rt].
//
// Every function takes a position in the call's buffer and returns the next.
// Errors are kept in the Encoder or Decoder.
package jsonrt

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/rt"
)

type (
	// An Encoder holds the state of one encoding call.
	Encoder = wire.Encoder
	// A Decoder holds the state of one decoding call.
	Decoder = wire.Decoder
	// Keys are the keys of one struct, in the order of its fields.
	Keys = wire.Keys
	// A Key is a member's name, ready to be written.
	Key = wire.Key
	// A Pattern matches a key.
	Pattern = keyset.Pattern
)

// Code is the generated code for the type that P points to. It is given the
// pointer type because the compiler shares one instance among all pointers.
type Code[P any] struct {
	// Fingerprint is that of the type and all it reaches. Code whose type no longer has it is never run.
	Fingerprint uint64
	Encode      func(*Encoder, int, *Key, P) int
	// EncodeValue writes a copy of a value that was not addressable, for a type where that matters.
	EncodeValue func(*Encoder, int, *Key, P) int
	Decode      func(*Decoder, int, P) int
	// AppendSmall and ReadSmall are tried first on a small message, where the type is a flat struct.
	AppendSmall func([]byte, *SmallOptions, any) ([]byte, bool)
	ReadSmall   func([]byte, *SmallOptions, any) bool
}

// Register makes generated code the way to write and read its type.
func Register[P any](file *rt.File, code Code[P]) {
	untyped := engine.Untyped(code.Encode, code.EncodeValue, code.Decode)
	if code.AppendSmall != nil || code.ReadSmall != nil {
		untyped.Small = &wire.Small{Append: code.AppendSmall, Read: code.ReadSmall}
	}
	engine.Register(file, schema.JSON, reflect.TypeFor[P](), code.Fingerprint, untyped)
}
