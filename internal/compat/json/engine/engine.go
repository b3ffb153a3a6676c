// Package engine is the family of engines that write and read JSON as easyjson and go-codec do.
// It takes JSON's own, and compiles differently the nodes for which their rules differ.
package engine

import (
	"reflect"

	shared "github.com/kiln/kiln/internal/compat/engine"
	"github.com/kiln/kiln/internal/compat/json/compatwire"
	core "github.com/kiln/kiln/internal/core/engine"
	standard "github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// The shared engine's types, for JSON.
type (
	Engine = standard.Engine
	Type   = standard.Type

	compiler    = standard.Compiler
	encoder     = standard.Encoder
	decoder     = standard.Decoder
	decodeValue = core.DecodeValue[wire.Decoder]
)

var noKey wire.Key

var host = shared.Host[wire.Encoder, wire.Key, wire.Decoder]{
	UseEncoding: useEncoding,
	UseDecoding: func(d *wire.Decoder, g *Engine) *Engine { return wire.UseDecodeEngine(d, g).(*Engine) },
	Method:      (*wire.Decoder).Method,
	Interfaces: func(d *wire.Decoder) shared.InterfaceOptions {
		o := wire.DecodingMode(d).Dynamic
		return shared.InterfaceOptions{Reset: o.InterfaceReset, Implementation: o.Implementation}
	},
}

func useEncoding(e *wire.Encoder, g *Engine) *Engine {
	return wire.UseEncodeEngine(e, g, g.Dialect.Rules.OrStandard()).(*Engine)
}

var family = func() *standard.Family {
	f := standard.NewFamily()
	f.Encoder, f.Decoder, f.Hooks = compileEncoder, compileDecoder, host.Hooks()
	f.Fresh = compatwire.DecodeUntyped
	f.Collections = nil // whose numbers and nulls are encoding/json's
	return f
}()

// ForDialect returns the engine of a library's dialect.
func ForDialect(dialect schema.Dialect) (*Engine, error) {
	return family.EngineFor(schema.JSON, dialect)
}

// go-codec has typed code for these, since most of its users generate none.
var (
	stringMap = standard.MapOf((*wire.Encoder).String, (*wire.Decoder).String) // for which merging makes no difference
	anyMap    = standard.MapOf(compatwire.EncodeUntyped, compatwire.DecodeHeld)
)

// isPlain reports whether a node is go-codec's for the very type T, with nothing that changes its strings.
func isPlain[T any](n *schema.Node) bool {
	return n.Rules.KeepsHeldTypes && schema.ReflectType(n.Type) == reflect.TypeFor[T]() && !n.Switches.Has(schema.StringsAsBytes)
}
