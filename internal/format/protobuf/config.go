// Package protobuf describes Protocol Buffers to package codec, and frames their streams.
package protobuf

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/codec"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/protobuf/engine"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
)

// The types of package codec, for this format, which has no small functions.
type (
	Config  = codec.Config[wire.Encoder, wire.Key, wire.Decoder, struct{}, Writer, Reader]
	Codec   = codec.Codec[wire.Encoder, wire.Key, wire.Decoder, struct{}, Writer, Reader]
	Encoder = codec.Encoder[Writer]

	streamDecoder = codec.Decoder[wire.Encoder, wire.Key, wire.Decoder, struct{}, Writer, Reader]
)

var descriptor = codec.Format[engine.Type, Writer, Reader]{
	Name: "protobuf",

	Append:     (*Writer).append,
	AppendOnce: func(w Writer, dst []byte, t *engine.Type, v any) ([]byte, error) { return w.append(dst, t, v) },
	Write:      Writer.Write,
	Problem:    func(_ Writer, t *engine.Type) error { return engine.NotesOf(t).Err },

	Replace: engine.Decode,
	Refuse:  refuse,
	Finish:  func(_ Reader, _ []byte, err error) error { return err },
}

// Resolve checks and completes a config of which only the switches in Writer and Reader are set.
func Resolve(c *Config, limits kiln.Limits) {
	limits, err := limit.Resolve(limits, limit.TextDepth) // which is also protobuf-go's
	if err != nil {
		c.Err = codec.BadOptions(descriptor.Name, err)
	}
	c.Format, c.Engine = &descriptor, engine.Default.Engine
	c.Writer.Engine, c.Writer.MaxDepth = engine.Default, limits.MaxDepth
	c.Reader.Limits = limits
	c.Adopt(&c.Reader)
}

// Sealed returns a config that is for many calls: see [call.Seal].
func Sealed(c Config) Config {
	c.Reader.Seal = call.NewSeal()
	return c
}

// A Reader holds the options for reading.
type Reader = call.DecodeOptions

func refuse(_ Reader, _ []byte, t *engine.Type, v any) error {
	if t != nil && t.TagError != nil {
		return engine.NotesOf(t).Err
	}
	return &kiln.Error{Kind: kiln.KindUsage, Type: reflect.TypeOf(v), Err: fmt.Errorf("protobuf: %w", core.NeedsPointer(v))}
}

// A Writer holds the options for writing.
type Writer struct{ wire.EncodeOptions }

// encode writes v, which is of type t. The encoder must be released.
func (w *Writer) encode(t *engine.Type, v any) (e *wire.Encoder, i int, err error) {
	e, i = wire.NewEncoder(&w.EncodeOptions)
	if t == nil {
		return e, i, &kiln.Error{Kind: kiln.KindUsage, Err: errors.New("protobuf: cannot encode nil; pass a message")}
	}
	i, err = engine.Encode(e, i, t, v)
	return e, i, err
}

func (w *Writer) append(dst []byte, t *engine.Type, v any) ([]byte, error) {
	e, i, err := w.encode(t, v)
	if err == nil {
		output, _ := wire.Output(e, i)
		dst = call.AppendCopy(dst, output)
	}
	wire.Release(e)
	return dst, err
}

// Write writes v after its length, in one call.
func (w Writer) Write(out io.Writer, v any) (encodeErr, writeErr error) {
	e, i, encodeErr := w.encode(engine.Default.TypeOf(v), v)
	if encodeErr == nil {
		writeErr = call.Write(out, wire.Delimit(e, i))
	}
	wire.Release(e)
	return encodeErr, writeErr
}
