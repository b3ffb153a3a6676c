// Package xml describes XML to package codec, and has its streams of elements and tokens.
package xml

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/xml/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// The types of package codec, for XML, which has no small functions.
type (
	Config = codec.Config[wire.Encoder, wire.Key, wire.Decoder, struct{}, Writer, Reader]
	Codec  = codec.Codec[wire.Encoder, wire.Key, wire.Decoder, struct{}, Writer, Reader]
)

var descriptor = codec.Format[engine.Type, Writer, Reader]{
	Name: "xml",

	Append:  Writer.append,
	Write:   Writer.Write,
	Problem: Writer.problem,

	Decode:   Reader.decode,
	Check:    Reader.check,
	Describe: Reader.describe,
	Refuse:   Reader.refuse,
	Finish:   Reader.finish,
}

// A Wrap returns an error in the public package's type that mirrors
// encoding/xml's, if there is one. It returns nil for nil, and a user's error bare.
type Wrap func(*kiln.Error) error

// Resolve checks and completes a config of which only the switches in Writer and Reader are set.
func Resolve(c *Config, limits kiln.Limits, dialect kiln.Dialect, wrap Wrap) {
	limits, limitErr := limit.Resolve(limits, limit.TextDepth)
	g, dialectErr := engine.For(dialect)
	c.Format = &descriptor
	if limitErr != nil || dialectErr != nil {
		c.Err = codec.BadOptions(descriptor.Name, limitErr, dialectErr)
		g, limits = engine.Default, kiln.Limits{}
	}
	c.Writer.MaxDepth, c.Writer.engine, c.Writer.wrap = limits.MaxDepth, g, wrap
	c.Reader.Limits, c.Reader.wrap = limits, wrap
	c.Engine, c.MaxBytes, c.Recycle = g, limits.MaxBytes, c.Reader.Recycle
}
