package engine

import (
	"reflect"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/schema"
)

func keysOf(n *schema.Node) *wire.Keys {
	s := n.Packed()
	return &wire.Keys{
		Names: n.Keys(), Integers: n.IntegerKeys(), ToArray: n.ToArray, NeverArray: n.NeverArray, KeepUnknown: n.Unknown != nil,
		Aliases: s.Aliases, Shared: s.Shared, Unlisted: s.Unlisted, Unwritable: s.Unwritable, Foreign: n.ForeignKeys(),
	}
}

type structEncoder struct {
	node     *schema.Node
	keys     *wire.Keys
	fields   []core.FieldEncoder[wire.Encoder, wire.Key]
	optional []int // the fields that may be left out
	unknown  *mapEncoder
}

func newStructEncoder(c *compiler, n *schema.Node) *structEncoder {
	s := &structEncoder{node: n, keys: keysOf(n)}
	for i := range n.Fields {
		f := &n.Fields[i]
		s.fields = append(s.fields, core.NewFieldEncoder(f, c.EncoderOf(f.Node, true)))
		if f.MayBeAbsent() {
			s.optional = append(s.optional, i)
		}
	}
	if n.Unknown != nil {
		s.unknown = newMapEncoder(c, n.Unknown.Node)
	}
	return s
}

var presentSlot arena.Slot

func (s *structEncoder) encode(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	var storage [64]bool
	if len(s.optional) <= len(storage) {
		return s.encodeWith(e, i, k, v, storage[:len(s.optional)])
	}
	a := &wire.Encoding(e).Arena
	space := arena.Open[bool](a, &presentSlot)
	i = s.encodeWith(e, i, k, v, space.Scratch(a, len(s.optional)))
	space.Discard(len(s.optional))
	return i
}

func (s *structEncoder) encodeWith(e *wire.Encoder, i int, k *wire.Key, v reflect.Value, present []bool) int {
	for n, index := range s.optional {
		f := &s.fields[index]
		field := core.FieldOf(v, f.Embedded, f.Index)
		present[n] = field.IsValid() && (f.Omit == nil || !f.Omit(field))
	}
	var unknown reflect.Value
	var more int
	if s.unknown != nil {
		unknown = core.FieldOf(v, s.node.Unknown.Embedded(), s.node.Unknown.Declared().Index)
		more = s.countUnknown(unknown)
	}
	i, names := e.BeginStruct(i, k, s.keys, present, more)
	if names == nil {
		return i
	}
	next := 0
	for n := range s.fields {
		if next < len(s.optional) && s.optional[next] == n {
			next++
			if !present[next-1] {
				continue
			}
		}
		f := &s.fields[n]
		if field := core.FieldOf(v, f.Embedded, f.Index); field.IsValid() {
			i = (*f.Encode)(e, i, &names[n], field)
		} else {
			i = e.Null(i, &names[n])
		}
	}
	if more > 0 {
		i = s.unknown.entries(e, i, unknown, s, more)
	}
	return e.End(i)
}

// countUnknown returns how many entries of the map of unknown members are written.
func (s *structEncoder) countUnknown(m reflect.Value) int {
	if !m.IsValid() {
		return 0
	}
	if key := s.node.Reserved; key != "" && m.MapIndex(reflect.ValueOf(key).Convert(m.Type().Key())).IsValid() {
		return m.Len() - 1
	}
	return m.Len()
}

func elementsEncoder(elem *encodeFunc) encodeFunc {
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		length := v.Len()
		i, ok := e.BeginArray(i, k, length, length == 0 && v.Kind() == reflect.Slice && v.IsNil())
		if !ok {
			return i
		}
		for n := range length {
			i = (*elem)(e, i, &noKey, v.Index(n))
		}
		return e.End(i)
	}
}

type mapEncoder struct {
	key, elem    *encodeFunc
	keys, values *arena.Temporary
}

func newMapEncoder(c *compiler, n *schema.Node) *mapEncoder {
	t := schema.ReflectType(n.Type)
	return &mapEncoder{c.EncoderOf(n.Key, true), c.EncoderOf(n.Elem, true), arena.NewTemporary(t.Key()), arena.NewTemporary(t.Elem())}
}

func (m *mapEncoder) encode(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	promised := v.Len()
	i, ok := wire.BeginMap(e, i, k, promised, v.IsNil())
	if !ok {
		return i
	}
	if wire.Sorts(e) {
		return e.End(m.encodeSorted(e, i, v, promised))
	}
	return e.End(m.entries(e, i, v, nil, promised))
}

// entries writes a map's entries. For a map of unknown members, owner is its struct.
func (m *mapEncoder) entries(e *wire.Encoder, i int, v reflect.Value, owner *structEncoder, promised int) int {
	a := &wire.Encoding(e).Arena
	keySpace, valueSpace := m.keys.Open(a), m.values.Open(a)
	key, value, written := keySpace.At(a, 0), valueSpace.At(a, 0), 0
	for entries := v.MapRange(); entries.Next(); {
		key.SetIterKey(entries)
		switch {
		case owner == nil:
			i = (*m.key)(e, i, &noKey, key)
		case owner.node.Reserves(key.String()):
			continue
		default:
			i = wire.UnknownName(e, i, owner.keys, key.String())
		}
		value.SetIterValue(entries)
		i = (*m.elem)(e, i, &noKey, value)
		written++
	}
	keySpace.Discard(1)
	valueSpace.Discard(1)
	return wire.CheckCount(e, i, written, promised)
}
