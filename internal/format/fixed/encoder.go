package fixed

import (
	"cmp"
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/stream"
)

// An Encoder writes values to a stream.
type Encoder struct {
	w      io.Writer
	config Config
	err    error // the writer's
}

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer, c Config) Encoder { return Encoder{w: w, config: c} }

// Encode writes one value.
func (e *Encoder) Encode(v any) (err error) {
	if e.err == nil {
		codec, pointer := e.config.Addressed(v)
		err, e.err = codec.Write(e.w, pointer)
	}
	return cmp.Or(err, e.err)
}

// EncodeSeq writes items one after another, in pieces.
func EncodeSeq[T any](e *Encoder, items iter.Seq[T]) (err error) {
	if err = cmp.Or(e.err, e.config.err); err == nil {
		err, e.err = stream.WriteArray(e.w, sequence{e.config.Codec(reflect.TypeFor[*T]())}, items)
	}
	return cmp.Or(err, e.err)
}

// A sequence is the [stream.ArrayFormat] of a codec.
type sequence struct{ Codec }

func (sequence) InPieces() bool { return true }

func (sequence) Finish(rest []byte, _ int64) ([]byte, error) { return rest, nil }

func (s sequence) AppendItem(dst []byte, pointer any, trail *stream.Trail) ([]byte, error) {
	dst, err := s.Append(dst, pointer)
	if own, ok := err.(*kiln.Error); ok {
		marked := *own // since a type's error is shared
		trail.Mark(&marked)
		err = &marked
	}
	return dst, err
}
