package json

import (
	"io"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// A Writer holds the options for writing JSON.
type Writer struct {
	wire.EncodeOptions
	Layout   Layout
	InPieces bool

	engine *engine.Engine
	errors *Errors
}

// A Layout says how output is indented.
type Layout struct {
	Indented       bool
	Prefix, Indent string
}

// LayoutOf returns a layout that is compact if both strings are empty.
func LayoutOf(prefix, indent string) Layout {
	return Layout{prefix != "" || indent != "", prefix, indent}
}

// SetEscapeHTML changes that option, which may have been sealed.
func (w *Writer) SetEscapeHTML(on bool) { w.EscapeHTML, w.Seal = on, call.Unsealed }

var noKey wire.Key

// encoderOf returns the function that writes v, which is of type t.
func encoderOf(t *engine.Type, v any) func(*wire.Encoder, int, *wire.Key, any) int {
	if t == nil {
		return (*wire.Encoder).Any
	}
	return t.EncoderOf(v)
}

// Append appends the JSON of v.
func (w *Writer) Append(dst []byte, t *engine.Type, v any) ([]byte, error) {
	if w.Layout.Indented {
		return w.appendIndented(dst, t, v)
	}
	dst, err := wire.Append(dst, w.engine, &w.EncodeOptions, encoderOf(t, v), v)
	if err != nil {
		return dst, w.errors.Wrap(err)
	}
	return dst, nil
}

func (w *Writer) appendIndented(dst []byte, t *engine.Type, v any) ([]byte, error) {
	e := wire.NewEncoder(dst, w.engine, &w.EncodeOptions)
	output, err := w.encode(e, t, v)
	if err == nil {
		dst = call.Append(dst, output)
	}
	wire.Release(e)
	return dst, err
}

// Write writes v and a newline: in one call, and nothing if encoding fails, unless it may go in pieces.
func (w Writer) Write(out io.Writer, v any) (encodeErr, writeErr error) {
	e := wire.NewEncoder(nil, w.engine, &w.EncodeOptions)
	state := wire.Encoding(e)
	if w.InPieces && !w.Layout.Indented {
		state.SendInPieces(out)
	}
	output, err := w.encode(e, w.engine.TypeOf(v), v)
	encodeErr, writeErr = state.WriteRest(out, append(output, '\n'), err)
	wire.Release(e)
	return encodeErr, writeErr
}

// encode returns output that is valid until e is released.
func (w *Writer) encode(e *wire.Encoder, t *engine.Type, v any) ([]byte, error) {
	output, err := wire.Output(e, encoderOf(t, v)(e, 0, &noKey, v))
	if err != nil {
		return nil, w.errors.Wrap(err)
	}
	if w.Layout.Indented {
		output = wire.Indent(e, output, w.Layout.Prefix, w.Layout.Indent)
	}
	return output, nil
}

// problem reports a bad tag, or a type that JSON cannot hold, in all that t reaches.
func (w Writer) problem(t *engine.Type) error {
	if err := engine.Problem(t); err != nil {
		return w.errors.Wrap(err)
	}
	return nil
}
