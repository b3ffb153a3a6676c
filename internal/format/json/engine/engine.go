// Package engine reads and writes JSON for any Go type by reflection.
package engine

import (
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

	compiler   = core.Compiler[wire.Encoder, wire.Key, wire.Decoder]
	encodeFunc = core.Encode[wire.Encoder, wire.Key]
	decodeFunc = core.Decode[wire.Decoder]
)

var family = core.Family[wire.Encoder, wire.Key, wire.Decoder]{
	Encoder: compileEncoder,
	Decoder: compileDecoder,
	Common:  commonTypes,

	Encoding:   wire.Encoding,
	Null:       (*wire.Encoder).Null,
	Any:        (*wire.Encoder).Any,
	Fail:       wire.Fail,
	TooDeep:    wire.TooDeep,
	Variant:    wire.EncodeVariant,
	DropMember: wire.DropMember,

	Decoding:          wire.Decoding,
	SkipNull:          wire.SkipNull,
	Skip:              wire.Skip,
	Mismatch:          (*wire.Decoder).Mismatch,
	Fresh:             wire.DecodeUntyped,
	MismatchInterface: wire.MismatchInterface,
	FindMember:        wire.FindMember,
	FindRival:         wire.FindRival,
	Name:              wire.Name,

	UseEncoding: useEncoding,
	UseDecoding: func(d *wire.Decoder, g *Engine) *Engine { return wire.UseDecodeEngine(d, g).(*Engine) },
	Method:      (*wire.Decoder).Method,
	Interfaces:  func(d *wire.Decoder) core.InterfaceOptions { return wire.DecodingMode(d).Dynamic.Interfaces },
}

// Default is the engine of the zero dialect, which has nothing to be wrong with it.
var Default, _ = family.Engine(schema.JSON, kiln.Dialect{})

// For returns the engine of a dialect.
func For(dialect kiln.Dialect) (*Engine, error) {
	if dialect == (kiln.Dialect{}) {
		return Default, nil
	}
	return family.Engine(schema.JSON, dialect)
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
