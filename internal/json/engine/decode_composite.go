package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/arena"
	"github.com/kiln/kiln/internal/json/wire"
	"github.com/kiln/kiln/internal/schema"
)

type fieldDecoder struct {
	index  int
	decode *decodeFunc
}

func (c *compiler) structDecoder(n *schema.Node) decodeFunc {
	keys, fields := keysOf(n), make([]fieldDecoder, len(n.Fields))
	for i := range fields {
		fields[i] = c.fieldDecoder(&n.Fields[i])
	}
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		for field := wire.NoField; ; {
			if i, field = d.Field(i, keys, field); field == wire.NoField {
				return i
			}
			f := &fields[field]
			i = (*f.decode)(d, i, v.Field(f.index))
		}
	}
}

// fieldDecoder builds the way to a field from the inside out.
func (c *compiler) fieldDecoder(f *schema.Field) fieldDecoder {
	inner := fieldDecoder{f.Declared().Index, c.decoder(f.Node)}
	if f.Quoted {
		method := f.Node.Target().Decode
		quoted := decodeFunc(func(d *wire.Decoder, i int, v reflect.Value) int {
			return d.Quoted(i, method, v.Addr().Interface())
		})
		inner.decode = &quoted
	}
	for n := len(f.Path) - 2; n >= 0; n-- {
		decode := embeddedDecoder(f.Path[n], inner)
		inner = fieldDecoder{f.Path[n].Index, &decode}
	}
	return inner
}

func embeddedDecoder(step schema.Step, inner fieldDecoder) decodeFunc {
	if step.Type.Kind() != reflect.Pointer {
		return func(d *wire.Decoder, i int, v reflect.Value) int { return (*inner.decode)(d, i, v.Field(inner.index)) }
	}
	target := schema.ReflectType(step.Type.Elem())
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if v.IsNil() {
			if !step.Exported {
				return wire.SkipUnsettable(d, i, target)
			}
			if v.Set(reflect.New(target)); !wire.Charge(d, int(target.Size())) {
				i = wire.OutOfMemory(d, i)
			}
		}
		return (*inner.decode)(d, i, v.Elem().Field(inner.index))
	}
}

// A sliceDecoder does for any slice type what wire.DecodeSlice does for a known one.
type sliceDecoder struct {
	elem     *decodeFunc
	elemSize int
	bytes    bool
	empty    reflect.Value
	space    *arena.Temporary // nil where elements must not be decoded in reused space
}

func (c *compiler) sliceDecoder(n *schema.Node) decodeFunc {
	t := schema.ReflectType(n.Type)
	s := &sliceDecoder{elem: c.decoder(n.Elem), elemSize: int(t.Elem().Size()), bytes: n.ReadsBytes(), empty: reflect.MakeSlice(t, 0, 0)}
	if !n.Elem.HoldsUnmarshaler() {
		s.space = arena.NewTemporary(t.Elem())
	}
	return s.decode
}

func (s *sliceDecoder) decode(d *wire.Decoder, i int, v reflect.Value) int {
	if s.bytes && wire.IsString(d, i) {
		decoded, end := wire.DecodeBase64(d, i)
		if decoded != nil {
			v.SetBytes(decoded)
		}
		return end
	}
	i, opened := wire.OpenArray(d, i)
	switch {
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
	a := wire.ArenaOf(d)
	space, n := s.space.Open(a), 0
	for more := true; more; i, more = wire.NextElement(d, i) {
		if !wire.Charge(d, s.elemSize) {
			i = wire.OutOfMemory(d, i)
			break
		}
		i = (*s.elem)(d, i, space.At(a, n))
		n++
	}
	space.CopyTo(v, n)
	space.Discard(n)
	return i
}

func (s *sliceDecoder) refill(d *wire.Decoder, i int, v reflect.Value) int {
	n := 0
	for more := true; more; i, more = wire.NextElement(d, i) {
		if !wire.Charge(d, s.elemSize) {
			return wire.OutOfMemory(d, i)
		}
		if n == v.Len() {
			v.Grow(1)
			v.SetLen(n + 1)
		}
		i = (*s.elem)(d, i, v.Index(n))
		n++
	}
	if !wire.Stopped(d) {
		v.SetLen(n)
	}
	return i
}

func (c *compiler) arrayDecoder(n *schema.Node) decodeFunc {
	elem, length := c.decoder(n.Elem), n.Len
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
		for ; n < length && !wire.Stopped(d); n++ {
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

func (c *compiler) mapDecoder(n *schema.Node) decodeFunc {
	if n.DecodeKey == schema.UnsupportedKey {
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			if d.IsNull(i) {
				v.SetZero()
			}
			return d.Mismatch(i)
		}
	}
	t := schema.ReflectType(n.Type)
	m := &mapDecoder{node: n, typ: t, elem: c.decoder(n.Elem), entrySize: int(t.Key().Size() + t.Elem().Size())}
	if n.DecodeKey != schema.TextKey && !n.Elem.HoldsUnmarshaler() {
		m.keys, m.values = arena.NewTemporary(t.Key()), arena.NewTemporary(t.Elem())
	}
	return m.decode
}

func (m *mapDecoder) decode(d *wire.Decoder, i int, v reflect.Value) int {
	i, opened := wire.OpenObject(d, i)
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
		for more := true; more; i, more = wire.NextMember(d, i) {
			i = m.decodeEntry(d, i, v, reflect.New(m.typ.Key()).Elem(), reflect.New(m.typ.Elem()).Elem(), &seen)
		}
		return i
	}
	a := wire.ArenaOf(d)
	keySpace, valueSpace := m.keys.Open(a), m.values.Open(a)
	key, value := keySpace.At(a, 0), valueSpace.At(a, 0)
	for more := true; more; i, more = wire.NextMember(d, i) {
		value.SetZero()
		i = m.decodeEntry(d, i, v, key, value, &seen)
	}
	keySpace.Discard(1)
	valueSpace.Discard(1)
	return i
}

func (m *mapDecoder) decodeEntry(d *wire.Decoder, at int, v, key, value reflect.Value, seen *wire.KeySet) int {
	plain, start := m.node.DecodeKey == schema.StringKey, 0
	if plain {
		var text string
		start = wire.StringKey(d, at, &text)
		key.SetString(text)
	} else {
		start = wire.SkipKey(d, at)
	}
	if !wire.Charge(d, m.entrySize) {
		return wire.OutOfMemory(d, start)
	}
	end := (*m.elem)(d, start, value)
	if wire.Stopped(d) {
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
