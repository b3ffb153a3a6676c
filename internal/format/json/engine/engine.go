// Package engine gives the shared engine the leaves and the framing of JSON.
package engine

import (
	"reflect"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// The shared engine's types, for JSON.
type (
	Engine = core.Engine[wire.Encoder, wire.Key, wire.Decoder]
	Type   = core.Type[wire.Encoder, wire.Key, wire.Decoder]
	Cached = core.Cached[wire.Encoder, wire.Key, wire.Decoder]
	Code   = core.Code[wire.Encoder, wire.Key, wire.Decoder]

	Family   = core.Family[wire.Encoder, wire.Key, wire.Decoder]
	Compiler = core.Compiler[wire.Encoder, wire.Key, wire.Decoder]
	Encoder  = core.Encoder[wire.Encoder, wire.Key]
	Decoder  = core.Decoder[wire.Decoder]
)

// NewFamily returns JSON's leaves and framing. One who stands in for another library may change them.
func NewFamily() *Family {
	return &Family{
		Encoder:     CompileEncoder,
		Decoder:     CompileDecoder,
		Collections: collections,
		Writing: core.Writing[wire.Encoder, wire.Key]{
			Encoding:   wire.Encoding,
			Null:       (*wire.Encoder).Null,
			Any:        (*wire.Encoder).Any,
			Fail:       wire.Fail,
			TooDeep:    wire.TooDeep,
			BeginArray: (*wire.Encoder).BeginArray,
			EndArray:   (*wire.Encoder).EndArray,
			Variant:    wire.EncodeVariant,
			DropMember: wire.DropMember,
		},
		Reading: core.Reading[wire.Decoder]{
			Decoding:          wire.Decoding,
			SkipNull:          wire.SkipNull,
			Skip:              wire.Skip,
			Mismatch:          (*wire.Decoder).Mismatch,
			Fresh:             wire.DecodeFresh,
			MismatchInterface: wire.MismatchInterface,
			Element:           wire.Element,
			FindMember:        wire.FindMember,
			FindRival:         wire.FindRival,
			Name:              wire.Name,
			KeepNumbers:       wire.KeepNumbers,
		},
	}
}

var family = NewFamily()

// Default is the engine of the zero dialect, which has nothing to be wrong with it.
var Default, _ = family.Engine(schema.JSON, kiln.Dialect{})

// For returns the engine of a dialect.
func For(dialect kiln.Dialect) (*Engine, error) {
	if dialect == (kiln.Dialect{}) {
		return Default, nil
	}
	return family.Engine(schema.JSON, dialect)
}

func keysOf(n *schema.Node) *wire.Keys {
	return &wire.Keys{Names: n.Keys(), Aliases: n.Aliases(), Casings: n.Casings(), KeepUnknown: n.KeepsUnknown(), KeyOptions: wire.KeyOptions{
		Strict:   n.Switches.Has(schema.DisallowUnknown),
		Verbatim: n.Switches.Has(schema.VerbatimKeys),
		Numeric:  n.KeyKind != reflect.Invalid,
	}}
}

// Problem reports a bad tag, or a type that JSON cannot hold, in all that t reaches.
func Problem(t *Type) *kiln.Error {
	if t.TagError != nil {
		return t.UsageError()
	}
	for unsupported := range t.Unsupported {
		return wire.UnsupportedType(unsupported)
	}
	return nil
}
