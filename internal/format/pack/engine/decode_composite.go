package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/schema"
)

func structDecoder(c *compiler, n *schema.Node) decodeFunc {
	keys, tracker := keysOf(n), core.NewTracker(n)
	var fields []core.FieldDecoder[wire.Decoder]
	for f := range n.Members() {
		decode := c.DecoderOf(f.Node)
		if f == n.Unknown {
			decode = new(newMapDecoder(c, f.Node).decodeUnknown)
		}
		fields = append(fields, c.FieldDecoder(f, decode))
	}
	members := func(d *wire.Decoder, i int, v reflect.Value, seen []bool) int {
		i, field, left, expected := d.BeginStruct(i, keys)
		for field != wire.NoField {
			if seen != nil && tracker.Slots[field] >= 0 {
				seen[tracker.Slots[field]] = true
			}
			if f := &fields[field]; d.IsGap(i, left) && !reaches(v, &n.Fields[field]) {
				i++
			} else {
				i = (*f.Decode)(d, i, v.Field(f.Index))
			}
			if left.None() {
				break
			}
			i, field, left = wire.NextField(d, i, keys, expected, field, left)
		}
		return d.EndStruct(i)
	}
	return core.Tracking(tracker, members, (*wire.Decoder).WasStruct, wire.Decoding)
}

// reaches reports whether no embedded pointer on the way to a field is nil.
func reaches(v reflect.Value, f *schema.Field) bool {
	return core.FieldOf(v, f.Embedded(), f.Declared().Index).IsValid()
}

func elementsDecoder(c *compiler, n *schema.Node) decodeFunc {
	elem, t := c.DecoderOf(n.Elem), schema.ReflectType(n.Type)
	var decode decodeFunc
	if n.Kind == reflect.Slice {
		decode = (&sliceDecoder{elem, t.Elem(), int(t.Elem().Size()), reflect.MakeSlice(t, 0, 0)}).decode
	} else {
		decode = (&arrayDecoder{elem, t.Elem(), t.Len()}).decode
	}
	if !n.ReadsBytes() {
		return decode
	}
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if wire.IsText(d, i) {
			return wire.DecodeByteString(d, i, v)
		}
		if v.Kind() == reflect.Slice && wire.WouldOverwrite(d, i, v.Bytes()) {
			v.SetZero()
		}
		return decode(d, i, v)
	}
}

// A sliceDecoder does for any slice type what wire.DecodeSlice does for a known one.
type sliceDecoder struct {
	elem     *decodeFunc
	elemType reflect.Type
	elemSize int
	empty    reflect.Value
}

func (s *sliceDecoder) decode(d *wire.Decoder, start int, v reflect.Value) int {
	state := wire.Decoding(d)
	i, left := wire.Open(d, start, format.Array)
	if left < wire.Indefinite {
		if left == wire.WasNull {
			v.SetZero()
		}
		return i
	}
	count := max(left, 0)
	mark, ok := wire.Reserve(d, start, i, count, count, s.elemSize)
	if !ok {
		return state.End
	}
	if v.IsNil() || left == 0 && !wire.KeepsCapacity(d) || count > v.Cap() && wire.ForgetsElements(d, s.elemType) {
		v.Set(s.empty)
	}
	kept, used := wire.KeptElements(d, s.elemType, v.Len(), v.Cap()), v.Cap()
	if end := min(used, count); kept < end {
		v.SetLen(end)
		clearFrom(v, kept)
	}
	v.SetLen(0)
	v.Grow(count)
	v.SetLen(count)
	for n, more := 0, true; ; n++ {
		if i, more = wire.Next(d, i, &left); !more {
			break
		}
		if left == wire.Indefinite {
			if !state.ChargeAppended(n, s.elemSize) {
				i = state.OutOfMemory(i)
				break
			}
			call.ExtendValue(v)
			if kept <= n && n < used {
				v.Index(n).SetZero()
			}
		}
		i = (*s.elem)(d, i, v.Index(n))
	}
	wire.Unreserve(d, mark)
	return i
}

// clearFrom zeroes the elements of a slice from the nth on. Unlike Slice and Clear, it allocates nothing.
func clearFrom(v reflect.Value, n int) {
	for ; n < v.Len(); n++ {
		v.Index(n).SetZero()
	}
}

// An arrayDecoder does for any array type what wire.DecodeArray does for a known one.
type arrayDecoder struct {
	elem     *decodeFunc
	elemType reflect.Type
	length   int
}

func (a *arrayDecoder) decode(d *wire.Decoder, start int, v reflect.Value) int {
	i, left := wire.Open(d, start, format.Array)
	if left < wire.Indefinite {
		return i
	}
	kept := wire.KeptArrayElements(d, a.elemType, a.length)
	for n, more := 0, true; ; n++ {
		switch i, more = wire.Next(d, i, &left); {
		case !more:
			for ; n < a.length && !wire.Decoding(d).Stopped && !wire.KeepsArrayTail(d); n++ {
				v.Index(n).SetZero()
			}
			return i
		case n < a.length:
			element := v.Index(n)
			if n >= kept {
				element.SetZero()
			}
			i = (*a.elem)(d, i, element)
		default:
			i = wire.SkipExtra(d, start, i, a.length)
		}
	}
}

// A mapDecoder does for any map type what wire.DecodeMap does for a known one.
type mapDecoder struct {
	typ          reflect.Type
	key, elem    *decodeFunc
	entrySize    int
	keys, values *arena.Temporary // nil where a user's method must not see reused space
}

func newMapDecoder(c *compiler, n *schema.Node) *mapDecoder {
	t := schema.ReflectType(n.Type)
	m := &mapDecoder{typ: t, key: c.DecoderOf(n.Key), elem: c.DecoderOf(n.Elem), entrySize: int(t.Key().Size() + t.Elem().Size())}
	if !n.Key.HoldsUnmarshaler() && !n.Elem.HoldsUnmarshaler() {
		m.keys, m.values = arena.NewTemporary(t.Key()), arena.NewTemporary(t.Elem())
	}
	return m
}

func (m *mapDecoder) decode(d *wire.Decoder, start int, v reflect.Value) int {
	state := wire.Decoding(d)
	i, left := wire.Open(d, start, format.Map)
	if left < wire.Indefinite {
		if left == wire.WasNull {
			v.SetZero()
		}
		return i
	}
	mark, ok := wire.Reserve(d, start, i, 2*left, max(left, 0), call.EntryCost(left, m.entrySize))
	if !ok {
		return state.End
	}
	if v.IsNil() {
		v.Set(reflect.MakeMapWithSize(m.typ, max(left, 0)))
		state.ChargeMap(start, m.entrySize, left != 0)
	}
	var key, value reflect.Value
	merges := v.Len() > 0 && wire.MergesValues(d)
	if m.keys != nil {
		keySpace, valueSpace := m.keys.Open(&state.Arena), m.values.Open(&state.Arena)
		defer keySpace.Discard(1)
		defer valueSpace.Discard(1)
		key, value = keySpace.At(&state.Arena, 0), valueSpace.At(&state.Arena, 0)
	}
	for more := true; ; {
		if i, more = wire.NextEntry(d, i, &left, m.entrySize); !more {
			break
		}
		if m.keys == nil {
			key, value = reflect.New(m.typ.Key()).Elem(), reflect.New(m.typ.Elem()).Elem()
		} else {
			key.SetZero()
			value.SetZero()
		}
		at, faults := i, state.Faults()
		i = (*m.key)(d, i, key)
		fits := state.Faults() == faults && wire.SettleKey(d, at, key)
		if merges && fits && !d.IsNull(i) {
			if held := v.MapIndex(key); held.IsValid() {
				value.Set(held)
			}
		}
		i = (*m.elem)(d, i, value)
		if fits && !state.Stopped {
			v.SetMapIndex(key, value)
		}
	}
	wire.Unreserve(d, mark)
	return i
}

// decodeUnknown reads the one member whose key is at i.
func (m *mapDecoder) decodeUnknown(d *wire.Decoder, i int, v reflect.Value) int {
	defer wire.ForbidAliasing(d)()
	if v.IsNil() {
		v.Set(reflect.MakeMap(m.typ))
		wire.Decoding(d).ChargeMap(i, m.entrySize, true)
	}
	key, i, ok := wire.UnknownKey(d, i, m.entrySize)
	if !ok {
		return i
	}
	value := reflect.New(m.typ.Elem()).Elem()
	i = (*m.elem)(d, i, value)
	if !wire.Decoding(d).Stopped {
		v.SetMapIndex(reflect.ValueOf(key).Convert(m.typ.Key()), value)
	}
	return i
}
