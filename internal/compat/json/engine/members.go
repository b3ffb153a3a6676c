package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/kiln/kiln"
	shared "github.com/kiln/kiln/internal/compat/engine"
	"github.com/kiln/kiln/internal/compat/json/compatwire"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file writes the objects whose keys are values like any other.

// A pair is one member of such an object.
type pair struct {
	key    reflect.Value // addressable
	value  mem.Ptr       // nil for null
	text   []byte        // of the key
	encode *encoder
}

// encodePairs writes an object. compare may be nil.
func encodePairs(e *wire.Encoder, i int, k *wire.Key, pairs []pair, key *encoder, compare func(a, b pair) int) int {
	i, ok := wire.OpenObjectAt(e, i, k)
	if !ok {
		return i
	}
	var texts []byte
	for n := range pairs {
		start := len(texts)
		texts = compatwire.AppendKey(texts, e, i, func(i int) int { return key.Write(e, i, &noKey, mem.Of(pairs[n].key)) })
		pairs[n].text = texts[start:]
	}
	if compare != nil {
		slices.SortStableFunc(pairs, compare)
	}
	for _, p := range pairs {
		i = compatwire.PutKey(e, i, p.text)
		if !p.value.IsNil() {
			i = p.encode.Write(e, i, &noKey, p.value)
		} else {
			i = e.Null(i, &noKey)
		}
	}
	return e.EndSparseObject(i)
}

// compareKeys orders keys by their values where their type has an order, and else by their text.
func compareKeys(a, b pair) int {
	switch x, y := a.key, b.key; {
	case x.CanInt():
		return cmp.Compare(x.Int(), y.Int())
	case x.CanUint():
		return cmp.Compare(x.Uint(), y.Uint())
	case x.CanFloat():
		return cmp.Compare(x.Float(), y.Float())
	case x.Kind() == reflect.String:
		return cmp.Compare(x.String(), y.String())
	case x.Type() == reflect.TypeFor[time.Time]():
		return x.Interface().(time.Time).Compare(y.Interface().(time.Time))
	}
	return bytes.Compare(a.text, b.text)
}

func valueKeysEncoder(c *compiler, n *schema.Node) encoder {
	key, elem := c.EncoderOf(n.Key, false), c.EncoderOf(n.Elem, false)
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if v.Len() == 0 {
			i, _, _ = wire.BeginMap(e, i, k, 0, v.IsNil())
			return i
		}
		keys, values := shared.Entries(v)
		pairs := make([]pair, keys.Len())
		for n := range pairs {
			pairs[n] = pair{key: keys.Index(n), value: mem.Of(values.Index(n)), encode: elem}
		}
		if wire.OptionsOf(e).UnsortedMaps {
			return encodePairs(e, i, k, pairs, key, nil)
		}
		return encodePairs(e, i, k, pairs, key, compareKeys)
	})
}

// pairsEncoder writes a MapBySlice.
func pairsEncoder(c *compiler, n *schema.Node) encoder {
	elem := c.EncoderOf(n.Elem, true)
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		switch {
		case v.Kind() == reflect.Slice && v.IsNil():
			return e.Null(i, k)
		case v.Len()%2 != 0:
			return wire.Fail(e, i, k, kiln.KindUnsupported, v.Type(), fmt.Errorf("json: a MapBySlice needs an even length, not %d", v.Len()))
		}
		pairs := make([]pair, v.Len()/2)
		for n := range pairs {
			pairs[n] = pair{key: v.Index(2 * n), value: mem.Of(v.Index(2*n + 1)), encode: elem}
		}
		return encodePairs(e, i, k, pairs, elem, nil)
	})
}

// A memberEncoder writes a struct with numbers for keys, or with more members than fields.
type memberEncoder struct {
	node   *schema.Node
	typ    *mem.Type
	fields []shared.Field[wire.Encoder, wire.Key]
	key    encoder
}

func newMemberEncoder(c *compiler, n *schema.Node) *memberEncoder {
	s := &memberEncoder{node: n, typ: core.TypeOf(n), fields: shared.FieldsOf(c, n)}
	s.key = core.WriteAs(s.encodeKey)
	return s
}

var dynamicEncoder = core.WriteAs(func(e *wire.Encoder, i int, k *wire.Key, v any) int {
	if v == nil {
		return e.Null(i, k)
	}
	return wire.EncodeDynamic(e, i, k, v)
})

func (s *memberEncoder) encode(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
	pairs := make([]pair, 0, len(s.fields))
	for n := range s.fields {
		f := &s.fields[n]
		if field, written := f.Find(p); written {
			pairs = append(pairs, pair{key: reflect.ValueOf(&f.Key).Elem(), value: field, encode: f.Encoder})
		}
	}
	missing := shared.MissingFields(s.node, s.typ.Pointer(p))
	for _, key := range slices.Sorted(maps.Keys(missing)) {
		pairs = append(pairs, pair{key: reflect.ValueOf(new(key)).Elem(), value: mem.Target(new(missing[key])), encode: &dynamicEncoder})
	}
	if s.node.Switches.Has(schema.Sorted) {
		return encodePairs(e, i, k, pairs, &s.key, compareKeys)
	}
	return encodePairs(e, i, k, pairs, &s.key, nil)
}

func (s *memberEncoder) encodeKey(e *wire.Encoder, i int, k *wire.Key, name string) int {
	switch s.node.KeyKind {
	case reflect.Int64:
		if n, err := strconv.ParseInt(name, 10, 64); err == nil {
			return compatwire.QuotableInt(e, i, k, n)
		}
	case reflect.Uint64:
		if u, err := strconv.ParseUint(name, 10, 64); err == nil {
			return compatwire.QuotableUint(e, i, k, u)
		}
	case reflect.Float64:
		if f, err := strconv.ParseFloat(name, 64); err == nil {
			return compatwire.PointedFloat(e, i, k, f, 64)
		}
	default:
		return e.String(i, k, name)
	}
	t := schema.ReflectType(s.node.Type)
	return wire.Fail(e, i, k, kiln.KindUnsupported, t, fmt.Errorf("json: the keys of %v are of type %v, which %q is not", t, s.node.KeyKind, name))
}
