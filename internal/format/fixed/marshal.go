package fixed

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// quick returns the type if nothing can keep the target of pointer from being written in t.least bytes, and else nil.
func (c Codec) quick(pointer any) *Type {
	if t := c.entry.Current(); t != nil && t.encodeErr == nil && t.exact && c.err == nil && !reflect.ValueOf(pointer).IsNil() {
		return t
	}
	return nil
}

// measure returns the size of the target of pointer, or why that cannot be written.
func (c Codec) measure(pointer any) (t *Type, size int, err error) {
	if t := c.quick(pointer); t != nil {
		return t, t.least, nil
	}
	t = c.entry.Get()
	if err := cmp.Or(c.err, t.encodeErr); err != nil {
		return nil, 0, err
	}
	v := reflect.ValueOf(pointer)
	if v.IsNil() {
		return nil, 0, usage(errors.New("cannot encode nil"))
	}
	tally := t.top.Size(wire.Tally{Depth: c.limits.MaxDepth}, pointer)
	if tally.Depth < 0 || tally.Bytes > math.MaxInt {
		return nil, 0, t.refusal(mem.Target(pointer), c.limits.MaxDepth)
	}
	return t, int(tally.Bytes), nil
}

// Size returns the size of the target of pointer.
func (c Codec) Size(pointer any) (int, error) {
	_, size, err := c.measure(pointer)
	return size, err
}

// Append appends the target of pointer.
func (c Codec) Append(dst []byte, pointer any) ([]byte, error) {
	t, size, err := c.measure(pointer)
	if err != nil {
		return dst, err
	}
	start := len(dst)
	if dst == nil {
		dst = make([]byte, size)
	} else {
		dst = slices.Grow(dst, size)[:start+size]
	}
	t.top.Put(dst[start:], c.mode, pointer)
	return dst, nil
}

// Spare returns the free part of a writer's buffer, if it is one that lends it.
func Spare(w io.Writer) []byte {
	switch w := w.(type) {
	case *bufio.Writer:
		return w.AvailableBuffer()
	case *bytes.Buffer:
		return w.AvailableBuffer()
	}
	return nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Write writes the target of pointer in one call, or not at all. After a writeErr the stream is broken.
func (c Codec) Write(w io.Writer, pointer any) (encodeErr, writeErr error) {
	t, size, err := c.measure(pointer)
	if err != nil {
		return err, nil
	}
	if spare := Spare(w); cap(spare) >= size {
		t.top.Put(spare[:size], c.mode, pointer)
		return nil, call.Write(w, spare[:size])
	}
	buffer := buffers.Get().(*[]byte)
	if cap(*buffer) < size {
		*buffer = slices.Grow(*buffer, size)
	}
	t.top.Put((*buffer)[:size], c.mode, pointer)
	err = call.Write(w, (*buffer)[:size])
	if cap(*buffer) <= call.MaxKept {
		buffers.Put(buffer)
	}
	return nil, err
}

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
