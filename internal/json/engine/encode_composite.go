package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/arena"
	"github.com/kiln/kiln/internal/json/wire"
	"github.com/kiln/kiln/internal/omit"
	"github.com/kiln/kiln/internal/schema"
)

type fieldEncoder struct {
	embedded []schema.Step
	index    int
	omit     func(reflect.Value) bool
	encode   *encodeFunc
}

func keysOf(n *schema.Node) *wire.Keys {
	keys := new(wire.Keys)
	for i := range n.Fields {
		keys.Names = append(keys.Names, n.Fields[i].Key)
	}
	return keys
}

func (c *compiler) structEncoder(n *schema.Node, addressable bool) encodeFunc {
	keys, fields := keysOf(n), make([]fieldEncoder, len(n.Fields))
	for i := range fields {
		f := &n.Fields[i]
		fields[i] = fieldEncoder{f.Embedded(), f.Declared().Index, omit.Test(f), c.fieldEncoder(f, addressable || f.BehindPointer())}
	}
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		i, names := e.BeginObject(i, k, keys)
		if names == nil {
			return i
		}
		start := i
		for n := range fields {
			f, owner := &fields[n], v
			if len(f.embedded) > 0 {
				if owner = follow(v, f.embedded); !owner.IsValid() {
					continue
				}
			}
			if field := owner.Field(f.index); f.omit == nil || !f.omit(field) {
				i = (*f.encode)(e, i, &names[n], field)
			}
		}
		return e.EndObjectFrom(start, i)
	}
}

// follow returns an embedded struct, or the zero Value if a pointer on the way is nil.
func follow(v reflect.Value, embedded []schema.Step) reflect.Value {
	for n := 0; n < len(embedded) && v.IsValid(); n++ {
		v = reflect.Indirect(v.Field(embedded[n].Index))
	}
	return v
}

func (c *compiler) fieldEncoder(f *schema.Field, addressable bool) *encodeFunc {
	if !f.Quoted || f.Node.Encoder(addressable) != schema.NoMethod {
		return c.encoder(f.Node, addressable)
	}
	quoted := encodeFunc(wire.EncodeQuoted)
	if f.Node.Kind != reflect.Pointer {
		return &quoted
	}
	indirect := pointerEncoder(f.Node, &quoted)
	return &indirect
}

func (c *compiler) sliceEncoder(n *schema.Node) encodeFunc {
	if n.WritesBytes() {
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Bytes(i, k, v.Bytes()) }
	}
	return elementsEncoder(c.encoder(n.Elem, true))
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
		return e.EndArray(i)
	}
}

func (c *compiler) mapEncoder(n *schema.Node) encodeFunc {
	t, elem := schema.ReflectType(n.Type), c.encoder(n.Elem, false)
	keys, values := arena.NewTemporary(t.Key()), arena.NewTemporary(t.Elem())
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		i, members, ok := wire.BeginMap(e, i, k, v.Len(), v.IsNil())
		if !ok {
			return i
		}
		a := wire.EncoderArena(e)
		keySpace, valueSpace := keys.Open(a), values.Open(a)
		key, count := keySpace.At(a, 0), 0
		for entries := v.MapRange(); entries.Next(); count++ {
			key.SetIterKey(entries)
			valueSpace.At(a, count).SetIterValue(entries)
			switch n.EncodeKey {
			case schema.StringKey:
				members.AddString(key.String())
			case schema.SignedKey:
				members.AddSigned(key.Int())
			case schema.UnsignedKey:
				members.AddUnsigned(key.Uint())
			default:
				members.AddText(i, key.Interface(), t)
			}
		}
		keySpace.Discard(1)
		members.Sort()
		for nth := range count {
			next, index := members.PutKey(i, nth)
			i = (*elem)(e, next, &noKey, valueSpace.At(a, index))
		}
		valueSpace.Discard(count)
		return members.End(i)
	}
}
