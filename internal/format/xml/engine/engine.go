// Package engine is XML's part of the shared engine: its leaves, and the tables that
// send the fields of a struct to attributes, text and paths of elements.
package engine

import (
	"encoding/xml"
	"errors"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// The shared engine's types, for XML.
type (
	Engine = core.Engine[wire.Encoder, wire.Key, wire.Decoder]
	Type   = core.Type[wire.Encoder, wire.Key, wire.Decoder]
	Cached = core.Cached[wire.Encoder, wire.Key, wire.Decoder]

	compiler = core.Compiler[wire.Encoder, wire.Key, wire.Decoder]
	encoder  = core.Encoder[wire.Encoder, wire.Key]
	decoder  = core.Decoder[wire.Decoder]
)

var family = core.Family[wire.Encoder, wire.Key, wire.Decoder]{
	Encoder: compileEncoder,
	Decoder: compileDecoder,
	Writing: core.Writing[wire.Encoder, wire.Key]{
		Encoding: wire.Encoding,
		Fail:     wire.Fail,
		Null:     func(_ *wire.Encoder, i int, _ *wire.Key) int { return i }, // a nil pointer has no element
	},
	Reading: core.Reading[wire.Decoder]{Decoding: wire.Decoding},
}

// Default is the engine of the zero dialect, which has nothing to be wrong with it.
var Default, _ = family.Engine(schema.XML, kiln.Dialect{})

// For returns the engine of a dialect.
func For(dialect kiln.Dialect) (*Engine, error) {
	if dialect == (kiln.Dialect{}) {
		return Default, nil
	}
	return family.Engine(schema.XML, dialect)
}

// Problem reports a bad tag, or a type that XML cannot hold, in all that t reaches.
func Problem(t *Type) *kiln.Error {
	if t.TagError != nil {
		return t.UsageError()
	}
	for n := range t.Node.Reachable() {
		if invalid := n.XML().Invalid; invalid != nil {
			return &kiln.Error{Kind: kiln.KindUsage, Type: schema.ReflectType(n.Type), Err: tagError(invalid)}
		}
	}
	for unsupported := range t.Unsupported {
		return &kiln.Error{Kind: kiln.KindUnsupported, Type: unsupported, Err: &xml.UnsupportedTypeError{Type: unsupported}}
	}
	return nil
}

func tagError(invalid *schema.XMLTagError) error {
	if invalid.Rival == nil {
		return errors.New(invalid.Message)
	}
	return &xml.TagPathError{
		Struct: schema.ReflectType(invalid.Struct),
		Field1: invalid.Rival.Name, Tag1: invalid.Rival.Tag.Get("xml"),
		Field2: invalid.Field.Name, Tag2: invalid.Field.Tag.Get("xml"),
	}
}

// CallsUser reports whether decoding into a zero value may run a user's method.
func CallsUser(t *Type) bool {
	for n := range t.Node.Reachable() {
		if n.XML().ReadsItself() && n.Builtin != schema.Time {
			return true
		}
	}
	return false
}
