// Package pack describes MessagePack, CBOR, Binc and Simple to package codec, and frames their streams.
// The public packages add only names and documentation, which apigen writes from one template.
package pack

//go:generate go run ./apigen ../../..

import (
	"errors"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
)

// Options are those of all four formats together.
type Options struct {
	Limits     kiln.Limits
	Dialect    kiln.Dialect
	Extensions []kiln.Extension

	ToArray, Canonical, Indefinite, Symbols, WriteInPieces bool
	DisallowUnknownFields, ZeroCopy, ShareBlocks, Recycle  bool
}

// The types of package codec, for these formats.
type (
	Config  = codec.Config[wire.Encoder, wire.Key, wire.Decoder, wire.SmallOptions, Writer, Reader]
	Codec   = codec.Codec[wire.Encoder, wire.Key, wire.Decoder, wire.SmallOptions, Writer, Reader]
	Encoder = codec.Encoder[Writer]

	streamDecoder = codec.Decoder[wire.Encoder, wire.Key, wire.Decoder, wire.SmallOptions, Writer, Reader]
)

// descriptors differ only in their names.
var descriptors = func() (all [format.Count]codec.Format[engine.Type, Writer, Reader]) {
	for id, f := range format.All {
		all[id] = codec.Format[engine.Type, Writer, Reader]{
			Name:     f.Name(),
			MaxSmall: wire.MaxSmall,

			Append:     (*Writer).append,
			AppendOnce: func(w Writer, dst []byte, t *engine.Type, v any) ([]byte, error) { return w.append(dst, t, v) },
			Write:      Writer.Write,
			Problem:    Writer.problem,

			Decode:     (*Reader).decode,
			DecodeOnce: func(r Reader, data []byte, t *engine.Type, v any) (*call.Fault, bool) { return r.decode(data, t, v) },
			Check:      Reader.check,
			Describe:   Reader.describe,
			Refuse:     Reader.refuse,
			Finish:     Reader.finish,
		}
	}
	return all
}()

// Resolve fills a zero config in from the options of a format.
func Resolve(c *Config, f *format.Format, o *Options) {
	limits, limitErr := limit.Resolve(o.Limits, limit.PackedDepth)
	g, dialectErr := engine.For(f, o.Dialect)
	extensionErr, styleErr := wire.CheckExtensions(f, o.Extensions), o.checkStyle()
	c.Format = &descriptors[f.ID]
	if limitErr != nil || dialectErr != nil || extensionErr != nil || styleErr != nil {
		c.Err = codec.BadOptions(f.Name(), limitErr, dialectErr, extensionErr, styleErr)
		c.Engine, _ = engine.For(f, kiln.Dialect{})
		return
	}
	restyles := o.Canonical || o.Indefinite || o.Symbols // by a pass over the finished bytes

	w := &c.Writer
	w.Format, w.Engine, w.Extensions = f, g, o.Extensions
	w.MaxDepth, w.maxBytes = limits.MaxDepth, limits.MaxBytes
	w.ToArray, w.Canonical, w.Indefinite, w.Symbols = o.ToArray, o.Canonical, o.Indefinite, o.Symbols
	w.inPieces = o.WriteInPieces && !restyles

	r := &c.Reader
	r.Format, r.Engine, r.Extensions = f, g, o.Extensions
	r.Limits = limits
	r.ToArray, r.DisallowUnknownFields = o.ToArray, o.DisallowUnknownFields
	r.ZeroCopy, r.ShareBlocks, r.Recycle = o.ZeroCopy, o.ShareBlocks, o.Recycle

	c.Engine = g
	if len(o.Extensions) == 0 {
		c.SmallReading = wire.SmallOptionsFor(f)
		if !restyles && !o.ToArray && wire.AllowsDirect(limits.MaxDepth) {
			c.SmallWriting = c.SmallReading
		}
	}
	c.Adopt(&r.DecodeOptions.DecodeOptions)
}

func (o *Options) checkStyle() error {
	if o.Canonical && o.Indefinite {
		return errors.New("a Canonical encoding has no Indefinite lengths")
	}
	return nil
}

// Sealed returns a config that is for many calls: see [call.Seal].
func Sealed(c Config) Config {
	c.Writer.Seal, c.Reader.Seal = call.NewSeal(), call.NewSeal()
	return c
}
