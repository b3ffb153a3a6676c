//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"bytes"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"io"
	"math"
	"strconv"
	"sync"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json"
	"github.com/kiln/kiln/internal/format/json/engine"
)

// This file holds the calls on readers, writers and the standard package's coders. t is the type of v, or nil.

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// MarshalWrite writes v in one call of Write, or nothing.
func MarshalWrite(c *json.Config, w io.Writer, t *engine.Type, v any) error {
	buffer := buffers.Get().(*[]byte)
	output, err := c.Append((*buffer)[:0], t, v)
	if err == nil {
		if err = call.Write(w, output); err != nil {
			err = std.MarshalWrite(failed{err}, nil)
		}
	}
	if cap(output) <= call.MaxKept {
		*buffer = output
		buffers.Put(buffer)
	}
	return err
}

// UnmarshalRead reads r to its end, or to the first byte beyond MaxBytes, and decodes that.
func UnmarshalRead(c *json.Config, r io.Reader, t *engine.Type, v any) error {
	if c.Err != nil {
		return c.Err
	}
	data, err := io.ReadAll(io.LimitReader(r, min(c.Reader.MaxBytes, math.MaxInt64-1)+1))
	if err == nil {
		return c.Unmarshal(data, t, v)
	}
	if t == nil {
		t = c.Engine.TypeOf(v)
	}
	usable, zero := t.Destination(v)
	if !usable {
		return c.Unmarshal(data, t, v)
	}
	s := c.Reader.Delegate.(*standard)
	return unmarshalRead(io.MultiReader(bytes.NewReader(data), failed{err}), s.standIn(&c.Reader, len(data), t, v, zero), s.options)
}

// failed repeats the error of a reader or a writer, for the standard package to wrap in its private type.
type failed struct{ err error }

func (f failed) Read([]byte) (int, error)  { return 0, f.err }
func (f failed) Write([]byte) (int, error) { return 0, f.err }

// usesFeatures reports whether the standard package cannot be given v.
func usesFeatures(v any) bool { return defaults.Writer.Delegate.(*standard).featureIn(v) != "" }

// MarshalEncode writes v to an encoder. That checks all that it is given, so the primitives would gain little.
func MarshalEncode(out *jsontext.Encoder, v any, options []std.Options) error {
	if !usesFeatures(v) {
		return std.MarshalEncode(out, v, options...)
	}
	// The encoder lays the value out.
	compact := std.JoinOptions(out.Options(), std.JoinOptions(options...), jsontext.Multiline(false), jsontext.SpaceAfterColon(false), jsontext.SpaceAfterComma(false))
	value, err := cachedConfig(compact).Append(nil, nil, v)
	if err != nil {
		return nextPosition(out).shift(err, true)
	}
	return std.MarshalEncode(out, jsontext.Value(value), options...)
}

// nextPosition returns that of the value which an encoder expects. Its offset leaves out the separator.
func nextPosition(out *jsontext.Encoder) position {
	at := position{out.OutputOffset(), out.StackPointer()}
	if kind, length := out.StackIndex(out.StackDepth()); kind == '[' {
		if length > 0 {
			at.pointer = at.pointer.Parent()
		}
		at.pointer = at.pointer.AppendToken(strconv.FormatInt(length, 10))
	}
	return at
}

// UnmarshalDecode is MarshalEncode for decoding.
func UnmarshalDecode(in *jsontext.Decoder, v any, options []std.Options) error {
	if !usesFeatures(v) {
		return unmarshalDecode(in, v, options)
	}
	var value jsontext.Value // a copy, into which a nocopy field may point
	if err := std.UnmarshalDecode(in, &value, options...); err != nil {
		return err
	}
	err := cachedConfig(std.JoinOptions(in.Options(), std.JoinOptions(options...))).Unmarshal(value, nil, v)
	if err != nil {
		return position{in.InputOffset() - int64(len(value)), in.StackPointer()}.shift(err, true)
	}
	return nil
}
