package fixed

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/kernel/mem"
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
		ok = s.slice(t.coder, c.mode, 0, uint64(mem.Target(pointer).Len()))
	}
	if ok && extent != First && s.at < len(s.data) {
		err := fmt.Errorf("the value ends after %d of the input's %d bytes; UnmarshalFirst returns the rest", s.at, len(s.data))
		ok = s.fail(kiln.KindSyntax, t.coder, s.at, err)
	}
	if !ok || s.fault != nil && s.fault.Kind == kiln.KindLimit {
		return false
	}
	if length >= 0 {
		t.resize(mem.Target(pointer), length, c.mode)
	}
	t.top.Get(s.data, c.mode, pointer)
	return true
}
