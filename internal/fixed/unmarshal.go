package fixed

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/call"
	"github.com/kiln/kiln/internal/engine"
	"github.com/kiln/kiln/internal/fixed/wire"
	"github.com/kiln/kiln/internal/stream"
)

// An Extent says how much of its input a value takes.
type Extent uint8

const (
	// First leaves the rest. A slice at the top keeps its length.
	First Extent = iota
	// All leaves nothing. A slice at the top gets the length that this takes.
	All
	// allInPlace is All for a slice that was passed without a pointer, and so keeps its length.
	allInPlace
)

// destination is [Config.Addressed] for decoding, where v must be a pointer or a slice.
func (c *Config) destination(v any) (codec Codec, pointer any, isSlice bool, err error) {
	kind := reflect.ValueOf(v).Kind()
	if kind != reflect.Pointer && kind != reflect.Slice {
		return codec, nil, false, usage(engine.NeedsPointer(v))
	}
	codec, pointer = c.Addressed(v)
	return codec, pointer, kind == reflect.Slice, nil
}

// Unmarshal is [Codec.Unmarshal] for any destination.
func (c *Config) Unmarshal(data []byte, v any, extent Extent) (rest []byte, err error) {
	codec, pointer, isSlice, err := c.destination(v)
	if err != nil {
		return data, err
	}
	if isSlice && extent == All {
		extent = allInPlace
	}
	return codec.Unmarshal(data, pointer, extent)
}

// Unmarshal decodes data into the target of pointer. If nothing was decoded, the rest is all of data.
func (c Codec) Unmarshal(data []byte, pointer any, extent Extent) (rest []byte, err error) {
	if t := c.quick(pointer); t != nil && t.decodeErr == nil && int64(t.least) <= c.limits.MaxBytes {
		if len(data) == t.least || len(data) > t.least && extent == First {
			return t.top.Get(data, c.mode, pointer), nil
		}
	}
	t, err := c.decodable(pointer)
	if err != nil {
		return data, err
	}
	s := scanner{data: data, limits: c.limits}
	switch decoded := c.decode(&s, t, pointer, extent); {
	case !decoded:
		return data, s.error()
	case s.fault != nil:
		return data[s.at:], s.error()
	}
	return data[s.at:], nil
}

func (c Codec) decodable(pointer any) (*Type, error) {
	t := c.entry.Get()
	if err := cmp.Or(c.err, t.decodeErr); err != nil {
		return nil, err
	}
	if reflect.ValueOf(pointer).IsNil() {
		return nil, usage(engine.NeedsPointer(pointer))
	}
	return t, nil
}

// decode scans a value, and reads it unless it is malformed or passes a limit.
func (c Codec) decode(s *scanner, t *Type, pointer any, extent Extent) (decoded bool) {
	ok, length := false, -1
	switch {
	case t.Kind != reflect.Slice:
		ok = s.value(t.coder, c.mode)
	case extent == All:
		length, ok = s.toEnd(t.coder, c.mode)
	default:
		ok = s.slice(t.coder, c.mode, 0, uint64(reflect.ValueOf(pointer).Elem().Len()))
	}
	if ok && extent != First && s.at < len(s.data) {
		err := fmt.Errorf("the value ends after %d of the input's %d bytes; UnmarshalFirst returns the rest", s.at, len(s.data))
		ok = s.fail(kiln.KindSyntax, t.coder, s.at, err)
	}
	if !ok || s.fault != nil && s.fault.Kind == kiln.KindLimit {
		return false
	}
	if length >= 0 {
		resize(reflect.ValueOf(pointer).Elem(), length, c.mode)
	}
	t.top.Get(s.data, c.mode, pointer)
	return true
}

// A Decoder reads values from a stream, and no byte beyond them.
type Decoder struct {
	r      io.Reader
	config Config
	// last is the codec of the pointer type that Decode was last given.
	last     Codec
	lastType reflect.Type
	buffer   []byte
	offset   int64
	record   int64
	err      error // what ended the stream
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader, c Config) Decoder {
	c.mode |= wire.Transient
	return Decoder{r: r, config: c}
}

// Decode reads the next value into v.
func (d *Decoder) Decode(v any) error {
	if t := reflect.TypeOf(v); t == nil || t != d.lastType {
		codec, pointer, _, err := d.config.destination(v)
		if err != nil {
			return err
		}
		d.last, d.lastType, v = codec, reflect.TypeOf(pointer), pointer
	}
	return d.decode(d.last, v)
}

func (d *Decoder) decode(c Codec, pointer any) error {
	if t := c.quick(pointer); t != nil && d.err == nil && t.decodeErr == nil && t.least <= cap(d.buffer) && int64(t.least) <= c.limits.MaxBytes {
		if _, d.err = io.ReadFull(d.r, d.buffer[:t.least]); d.err == nil {
			t.top.Get(d.buffer[:t.least], c.mode, pointer)
			d.record, d.offset = d.record+1, d.offset+int64(t.least)
		}
		return d.err
	}
	t, err := c.decodable(pointer)
	if err = cmp.Or(d.err, err); err != nil {
		return err
	}
	s := scanner{data: d.buffer[:0], source: d.r, limits: c.limits}
	decoded := c.decode(&s, t, pointer, First)
	if d.buffer = s.data; cap(s.data) > call.MostKept {
		d.buffer = nil
	}
	d.record++
	if fault := s.error(); fault != nil {
		fault.Record, fault.Offset, err = d.record, d.offset+fault.Offset, fault
	}
	d.offset += int64(s.at)
	if !decoded {
		if s.readErr == io.EOF && len(s.data) > 0 {
			s.readErr = io.ErrUnexpectedEOF
		}
		d.err = cmp.Or(s.readErr, err)
	}
	return cmp.Or(d.err, err)
}

// Values returns the values of a stream. c is the codec of T.
func Values[T any](c Codec, r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		in := bufio.NewReader(r)
		source := &values{Decoder: NewDecoder(in, *c.Config), in: in}
		source.codec = Codec{&source.config, c.entry}
		if source.err = c.Err(); source.err == nil && c.entry.Get().least == 0 {
			source.err = usage(errors.New("Values needs a type that takes at least one byte, which a bare slice does not"))
		}
		stream.Records(source, yield)
	}
}

// values is the [stream.Source] of a stream's values.
type values struct {
	Decoder
	in    *bufio.Reader
	codec Codec
}

func (v *values) More() (bool, error) {
	if v.err == nil {
		if _, v.err = v.in.Peek(1); v.err == io.EOF {
			return false, nil
		}
	}
	return v.err == nil, v.err
}

func (v *values) Decode(pointer any) (goOn bool, err error) {
	err = v.decode(v.codec, pointer)
	return v.err == nil, err
}

func (v *values) CallsUser() bool { return false }
