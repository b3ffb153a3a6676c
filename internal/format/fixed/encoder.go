package fixed

import (
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/stream"
)

// An Encoder writes values to a stream.
type Encoder = codec.Encoder[*Config]

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer, c *Config) Encoder { return codec.NewEncoder(w, c, c.err) }

// Write is [Codec.Write] for any value.
func (c *Config) Write(w io.Writer, v any) (encodeErr, writeErr error) {
	typed, pointer := c.Addressed(v)
	return typed.Write(w, pointer)
}

// Array returns the way to write the targets of a pointer type one after another.
func (c *Config) Array(pointer reflect.Type) stream.ArrayFormat { return sequence{c.Codec(pointer)} }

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
