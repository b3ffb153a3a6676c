// Package easyjsonrt holds the bodies of the methods that kiln easyjson generates.
// Unlike the rest of generated code, those methods keep compiling against later releases.
package easyjsonrt

import (
	"bytes"
	"errors"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/compat/easyjson/internal/bridge"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/compat/json/easy"
	"github.com/kiln/kiln/internal/compat/json/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// Marshal is the body of MarshalEasyJSON.
func Marshal(w *jwriter.Writer, v any) {
	if w.Error != nil {
		return
	}
	w.Buffer.Buf, w.Error = appendJSON(w.Buffer.Buf, v, &wire.EncodeOptions{
		MaxDepth:        limit.TextDepth - *bridge.Depth(w),
		EscapeHTML:      !w.NoEscapeHTML,
		NilMapAsEmpty:   w.Flags&jwriter.NilMapAsEmpty != 0,
		NilSliceAsEmpty: w.Flags&jwriter.NilSliceAsEmpty != 0,
		CaseSensitive:   true,
	})
}

// MarshalJSON is the body of MarshalJSON.
func MarshalJSON(v any) ([]byte, error) {
	return appendJSON(nil, v, &wire.EncodeOptions{MaxDepth: limit.TextDepth, EscapeHTML: true, CaseSensitive: true})
}

// appendJSON returns a method's own error bare, since easyjson's users compare it with ==.
func appendJSON(dst []byte, v any, options *wire.EncodeOptions) ([]byte, error) {
	if options.MaxDepth <= 0 {
		return dst, &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("json: " + limit.Depth(limit.TextDepth) + ", or has a cycle")}
	}
	dst, err := engine.AppendIn(easy.Unflagged, dst, v, options, &wire.EncodeMode{Rules: compat.EasyJSON, Call: callMarshaler})
	if own, ok := err.(*kiln.Error); ok && own.Kind == kiln.KindMarshaler {
		if failed, ok := errors.AsType[*wire.MarshalerError](own); ok {
			return dst, failed.Err
		}
	}
	return dst, err
}

var noKey wire.Key

// callMarshaler calls a hand-written method for the engine, and has what it writes checked.
func callMarshaler(e *wire.Encoder, i int, hook wire.Hook, pointer any) (end int, err error) {
	text := wire.Scratch(e)
	if hook == wire.OwnMethod {
		w := lendWriter(e, *text)
		pointer.(interface{ MarshalEasyJSON(*jwriter.Writer) }).MarshalEasyJSON(w)
		if *text, err = takeWriterBack(w); err != nil {
			return i, err
		}
		return wire.Verbatim(e, i, &noKey, *text)
	}
	w, first := lendWriter(e, append(*text, '{')), wire.Encoding(e).Buf[i-1] == '{'
	pointer.(interface{ MarshalUnknowns(*jwriter.Writer, bool) }).MarshalUnknowns(w, first)
	if *text, err = takeWriterBack(w); err != nil {
		return i, err
	}
	if members := bytes.TrimLeft((*text)[1:], " \t\r\n"); len(members) > 0 && members[0] == ',' {
		members[0] = ' '
	}
	*text = append(*text, '}')
	return wire.VerbatimMembers(e, i, *text)
}

var writers = sync.Pool{New: func() any { return new(jwriter.Writer) }}

// lendWriter returns a writer that appends to dst. It has the call's options, and its depth, so that a cycle ends.
func lendWriter(e *wire.Encoder, dst []byte) *jwriter.Writer {
	options, state := wire.OptionsOf(e), wire.Encoding(e)
	w := writers.Get().(*jwriter.Writer)
	w.Buffer.Buf, w.NoEscapeHTML = dst, !options.EscapeHTML
	*bridge.Depth(w) = limit.TextDepth - state.MaxDepth + max(state.Depth(), 1)
	if options.NilMapAsEmpty {
		w.Flags |= jwriter.NilMapAsEmpty
	}
	if options.NilSliceAsEmpty {
		w.Flags |= jwriter.NilSliceAsEmpty
	}
	return w
}

func takeWriterBack(w *jwriter.Writer) ([]byte, error) {
	text, err := w.Buffer.BuildBytes(), w.Error
	*w = jwriter.Writer{}
	writers.Put(w)
	return text, err
}
