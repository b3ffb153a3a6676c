// Package json describes JSON to package codec, and frames its streams. It is all of the public package but its names.
package json

import (
	"fmt"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// The types of package codec, for JSON.
type (
	Config  = codec.Config[wire.Encoder, wire.Key, wire.Decoder, wire.SmallOptions, Writer, Reader]
	Codec   = codec.Codec[wire.Encoder, wire.Key, wire.Decoder, wire.SmallOptions, Writer, Reader]
	Encoder = codec.Encoder[Writer]

	streamDecoder = codec.Decoder[wire.Encoder, wire.Key, wire.Decoder, wire.SmallOptions, Writer, Reader]
)

var descriptor = codec.Format[engine.Type, Writer, Reader]{
	Name:     "json",
	MaxSmall: wire.MaxSmall,

	Append:     (*Writer).Append,
	AppendOnce: func(w Writer, dst []byte, t *engine.Type, v any) ([]byte, error) { return w.Append(dst, t, v) },
	Write:      Writer.Write,
	Problem:    Writer.problem,

	Decode:     (*Reader).Decode,
	DecodeOnce: func(r Reader, data []byte, t *engine.Type, v any) (*call.Fault, bool) { return r.Decode(data, t, v) },
	Check:      Reader.Check,
	Describe:   Reader.describe,
	Refuse:     Reader.refuse,
	Finish:     Reader.finish,
}

// smallReading is never looked into, since no option changes what a small function reads.
var smallReading wire.SmallOptions

// Errors makes errors of the public package's types, which must be declared there.
type Errors struct {
	// Wrap returns an error in the type that mirrors encoding/json's, if there is one.
	Wrap func(*kiln.Error) error
	// AddField tells a type mismatch that a user's unmarshaler has returned which field that was for.
	AddField func(err error, structName, field string)
}

// Resolve checks and completes a config of which only the switches in Writer and Reader are set.
func Resolve(c *Config, limits kiln.Limits, dialect kiln.Dialect, errors *Errors) {
	c.Format = &descriptor
	limits, limitErr := limit.Resolve(limits, limit.TextDepth)
	g, dialectErr := engine.For(dialect)
	if limitErr != nil || dialectErr != nil || c.Reader.Workers < 0 {
		c.Err = codec.BadOptions(descriptor.Name, limitErr, dialectErr, badWorkers(c.Reader.Workers))
		c.Engine, c.Reader.Workers = engine.Default, 0
		return
	}
	w, r := &c.Writer, &c.Reader
	w.MaxDepth, w.engine, w.errors = limits.MaxDepth, g, errors
	r.Limits, r.errors = limits, errors

	c.Engine, c.SmallReading = g, &smallReading
	c.Adopt(&r.DecodeOptions.DecodeOptions)
	if !w.Layout.Indented {
		c.SmallWriting = w.Small()
	}
}

// UseEngine gives a resolved config the engine of another family.
func UseEngine(c *Config, g *engine.Engine) { c.Engine, c.Writer.engine = g, g }

func badWorkers(workers int) error {
	if workers >= 0 {
		return nil
	}
	return fmt.Errorf("Options.Workers is %d, but must not be negative", workers)
}

// Seal is for a config that serves many calls: see [call.Seal].
func Seal(c *Config) { c.Writer.Seal, c.Reader.Seal = call.NewSeal(), call.NewSeal() }
