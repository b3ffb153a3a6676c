package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/schema"
)

func structDecoder(c *compiler, n *schema.Node) decodeFunc {
	keys, tracker := keysOf(n), core.NewTracker(n)
	var fields []core.FieldDecoder[wire.Decoder]
	for f := range n.Members() {
		fields = append(fields, c.FieldDecoder(f, memberDecoder(c, f, f == n.Unknown)))
	}
	members := func(d *wire.Decoder, i int, v reflect.Value, seen []bool) int {
		i, field, expected := d.BeginObject(i, keys)
		for field != wire.NoField {
			if field == len(fields) {
				i = d.Extra(i, v.Addr().Interface())
			} else {
				if seen != nil && tracker.Slots[field] >= 0 {
					seen[tracker.Slots[field]] = true
				}
				f := &fields[field]
				i = (*f.Decode)(d, i, v.Field(f.Index))
			}
			if next, ok := d.NextKey(i, &expected[min(field+1, len(expected)-1)]); ok {
				i, field = next, field+1
			} else {
				i, field = d.Field(i, keys, field)
			}
		}
		return i
	}
	if tracker != nil && n.Rules.RequiredByKey {
		tracker.Require = wire.RequireByKey
	}
	decode := core.Tracking(tracker, members, (*wire.Decoder).WasStruct, wire.Decoding)
	if n.Renewed != nil {
		return renewing(decode, n.Renewed)
	}
	return decode
}

func memberDecoder(c *compiler, f *schema.Field, unknown bool) *decodeFunc {
	var decode decodeFunc
	switch {
	case unknown:
		decode = newMapDecoder(c, f.Node).decodeUnknown
	case f.Quoted && f.Node.Builtin == schema.Opt:
		decode = core.ByPointer((*wire.Decoder).QuotedOpt)
	case f.Quoted:
		method := f.Node.Target().Decode
		decode = func(d *wire.Decoder, i int, v reflect.Value) int { return d.Quoted(i, method, v.Addr().Interface()) }
	default:
		return c.DecoderOf(f.Node)
	}
	return &decode
}

// A sliceDecoder does for any slice type what wire.DecodeSlice does for a known one.
type sliceDecoder struct {
	elem     *decodeFunc
	elemSize int
	bytes    bool
	empty    reflect.Value
	space    *arena.Temporary // nil where elements must not be decoded in reused space
}

func newSliceDecoder(c *compiler, n *schema.Node) *sliceDecoder {
	t := schema.ReflectType(n.Type)
	s := &sliceDecoder{elem: c.DecoderOf(n.Elem), elemSize: int(t.Elem().Size()), bytes: n.ReadsBytes(), empty: reflect.MakeSlice(t, 0, 0)}
	if !n.Elem.HoldsUnmarshaler() && !s.bytes {
		s.space = arena.NewTemporary(t.Elem())
	}
	return s
}

func (s *sliceDecoder) decode(d *wire.Decoder, i int, v reflect.Value) int {
	if s.bytes && wire.IsString(d, i) {
		return wire.DecodeBytes(d, i, "", v)
	}
	if s.bytes {
		v.SetBytes(wire.OwnBytes(d, i, v.Bytes()))
	}
	i, opened := wire.OpenArray(d, i)
	switch {
	case opened == wire.Empty && wire.Decoding(d).Options.Recycle && !v.IsNil():
		v.SetLen(0)
	case opened == wire.Empty:
		v.Set(s.empty)
	case opened == wire.Null:
		v.SetZero()
	case opened == wire.Other:
	case s.space == nil || v.Cap() > 0:
		return s.refill(d, i, v)
	default:
		return s.gather(d, i, v)
	}
	return i
}

func (s *sliceDecoder) gather(d *wire.Decoder, i int, v reflect.Value) int {
	a := &wire.Decoding(d).Arena
	space, n := s.space.Open(a), 0
	for more := true; more; i, more = wire.NextElement(d, i) {
		if !wire.Decoding(d).ChargeGathered(n, s.elemSize) {
			i = wire.Decoding(d).OutOfMemory(i)
			break
		}
		i = (*s.elem)(d, i, space.Add(a))
		n++
	}
	if wire.Decoding(d).Abandons(n, s.elemSize) {
		space.Abandon()
	} else {
		space.Close(v)
	}
	return i
}

func (s *sliceDecoder) refill(d *wire.Decoder, i int, v reflect.Value) int {
	n := 0
	for more := true; more; i, more = wire.NextElement(d, i) {
		if !wire.Decoding(d).ChargeAppended(n, s.elemSize) {
			return wire.Decoding(d).OutOfMemory(i)
		}
		if n == v.Len() {
			call.ExtendValue(v)
		}
		if wire.DecodingMode(d).Rules.FreshElements {
			v.Index(n).SetZero()
		}
		i = (*s.elem)(d, i, v.Index(n))
		n++
	}
	if !wire.Decoding(d).Stopped {
		v.SetLen(n)
	}
	return i
}

func arrayDecoder(c *compiler, n *schema.Node) decodeFunc {
	elem, length := c.DecoderOf(n.Elem), n.Len
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		i, opened := wire.OpenArray(d, i)
		if opened == wire.Null || opened == wire.Other {
			return i
		}
		n := 0
		for more := opened == wire.Filled; more; i, more = wire.NextElement(d, i) {
			if n < length {
				i = (*elem)(d, i, v.Index(n))
			} else {
				i = wire.Skip(d, i)
			}
			n++
		}
		for ; n < length && !wire.Decoding(d).Stopped; n++ {
			v.Index(n).SetZero()
		}
		return i
	}
}

// A mapDecoder does for any map type what wire.DecodeStringMap and wire.DecodeMap do for known ones.
type mapDecoder struct {
	node         *schema.Node
	typ          reflect.Type
	elem         *decodeFunc
	entrySize    int
	keys, values *arena.Temporary // nil where a user's method must not see reused space
}

func newMapDecoder(c *compiler, n *schema.Node) *mapDecoder {
	t := schema.ReflectType(n.Type)
	m := &mapDecoder{node: n, typ: t, elem: c.DecoderOf(n.Elem), entrySize: int(t.Key().Size() + t.Elem().Size())}
	if n.DecodeKey != schema.TextKey && !n.Elem.HoldsUnmarshaler() {
		m.keys, m.values = arena.NewTemporary(t.Key()), arena.NewTemporary(t.Elem())
	}
	return m
}

// decodeUnknown reads the one member whose key is at i.
func (m *mapDecoder) decodeUnknown(d *wire.Decoder, i int, v reflect.Value) int {
	defer wire.ForbidAliasing(d)()
	if v.IsNil() {
		v.Set(reflect.MakeMap(m.typ))
		wire.Decoding(d).ChargeMap(i, m.entrySize, true)
	}
	return m.decodeEntry(d, i, v.Len(), v, reflect.New(m.typ.Key()).Elem(), reflect.New(m.typ.Elem()).Elem(), nil)
}

func (m *mapDecoder) decode(d *wire.Decoder, i int, v reflect.Value) int {
	i, opened := wire.OpenMap(d, i, v.IsNil(), m.entrySize)
	if opened == wire.Null {
		v.SetZero()
	} else if opened != wire.Other && v.IsNil() {
		v.Set(reflect.MakeMap(m.typ))
	}
	if opened != wire.Filled {
		return i
	}
	var seen wire.KeySet
	if m.keys == nil {
		for n, more := 0, true; more; n++ {
			i = m.decodeEntry(d, i, n, v, reflect.New(m.typ.Key()).Elem(), reflect.New(m.typ.Elem()).Elem(), &seen)
			i, more = wire.NextMember(d, i)
		}
		return i
	}
	a := &wire.Decoding(d).Arena
	keySpace, valueSpace := m.keys.Open(a), m.values.Open(a)
	key, value := keySpace.At(a, 0), valueSpace.At(a, 0)
	for n, more := 0, true; more; n++ {
		value.SetZero()
		i = m.decodeEntry(d, i, n, v, key, value, &seen)
		i, more = wire.NextMember(d, i)
	}
	keySpace.Discard(1)
	valueSpace.Discard(1)
	return i
}

// decodeEntry reads the member at a position, which is the nth of its map.
func (m *mapDecoder) decodeEntry(d *wire.Decoder, at, n int, v, key, value reflect.Value, seen *wire.KeySet) int {
	plain, start := m.node.DecodeKey == schema.StringKey, 0
	if plain {
		var text string
		start = wire.StringKey(d, at, &text)
		key.SetString(text)
	} else {
		start = wire.SkipKey(d, at)
	}
	if !wire.Decoding(d).ChargeEntry(n, m.entrySize) {
		return wire.Decoding(d).OutOfMemory(start)
	}
	end := (*m.elem)(d, start, value)
	if wire.Decoding(d).Stopped {
		return end
	}
	if !plain {
		var ok bool
		if end, ok = wire.ConvertKey(d, at, end, key, m.node.KeyDecoder, seen); !ok {
			return end
		}
	}
	v.SetMapIndex(key, value)
	return end
}
