// Package xml describes XML to package codec, and has its streams of elements and tokens.
package xml

import (
	"math"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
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
	c.Engine = g
	// Opening a document holds its bytes to MaxBytes. Its text in UTF-8 may be longer.
	text := c.Reader.DecodeOptions
	text.MaxBytes = math.MaxInt64
	c.Adopt(&text)
}
