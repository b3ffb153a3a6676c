package xml

import (
	"io"
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/xml/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// A Writer holds the options for writing XML.
type Writer struct {
	wire.EncodeOptions
	// Root, if not nil, is the [wire.RootKey] of the only type that is written.
	Root *wire.Key

	engine *engine.Engine
	wrap   Wrap
}

// append appends the XML of v, which is nothing if v is nil.
func (w *Writer) append(dst []byte, t *engine.Type, v any) ([]byte, error) {
	if v == nil {
		return dst, nil
	}
	root := w.Root
	if root == nil {
		root = wire.RootKey(reflect.TypeOf(v))
	}
	e := wire.NewEncoder(dst, w.engine, &w.EncodeOptions)
	output, err := wire.Output(e, t.EncoderOf(v)(e, 0, root, v))
	if len(output) > 0 {
		dst = call.Append(dst, output)
	}
	wire.Release(e)
	if err != nil {
		return dst, w.wrap(err)
	}
	return dst, nil
}

// Write writes the XML of v in one call, and nothing if encoding fails. It serves a codec, which has set Root.
func (w Writer) Write(out io.Writer, v any) (encodeErr, writeErr error) {
	e := wire.NewEncoder(nil, w.engine, &w.EncodeOptions)
	output, err := wire.Output(e, w.engine.EncodeDynamic(e, 0, w.Root, v))
	if len(output) > 0 {
		writeErr = call.Write(out, output)
	}
	wire.Release(e)
	return w.wrap(err), writeErr
}

// problem reports a bad tag, or a type that XML cannot hold, in all that t reaches.
func (w Writer) problem(t *engine.Type) error { return w.wrap(engine.Problem(t)) }
