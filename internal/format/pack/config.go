// Package pack is what the packages msgpack, cbor, binc and simple have in common.
// Their exported API is written from one template, by apigen.
package pack

//go:generate go run ./apigen ../../..

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/extension"
	"github.com/kiln/kiln/internal/model/schema"
)

// Options are those of all four formats together.
type Options struct {
	Limits     kiln.Limits
	Dialect    kiln.Dialect
	Extensions []kiln.Extension

	ToArray, Canonical, Indefinite, Symbols, WriteInPieces bool
	DisallowUnknownFields, ZeroCopy, ShareBlocks, Recycle  bool
}

// A Config is Options, checked and in the form that the layers below take.
// Every entry point of a format's package ends in one of its methods.
type Config struct {
	engine   *engine.Engine
	encoding wire.EncodeOptions
	decoding wire.DecodeOptions
	small    *wire.SmallOptions // nil if the options rule small functions out for writing
	inPieces bool
	err      error // what is wrong with the options
}

// NewConfig checks the options of a format.
func NewConfig(f *format.Format, o Options) Config {
	limits, limitErr := limit.Resolve(o.Limits, limit.PackedDepth)
	g, dialectErr := engine.For(f, o.Dialect)
	err := errors.Join(limitErr, dialectErr, wire.CheckExtensions(f, o.Extensions))
	if o.Canonical && o.Indefinite {
		err = errors.Join(err, errors.New("a Canonical encoding has no Indefinite lengths"))
	}
	if err != nil {
		c := NewConfig(f, Options{})
		c.small, c.err = nil, &kiln.Error{Kind: kiln.KindUsage, Err: fmt.Errorf("%s: bad options: %w", f.Name(), err)}
		return c
	}
	var small *wire.SmallOptions
	if !o.Canonical && !o.Indefinite && !o.Symbols && len(o.Extensions) == 0 && call.AllowsSmall(limits.MaxDepth) {
		small = wire.SmallOptionsFor(f, o.ToArray)
	}
	return Config{
		small:    small,
		engine:   g,
		inPieces: o.WriteInPieces && !o.Canonical && !o.Indefinite && !o.Symbols,
		encoding: wire.EncodeOptions{
			Format: f, Engine: g, Extensions: o.Extensions, MaxDepth: limits.MaxDepth,
			ToArray: o.ToArray, Canonical: o.Canonical, Indefinite: o.Indefinite, Symbols: o.Symbols,
		},
		decoding: wire.DecodeOptions{
			Format:           f,
			OwnDecodeOptions: wire.OwnDecodeOptions{Engine: g, Extensions: o.Extensions, ToArray: o.ToArray},
			DecodeOptions: call.DecodeOptions{
				Limits: limits, DisallowUnknownFields: o.DisallowUnknownFields,
				ZeroCopy: o.ZeroCopy, ShareBlocks: o.ShareBlocks, Recycle: o.Recycle,
			},
		},
	}
}

// Seal is for a Config that stays where it is, and as it is.
func (c *Config) Seal() {
	c.encoding.Seal.Apply()
	c.decoding.Seal.Apply()
}

// Append appends the encoding of v to dst.
func (c *Config) Append(dst []byte, v any) ([]byte, error) { return c.append(dst, nil, v) }

// append looks t up if that is nil.
func (c *Config) append(dst []byte, t *engine.Type, v any) ([]byte, error) {
	if t == nil {
		t = c.engine.TypeOf(v)
	}
	if s, _ := t.Small().(*wire.Small); s != nil && c.small != nil && s.Append != nil && s.Appending.Admits() {
		if appended, ok := s.Append(dst, c.small, v); ok {
			return appended, nil
		}
		s.Appending.Shut()
	}
	if c.err != nil {
		return dst, c.err
	}
	return wire.Append(dst, &c.encoding, encoderOf(t, v), v)
}

// encoderOf returns the function that writes v, which is of type t.
func encoderOf(t *engine.Type, v any) func(*wire.Encoder, int, *wire.Key, any) int {
	if t == nil {
		return (*wire.Encoder).Any
	}
	return t.EncoderOf(v)
}

// Unmarshal decodes data into the target of v.
func (c *Config) Unmarshal(data []byte, v any) error { return c.unmarshal(data, c.engine.TypeOf(v), v) }

var noKey wire.Key

// encode returns output that is valid until e is released. symbols are those of its stream, or nil.
func (c *Config) encode(e *wire.Encoder, v any, symbols *format.SymbolWriter) ([]byte, error) {
	if c.encoding.Symbols && symbols == nil {
		symbols = new(format.SymbolWriter)
	}
	output, err := wire.Output(e, encoderOf(c.engine.TypeOf(v), v)(e, 0, &noKey, v), symbols)
	if err != nil {
		return nil, err
	}
	return output, nil
}

// write writes v: in one call, and nothing if encoding fails, unless it may go in pieces.
// After a writeErr the stream is broken.
func (c *Config) write(w io.Writer, v any, symbols *format.SymbolWriter) (encodeErr, writeErr error) {
	if c.err != nil {
		return c.err, nil
	}
	e := wire.NewEncoder(nil, &c.encoding)
	state := wire.Encoding(e)
	if c.inPieces {
		state.SendInPieces(w)
	}
	output, err := c.encode(e, v, symbols)
	encodeErr, writeErr = state.WriteRest(w, output, err)
	wire.Release(e)
	return encodeErr, writeErr
}

func (c *Config) unmarshal(data []byte, t *engine.Type, v any) error {
	if c.err != nil {
		return c.err
	}
	if err := engine.Unmarshal(t, data, v, nil, &c.decoding); err != nil {
		return placed(err, 0)
	}
	return nil
}

// placed finishes an error of the engine's about a value that starts at an offset in its stream.
func placed(err error, offset int64) error {
	if user, ok := err.(*core.UserError); ok {
		return user.Err
	}
	if own := err.(*kiln.Error); own.Kind != kiln.KindUsage {
		own.Offset += offset
	}
	return err
}

// problem reports a bad option, a bad tag, or a type that the format cannot hold, in all that t reaches.
func (c *Config) problem(t *engine.Type) error {
	switch {
	case c.err != nil:
		return c.err
	case t.TagError != nil:
		return t.UsageError()
	}
	extended := func(t reflect.Type) bool {
		return slices.ContainsFunc(c.encoding.Extensions, func(x kiln.Extension) bool { return extension.RuleOf(extension.Spec(x)).Type == t })
	}
	for unsupported := range t.Unsupported {
		if !extended(unsupported) {
			return wire.UnsupportedType(c.encoding.Format, unsupported)
		}
	}
	for n := range t.Node.Reachable() {
		if why := n.Packed().Unwritable; why != "" && n.Encode == schema.NoMethod && !extended(schema.ReflectType(n.Type)) {
			return &kiln.Error{Kind: kiln.KindUnsupported, Type: schema.ReflectType(n.Type), Err: errors.New(c.encoding.Format.Name() + ": " + why)}
		}
	}
	return nil
}
