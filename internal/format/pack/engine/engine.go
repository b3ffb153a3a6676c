// Package engine reads and writes MessagePack, CBOR, Binc and Simple for any Go type by reflection.
package engine

import (
	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
)

// The shared engine's types, for these formats.
type (
	Engine = core.Engine[wire.Encoder, wire.Key, wire.Decoder]
	Type   = core.Type[wire.Encoder, wire.Key, wire.Decoder]
	Cached = core.Cached[wire.Encoder, wire.Key, wire.Decoder]

	code       = core.Code[wire.Encoder, wire.Key, wire.Decoder]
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
	Fresh:             wire.DecodeFresh,
	MismatchInterface: (*wire.Decoder).Mismatch,
	FindMember:        wire.FindMember,
	FindRival:         wire.FindRival,
	Name:              wire.Name,

	UseEncoding: useEncoding,
	UseDecoding: useDecoding,
	Interfaces:  interfaceOptions,
}

// defaults are the engines of the zero dialect, which has nothing to be wrong with it.
var defaults = func() (engines [format.Count]*Engine) {
	for id, f := range format.All {
		engines[id], _ = family.Engine(f.Schema, kiln.Dialect{})
	}
	return engines
}()

// For returns the engine of a format and a dialect.
func For(f *format.Format, dialect kiln.Dialect) (*Engine, error) {
	if dialect == (kiln.Dialect{}) {
		return defaults[f.ID], nil
	}
	return family.Engine(f.Schema, dialect)
}
