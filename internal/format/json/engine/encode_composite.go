package engine

import (
	"reflect"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/schema"
)

func keysOf(n *schema.Node) *wire.Keys {
	return &wire.Keys{Names: n.Keys(), Casings: n.Casings(), KeepUnknown: n.KeepsUnknown(), KeyOptions: wire.KeyOptions{
		Strict: n.Switches.Has(schema.DisallowUnknown), Verbatim: n.Switches.Has(schema.VerbatimKeys), Numeric: n.KeyKind != reflect.Invalid,
	}}
}

func structEncoder(c *compiler, n *schema.Node, addressable bool) encodeFunc {
	keys, fields := keysOf(n), make([]core.FieldEncoder[wire.Encoder, wire.Key], len(n.Fields))
	for i := range fields {
		f := &n.Fields[i]
		fields[i] = core.NewFieldEncoder(f, fieldEncoder(c, f, addressable || f.BehindPointer()))
		if f.ReadOnly {
			fields[i].Omit = func(reflect.Value) bool { return true }
		}
	}
	nullBehindNil, hasExtra := n.Rules.NullBehindNil, n.Extra.Encode != schema.NoMethod
	var unknown *entriesEncoder
	if n.Unknown != nil {
		unknown = newEntriesEncoder(c, n.Unknown.Node)
		unknown.owner, unknown.ownerKeys = n, keys
	}
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		i, names := e.BeginObject(i, k, keys)
		if names == nil {
			return i
		}
		for n := range fields {
			var field reflect.Value
			f := &fields[n]
			if len(f.Embedded) == 0 {
				field = v.Field(f.Index)
			} else if field = core.FieldOf(v, f.Embedded, f.Index); !field.IsValid() {
				if f.Omit == nil && nullBehindNil {
					i = e.Null(i, &names[n])
				}
				continue
			}
			if f.Omit == nil || !f.Omit(field) {
				i = (*f.Encode)(e, i, &names[n], field)
			}
		}
		if unknown != nil {
			if m := core.FieldOf(v, n.Unknown.Embedded(), n.Unknown.Declared().Index); m.IsValid() {
				i = unknown.encode(e, i, wire.MoreMembers(e), m)
			}
		}
		if hasExtra {
			i = e.Extra(i, omit.AddressOf(v))
		}
		return e.EndSparseObject(i)
	}
}

func fieldEncoder(c *compiler, f *schema.Field, addressable bool) *encodeFunc {
	if !f.Quoted || f.Node.Encoder(addressable) != schema.NoMethod {
		return c.EncoderOf(f.Node, addressable)
	}
	quoted := wire.EncodeQuoted
	if f.Node.Kind != reflect.Pointer {
		return &quoted
	}
	indirect := c.PointerEncoder(&quoted)
	return &indirect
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

func mapEncoder(c *compiler, n *schema.Node) encodeFunc {
	entries := newEntriesEncoder(c, n)
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		i, members, ok := wire.BeginMap(e, i, k, v.Len(), v.IsNil())
		if !ok {
			return i
		}
		return e.EndObject(entries.encode(e, i, members, v))
	}
}

// An entriesEncoder adds a map's entries to an open object.
type entriesEncoder struct {
	form         schema.KeyForm
	elem         *encodeFunc
	keys, values *arena.Temporary
	// For a map of unknown members, these are its struct and that struct's keys.
	owner     *schema.Node
	ownerKeys *wire.Keys
}

func newEntriesEncoder(c *compiler, n *schema.Node) *entriesEncoder {
	t := schema.ReflectType(n.Type)
	return &entriesEncoder{form: n.EncodeKey, elem: c.EncoderOf(n.Elem, false), keys: arena.NewTemporary(t.Key()), values: arena.NewTemporary(t.Elem())}
}

func (m *entriesEncoder) encode(e *wire.Encoder, i int, members wire.Members, v reflect.Value) int {
	a := &wire.Encoding(e).Arena
	keySpace, valueSpace := m.keys.Open(a), m.values.Open(a)
	key, count := keySpace.At(a, 0), 0
	for entries := v.MapRange(); entries.Next(); {
		key.SetIterKey(entries)
		switch {
		case m.owner != nil && (m.owner.Reserves(key.String()) || !wire.AdmitUnknown(e, i, m.ownerKeys, key.String())):
			continue
		case m.form == schema.StringKey:
			members.AddString(key.String())
		case m.form == schema.SignedKey:
			members.AddSigned(key.Int())
		case m.form == schema.UnsignedKey:
			members.AddUnsigned(key.Uint())
		default:
			members.AddText(i, key.Interface(), v.Type())
		}
		valueSpace.At(a, count).SetIterValue(entries)
		count++
	}
	keySpace.Discard(1)
	members.Sort()
	for nth := range count {
		next, index := members.PutKey(i, nth)
		i = (*m.elem)(e, next, &noKey, valueSpace.At(a, index))
	}
	valueSpace.Discard(count)
	members.Forget()
	return i
}
