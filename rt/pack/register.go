// Package packrt is the runtime through which generated code reads and writes
// MessagePack, CBOR, Binc and Simple. It is not for use by hand: see package [rt].
//
// The Encoder and the Decoder know their format, so where a type's tags say the
// same for several formats, one set of functions serves them all.
package packrt

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/wire"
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
	// A Key is a member's key, ready to be written.
	Key = wire.Key
	// Left says how many members of a struct are still to be read.
	Left = wire.Left
	// A Pattern matches a key.
	Pattern = keyset.Pattern
)

// Formats is a set of formats.
type Formats uint8

// The formats.
const (
	MessagePack Formats = 1 << iota
	CBOR
	Binc
	Simple
)

// Code is the generated code for the type that P points to. It is given the
// pointer type because the compiler shares one instance among all pointers.
type Code[P any] struct {
	Formats Formats
	// Fingerprint is that of the type and all it reaches. Code whose type no longer has it is never run.
	Fingerprint uint64
	Encode      func(*Encoder, int, *Key, P) int
	Decode      func(*Decoder, int, P) int
	// AppendSmall and ReadSmall are tried first on a small message, where the type is a flat struct.
	AppendSmall func([]byte, *SmallOptions, any) ([]byte, bool)
	ReadSmall   func([]byte, *SmallOptions, any) bool
}

// Register makes generated code the way to write and read its type.
func Register[P any](file *rt.File, code Code[P]) {
	untyped := engine.Untyped(code.Encode, nil, code.Decode)
	if code.AppendSmall != nil || code.ReadSmall != nil {
		untyped.Small = &wire.Small{Append: code.AppendSmall, Read: code.ReadSmall}
	}
	for n, format := range []*schema.Format{schema.MessagePack, schema.CBOR, schema.Binc, schema.Simple} {
		if code.Formats&(1<<n) != 0 {
			engine.Register(file, format, reflect.TypeFor[P](), code.Fingerprint, untyped)
		}
	}
}
