package codec

import (
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln/internal/core/stream"
)

// A StreamWriter is what an [Encoder] needs of a format.
type StreamWriter interface {
	// Write writes one value. After an encodeErr nothing has been written, and after a writeErr the stream is broken.
	Write(w io.Writer, v any) (encodeErr, writeErr error)
}

// An ArrayWriter is the StreamWriter of a format that has arrays.
type ArrayWriter interface {
	StreamWriter
	// Array returns the way to write an array of the targets of a pointer type.
	Array(pointer reflect.Type) stream.ArrayFormat
}

// An Encoder writes values to a stream, one after another.
type Encoder[W StreamWriter] struct {
	Writer W
	w      io.Writer
	err    error // what is wrong with the options, or what has broken the stream
}

// NewEncoder returns an encoder that writes to w. If optionsErr is not nil, every call returns it.
func NewEncoder[W StreamWriter](w io.Writer, writer W, optionsErr error) Encoder[W] {
	return Encoder[W]{Writer: writer, w: w, err: optionsErr}
}

// Encode writes one value.
func (e *Encoder[W]) Encode(v any) error {
	if e.err != nil {
		return e.err
	}
	return e.note(e.Writer.Write(e.w, v))
}

// EncodeSeq writes items as one array.
func EncodeSeq[T any, W ArrayWriter](e *Encoder[W], items iter.Seq[T]) error {
	if e.err != nil {
		return e.err
	}
	return e.note(stream.WriteArray(e.w, e.Writer.Array(reflect.TypeFor[*T]()), items))
}

// note returns the error of a write, and keeps one that has broken the stream.
func (e *Encoder[W]) note(encodeErr, writeErr error) error {
	if writeErr != nil {
		e.err = writeErr
		return writeErr
	}
	return encodeErr
}
