package pack

import (
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/extension"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Writer holds the options for writing a binary format.
type Writer struct {
	wire.EncodeOptions
	inPieces bool
	maxBytes int64                // of an array that is gathered
	symbols  *format.SymbolWriter // those of an Encoder, which last for its whole stream
}

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer, c *Config) Encoder {
	e := codec.NewEncoder(w, c.Writer, c.Err)
	if e.Writer.Symbols {
		e.Writer.symbols = new(format.SymbolWriter)
	}
	return e
}

func (w *Writer) engine() *engine.Engine { return w.Engine.(*engine.Engine) }

var noKey wire.Key

// encoderOf returns the function that writes v, which is of type t.
func encoderOf(t *engine.Type, v any) func(*wire.Encoder, int, *wire.Key, any) int {
	if t == nil {
		return (*wire.Encoder).Any
	}
	return t.EncoderOf(v)
}

// append appends the encoding of v.
func (w *Writer) append(dst []byte, t *engine.Type, v any) ([]byte, error) {
	return wire.Append(dst, &w.EncodeOptions, encoderOf(t, v), v)
}

// Write writes v: in one call, and nothing if encoding fails, unless it may go in pieces.
func (w Writer) Write(out io.Writer, v any) (encodeErr, writeErr error) {
	e := wire.NewEncoder(nil, &w.EncodeOptions)
	state := wire.Encoding(e)
	if w.inPieces {
		state.SendInPieces(out)
	}
	output, err := w.encode(e, v)
	encodeErr, writeErr = state.WriteRest(out, output, err)
	wire.Release(e)
	return encodeErr, writeErr
}

// encode returns output that is valid until e is released.
func (w *Writer) encode(e *wire.Encoder, v any) ([]byte, error) {
	symbols := w.symbols
	if w.Symbols && symbols == nil {
		symbols = new(format.SymbolWriter)
	}
	output, err := wire.Output(e, encoderOf(w.engine().TypeOf(v), v)(e, 0, &noKey, v), symbols)
	if err != nil {
		return nil, err
	}
	return output, nil
}

// problem reports a bad tag, or a type that the format cannot hold, in all that t reaches.
func (w Writer) problem(t *engine.Type) error {
	if t.TagError != nil {
		return t.UsageError()
	}
	for unsupported := range t.Unsupported {
		if !w.extends(unsupported) {
			return wire.UnsupportedType(w.Format, unsupported)
		}
	}
	for n := range t.Node.Reachable() {
		if why := n.Packed().Unwritable; why != "" && n.Encode == schema.NoMethod && !w.extends(schema.ReflectType(n.Type)) {
			return &kiln.Error{Kind: kiln.KindUnsupported, Type: schema.ReflectType(n.Type), Err: errors.New(w.Format.Name() + ": " + why)}
		}
	}
	return nil
}

// extends reports whether an extension writes a type.
func (w *Writer) extends(t reflect.Type) bool {
	return slices.ContainsFunc(w.Extensions, func(x kiln.Extension) bool { return extension.RuleOf(extension.Spec(x)).Type == t })
}
