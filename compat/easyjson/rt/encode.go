// Package easyjsonrt holds the bodies of the methods that kiln easyjson generates.
// Unlike the rest of generated code, those methods keep compiling against later releases.
package easyjsonrt

import (
	"errors"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/compat/easyjson/internal/bridge"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
	"github.com/kiln/kiln/internal/compat/json/easy"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// Marshal is the body of MarshalEasyJSON.
func Marshal(w *jwriter.Writer, v any) {
	if w.Error != nil {
		return
	}
	text, err := easy.Append(w.Buffer.Buf, v, easy.EncodeOptions{
		NilMapAsEmpty:   w.Flags&jwriter.NilMapAsEmpty != 0,
		NilSliceAsEmpty: w.Flags&jwriter.NilSliceAsEmpty != 0,
		NoEscapeHTML:    w.NoEscapeHTML,
		Depth:           *bridge.Depth(w),
		Hooks:           marshalers{},
	})
	w.Buffer.Buf, w.Error = text, encodingError(err)
}

// MarshalJSON is the body of MarshalJSON.
func MarshalJSON(v any) ([]byte, error) {
	text, err := easy.Append(nil, v, easy.EncodeOptions{Hooks: marshalers{}})
	return text, encodingError(err)
}

// encodingError returns a method's own error bare, since easyjson's users compare it with ==.
func encodingError(err error) error {
	if own, ok := err.(*kiln.Error); ok && own.Kind == kiln.KindMarshaler {
		if failed, ok := errors.AsType[*wire.MarshalerError](own); ok {
			return failed.Err
		}
	}
	return err
}

// marshalers calls hand-written methods for the engine.
type marshalers struct{}

func (marshalers) Marshal(dst []byte, pointer any, o easy.EncodeOptions) ([]byte, error) {
	w := lendWriter(dst, o)
	pointer.(interface{ MarshalEasyJSON(*jwriter.Writer) }).MarshalEasyJSON(w)
	return takeBack(w)
}

func (marshalers) MarshalUnknowns(dst []byte, pointer any, first bool, o easy.EncodeOptions) ([]byte, error) {
	w := lendWriter(dst, o)
	pointer.(interface{ MarshalUnknowns(*jwriter.Writer, bool) }).MarshalUnknowns(w, first)
	return takeBack(w)
}

var writers = sync.Pool{New: func() any { return new(jwriter.Writer) }}

func lendWriter(dst []byte, o easy.EncodeOptions) *jwriter.Writer {
	w := writers.Get().(*jwriter.Writer)
	w.Buffer.Buf, w.NoEscapeHTML, *bridge.Depth(w) = dst, o.NoEscapeHTML, o.Depth
	if o.NilMapAsEmpty {
		w.Flags |= jwriter.NilMapAsEmpty
	}
	if o.NilSliceAsEmpty {
		w.Flags |= jwriter.NilSliceAsEmpty
	}
	return w
}

func takeBack(w *jwriter.Writer) ([]byte, error) {
	text, err := w.Buffer.BuildBytes(), w.Error
	*w = jwriter.Writer{}
	writers.Put(w)
	return text, err
}
