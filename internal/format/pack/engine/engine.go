// Package engine gives the shared engine the leaves and the framing of MessagePack, CBOR, Binc and Simple.
package engine

import (
	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// The shared engine's types, for these formats.
type (
	Engine = core.Engine[wire.Encoder, wire.Key, wire.Decoder]
	Type   = core.Type[wire.Encoder, wire.Key, wire.Decoder]
	Cached = core.Cached[wire.Encoder, wire.Key, wire.Decoder]

	Family   = core.Family[wire.Encoder, wire.Key, wire.Decoder]
	Compiler = core.Compiler[wire.Encoder, wire.Key, wire.Decoder]
	Encoder  = core.Encoder[wire.Encoder, wire.Key]
	Decoder  = core.Decoder[wire.Decoder]
)

// NewFamily returns these formats' leaves and framing. One who stands in for another library may change them.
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
			EndArray:   (*wire.Encoder).End,
			Variant:    wire.EncodeVariant,
			DropMember: wire.DropMember,
		},
		Reading: core.Reading[wire.Decoder]{
			Decoding:          wire.Decoding,
			SkipNull:          wire.SkipNull,
			Skip:              wire.Skip,
			Mismatch:          (*wire.Decoder).Mismatch,
			Fresh:             wire.DecodeFresh,
			MismatchInterface: (*wire.Decoder).Mismatch,
			Element:           wire.Element,
			FindMember:        wire.FindMember,
			FindRival:         wire.FindRival,
			Name:              wire.Name,
		},
	}
}

var family = NewFamily()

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

// KeysOf returns the keys of a struct.
func KeysOf(n *schema.Node) *wire.Keys {
	s := n.Packed()
	return &wire.Keys{
		Names:       n.Keys(),
		Integers:    n.IntegerKeys(),
		ToArray:     n.ToArray,
		NeverArray:  n.NeverArray,
		KeepUnknown: n.Unknown != nil,
		Aliases:     n.Aliases(),
		Shared:      s.Shared,
		Unlisted:    s.Unlisted,
		Unwritable:  s.Unwritable,
		Foreign:     n.ForeignKeys(),
	}
}
