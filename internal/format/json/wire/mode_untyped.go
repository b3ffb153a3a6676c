package wire

import (
	"errors"
	"reflect"
	"strconv"

	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// DynamicOptions say what go-codec makes of a value that has no Go type.
type DynamicOptions struct {
	MapType, SliceType                            reflect.Type
	SignedIntegers, Floats, Arrays, KeysAreQuoted bool
	// InterfaceReset has every interface count as nil.
	InterfaceReset bool
	// Implementation, if set, returns a new value for a nil interface of some type, or the zero Value.
	Implementation func(reflect.Type) reflect.Value
}

// Held is Any under Rules.KeepsHeldTypes.
func (d *Decoder) Held(i int, p *any) int {
	if *p == nil && d.IsNull(i) {
		return i + len("null")
	}
	if *p == nil && d.mode.Dynamic.Implementation == nil {
		return DecodeUntyped(d, i, p)
	}
	return d.Reflect(i, p)
}

// DecodeUntyped is DecodeFresh, by the call's DynamicOptions if it has any.
func DecodeUntyped(d *Decoder, i int, p *any) int {
	o := d.mode.Dynamic
	switch c := syntax.At(d.buf, i); {
	case o == nil || c == '"' || c == 't' || c == 'f' || c == 'n':
		return DecodeFresh(d, i, p)
	case c == '{':
		return d.untypedMap(i, p)
	case !d.call.Charge(mem.SizeOf[[]any]()): // the larger of the boxes that are left
		return d.call.OutOfMemory(i)
	case c == '[':
		return d.untypedSlice(i, p)
	}
	end := syntax.SkipNumber(d.buf, i)
	if end == syntax.Bad {
		return d.call.Malformed()
	}
	if n := o.number(d.buf[i:end]); n != nil {
		*p = n
		return end
	}
	return d.badNumber(i, end)
}

// number returns nil for one that is out of range.
func (o *DynamicOptions) number(text []byte) any {
	digits := text
	if text[0] == '-' {
		digits = text[1:]
	}
	if !o.Floats && isInteger(digits) {
		if u, err := strconv.ParseUint(mem.String(digits), 10, 64); err == nil && text[0] != '-' && !o.SignedIntegers {
			return u
		} else if n, tooLarge := strconv.ParseInt(mem.String(text), 10, 64); tooLarge == nil {
			return n
		} else if err == nil {
			return nil
		}
	}
	if f, _, status := num.ParseFloat64(text, 0); status == num.OK {
		return f
	}
	return nil
}

func (d *Decoder) untypedSlice(i int, p *any) int {
	o := d.mode.Dynamic
	if o.SliceType != nil {
		i = d.untypedAs(i, p, o.SliceType)
	} else {
		var s []any
		i = DecodeSlice(d, i, &s, &anySliceSlot, DecodeUntyped)
		*p = s
	}
	if o.Arrays {
		if s := reflect.ValueOf(*p); s.Kind() == reflect.Slice {
			*p = s.Convert(reflect.ArrayOf(s.Len(), s.Type().Elem())).Interface()
		}
	}
	return i
}

func (d *Decoder) untypedAs(i int, p *any, t reflect.Type) int {
	v := reflect.New(t)
	i = DecodeDynamic(d, i, v.Interface())
	*p = v.Elem().Interface()
	return i
}

func (d *Decoder) untypedMap(i int, p *any) int {
	switch o := d.mode.Dynamic; {
	case o.MapType == reflect.TypeFor[map[string]any]() || o.MapType == nil && o.KeysAreQuoted:
		var m map[string]any
		i = DecodeStringMap(d, i, &m, &anyMapSlot, DecodeUntyped)
		*p = m
		return i
	case o.MapType != nil:
		return d.untypedAs(i, p, o.MapType)
	}
	m := map[any]any{}
	*p = m
	i, opened := OpenMap(d, i, true, mem.SizeOf[[2]any]())
	entry := new(entry[any, any])
	for more := opened == Filled; more; i, more = NextMember(d, i) {
		at := i
		entry.key, entry.value = nil, nil
		if !d.call.ChargeEntry(len(m), mem.SizeOf[[2]any]()) {
			return d.call.OutOfMemory(i)
		}
		i = DecodeUntyped(d, d.colon(DecodeUntyped(d, i, &entry.key)), &entry.value)
		if IsString(d, at) || Hashable(d, at, reflect.ValueOf(&entry.key).Elem()) {
			m[entry.key] = entry.value
		}
	}
	return i
}

// UntypedKey returns the bool or number that the key at i has in quotes, under DynamicOptions.KeysAreQuoted, or nil.
func UntypedKey(d *Decoder, i int) (key any, end int) {
	if o := d.mode.Dynamic; o != nil && o.KeysAreQuoted && IsString(d, i) {
		if value, end, ok := QuotedBool(d, i); ok {
			return value, end
		}
		if end = syntax.SkipNumber(d.buf, i+1); end != syntax.Bad && IsString(d, end) {
			return o.number(d.buf[i+1 : end]), end + 1
		}
	}
	return nil, i
}

// Hashable reports whether a map can have the key that was read at i, and notes a fault if not.
func Hashable(d *Decoder, i int, key reflect.Value) bool {
	if !key.Comparable() {
		d.call.Refuse(i, errUnhashable)
	}
	return key.Comparable()
}

var errUnhashable = errors.New("a key that is an array or an object cannot go into this map")
