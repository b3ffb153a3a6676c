package compatwire

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"

	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// DecodeHeld is [wire.Decoder.Any] under Rules.KeepsHeldTypes.
func DecodeHeld(d *wire.Decoder, i int, p *any) int {
	if *p == nil && d.IsNull(i) {
		return i + len("null")
	}
	if *p == nil && wire.DecodingMode(d).Dynamic.Implementation == nil {
		return DecodeUntyped(d, i, p)
	}
	return d.Reflect(i, p)
}

// DecodeUntyped is [wire.DecodeFresh], by the call's DynamicOptions if it has any.
func DecodeUntyped(d *wire.Decoder, i int, p *any) int {
	state := wire.Decoding(d)
	o := wire.DecodingMode(d).Dynamic
	switch c := syntax.At(wire.Padded(d), i); {
	case o == nil || c == '"' || c == 't' || c == 'f' || c == 'n':
		return wire.DecodeFresh(d, i, p)
	case c == '{':
		return untypedMap(d, i, p)
	case !state.Charge(mem.SizeOf[[]any]()): // the larger of the boxes that are left
		return state.OutOfMemory(i)
	case c == '[':
		return untypedSlice(d, i, p)
	}
	end := syntax.SkipNumber(wire.Padded(d), i)
	if end == syntax.Bad {
		return state.Malformed()
	}
	if n := number(o, wire.Padded(d)[i:end]); n != nil {
		*p = n
		return end
	}
	return wire.BadNumber(d, i, end)
}

// number returns the value of a well-formed number, or nil for one that is out of range.
func number(o *wire.DynamicOptions, text []byte) any {
	digits := text
	if text[0] == '-' {
		digits = text[1:]
	}
	if !o.Floats && !bytes.ContainsAny(digits, ".eE") {
		u, err := strconv.ParseUint(mem.String(digits), 10, 64)
		if err == nil && text[0] != '-' && !o.SignedIntegers {
			return u
		}
		if n, err := strconv.ParseInt(mem.String(text), 10, 64); err == nil {
			return n
		}
		if err == nil { // only a magnitude beyond 64 bits becomes a float
			return nil
		}
	}
	if f, _, status := num.ParseFloat64(text, 0); status == num.OK {
		return f
	}
	return nil
}

func untypedSlice(d *wire.Decoder, i int, p *any) int {
	o := wire.DecodingMode(d).Dynamic
	if o.SliceType != nil {
		i = untypedAs(d, i, p, o.SliceType)
	} else {
		var s []any
		i = wire.DecodeSlice(d, i, &s, &sliceSlot, DecodeUntyped)
		*p = s
	}
	if o.Arrays {
		if s := reflect.ValueOf(*p); s.Kind() == reflect.Slice {
			*p = s.Convert(reflect.ArrayOf(s.Len(), s.Type().Elem())).Interface()
		}
	}
	return i
}

func untypedAs(d *wire.Decoder, i int, p *any, t reflect.Type) int {
	v := reflect.New(t)
	i = wire.DecodeDynamic(d, i, v.Interface())
	*p = v.Elem().Interface()
	return i
}

func untypedMap(d *wire.Decoder, i int, p *any) int {
	switch o := wire.DecodingMode(d).Dynamic; {
	case o.MapType == reflect.TypeFor[map[string]any]() || o.MapType == nil && o.KeysAreQuoted:
		var m map[string]any
		i = wire.DecodeStringMap(d, i, &m, &mapSlot, DecodeUntyped)
		*p = m
		return i
	case o.MapType != nil:
		return untypedAs(d, i, p, o.MapType)
	}
	m := map[any]any{}
	*p = m
	i, opened := wire.OpenMap(d, i, true, mem.SizeOf[[2]any]())
	entry := new(struct{ key, value any })
	for more := opened == wire.Filled; more; i, more = wire.NextMember(d, i) {
		at := i
		entry.key, entry.value = nil, nil
		if !wire.Decoding(d).ChargeEntry(len(m), mem.SizeOf[[2]any]()) {
			return wire.Decoding(d).OutOfMemory(i)
		}
		i = DecodeUntyped(d, wire.Colon(d, DecodeUntyped(d, i, &entry.key)), &entry.value)
		if wire.IsString(d, at) || Hashable(d, at, reflect.ValueOf(&entry.key).Elem()) {
			m[entry.key] = entry.value
		}
	}
	return i
}

// UntypedKey returns the bool or number that the key at i has in quotes, under DynamicOptions.KeysAreQuoted, or nil.
func UntypedKey(d *wire.Decoder, i int) (key any, end int) {
	if o := wire.DecodingMode(d).Dynamic; o != nil && o.KeysAreQuoted && wire.IsString(d, i) {
		if value, end, ok := QuotedBool(d, i); ok {
			return value, end
		}
		if end = syntax.SkipNumber(wire.Padded(d), i+1); end != syntax.Bad && wire.IsString(d, end) {
			return number(o, wire.Padded(d)[i+1:end]), end + 1
		}
	}
	return nil, i
}

// Hashable reports whether a map can have the key that was read at i, and notes a fault if not.
func Hashable(d *wire.Decoder, i int, key reflect.Value) bool {
	if !key.Comparable() {
		wire.Decoding(d).Refuse(i, errUnhashable)
	}
	return key.Comparable()
}

var errUnhashable = errors.New("a key that is an array or an object cannot go into this map")

// NumberText reads a json.Number from a number or from any string.
func NumberText(d *wire.Decoder, i int, p *json.Number) int {
	if wire.IsString(d, i) {
		return d.String(i, (*string)(p))
	}
	return d.Number(i, p)
}

// QuotedBool returns the bool that stands in quotes at i, as it may in a key.
func QuotedBool(d *wire.Decoder, i int) (value bool, end int, ok bool) {
	b := wire.Padded(d)
	switch rest := b[min(i, len(b)):]; {
	case bytes.HasPrefix(rest, []byte(`"true"`)):
		return true, i + len(`"true"`), true
	case bytes.HasPrefix(rest, []byte(`"false"`)):
		return false, i + len(`"false"`), true
	}
	return false, i, false
}
