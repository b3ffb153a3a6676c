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
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file writes the objects whose keys are values like any other.

// A pair is one member of such an object.
type pair struct {
	key, value reflect.Value
	text       []byte // of the key
	encode     *encodeFunc
}

// encodePairs writes an object. compare may be nil.
func encodePairs(e *wire.Encoder, i int, k *wire.Key, pairs []pair, key encodeFunc, compare func(a, b pair) int) int {
	i, ok := wire.OpenObjectAt(e, i, k)
	if !ok {
		return i
	}
	var texts []byte
	for n := range pairs {
		start := len(texts)
		texts = wire.AppendKey(texts, e, i, func(i int) int { return key(e, i, &noKey, pairs[n].key) })
		pairs[n].text = texts[start:]
	}
	if compare != nil {
		slices.SortStableFunc(pairs, compare)
	}
	for _, p := range pairs {
		i = wire.PutKey(e, i, p.text)
		if p.value.IsValid() {
			i = (*p.encode)(e, i, &noKey, p.value)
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

func valueKeysEncoder(c *compiler, n *schema.Node) encodeFunc {
	key, elem := c.EncoderOf(n.Key, false), c.EncoderOf(n.Elem, false)
	t := schema.ReflectType(n.Type)
	keysType, valuesType := reflect.SliceOf(t.Key()), reflect.SliceOf(t.Elem())
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		count := v.Len()
		if count == 0 {
			i, _, _ = wire.BeginMap(e, i, k, 0, v.IsNil())
			return i
		}
		keys, values := reflect.MakeSlice(keysType, count, count), reflect.MakeSlice(valuesType, count, count)
		pairs := make([]pair, 0, count)
		for entries := v.MapRange(); len(pairs) < count && entries.Next(); {
			p := pair{key: keys.Index(len(pairs)), value: values.Index(len(pairs)), encode: elem}
			p.key.SetIterKey(entries)
			p.value.SetIterValue(entries)
			pairs = append(pairs, p)
		}
		if wire.OptionsOf(e).UnsortedMaps {
			return encodePairs(e, i, k, pairs, *key, nil)
		}
		return encodePairs(e, i, k, pairs, *key, compareKeys)
	}
}

// pairsEncoder writes a MapBySlice.
func pairsEncoder(c *compiler, n *schema.Node) encodeFunc {
	elem := c.EncoderOf(n.Elem, true)
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		switch {
		case v.Kind() == reflect.Slice && v.IsNil():
			return e.Null(i, k)
		case v.Len()%2 != 0:
			return wire.Fail(e, i, k, kiln.KindUnsupported, v.Type(), fmt.Errorf("json: a MapBySlice needs an even length, not %d", v.Len()))
		}
		pairs := make([]pair, v.Len()/2)
		for n := range pairs {
			pairs[n] = pair{key: v.Index(2 * n), value: v.Index(2*n + 1), encode: elem}
		}
		return encodePairs(e, i, k, pairs, *elem, nil)
	}
}

// A codecStructEncoder writes a struct as an array, with numbers for keys, or with more members than fields.
type codecStructEncoder struct {
	node   *schema.Node
	fields []core.FieldEncoder[wire.Encoder, wire.Key]
	keys   []reflect.Value
}

func newCodecStructEncoder(c *compiler, n *schema.Node) *codecStructEncoder {
	s := &codecStructEncoder{node: n}
	for i := range n.Fields {
		f := &n.Fields[i]
		s.fields, s.keys = append(s.fields, core.NewFieldEncoder(f, c.EncoderOf(f.Node, true))), append(s.keys, reflect.ValueOf(f.Key))
	}
	return s
}

func (s *codecStructEncoder) encode(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	if s.node.ToArray {
		return s.encodeArray(e, i, k, v)
	}
	pairs := make([]pair, 0, len(s.fields))
	for n, f := range s.fields {
		if field := core.FieldOf(v, f.Embedded, f.Index); f.Omit == nil || field.IsValid() && !f.Omit(field) {
			pairs = append(pairs, pair{key: s.keys[n], value: field, encode: f.Encode})
		}
	}
	if s.node.Extra.Encode != schema.NoMethod {
		pairs = s.appendMissing(pairs, v)
	}
	if s.node.Switches.Has(schema.Sorted) {
		return encodePairs(e, i, k, pairs, s.encodeKey, compareKeys)
	}
	return encodePairs(e, i, k, pairs, s.encodeKey, nil)
}

var encodeDynamic encodeFunc = func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	return wire.EncodeDynamic(e, i, k, v.Interface())
}

func (s *codecStructEncoder) appendMissing(pairs []pair, v reflect.Value) []pair {
	missing := omit.AddressOf(v).(interface{ CodecMissingFields() map[string]any }).CodecMissingFields()
	for _, key := range slices.Sorted(maps.Keys(missing)) {
		if value := missing[key]; key != "" && !s.node.Rules.OmitsExtra(s.node, value) {
			pairs = append(pairs, pair{key: reflect.ValueOf(key), value: reflect.ValueOf(value), encode: &encodeDynamic})
		}
	}
	return pairs
}

func (s *codecStructEncoder) encodeKey(e *wire.Encoder, i int, k *wire.Key, key reflect.Value) int {
	switch name := key.String(); s.node.KeyKind {
	case reflect.Int64:
		if n, err := strconv.ParseInt(name, 10, 64); err == nil {
			return e.QuotableInt(i, k, n)
		}
	case reflect.Uint64:
		if u, err := strconv.ParseUint(name, 10, 64); err == nil {
			return e.QuotableUint(i, k, u)
		}
	case reflect.Float64:
		if f, err := strconv.ParseFloat(name, 64); err == nil {
			return e.PointedFloat(i, k, f, 64)
		}
	default:
		return e.String(i, k, name)
	}
	t := schema.ReflectType(s.node.Type)
	return wire.Fail(e, i, k, kiln.KindUnsupported, t, fmt.Errorf("json: the keys of %v are of type %v, which %q is not", t, s.node.KeyKind, key))
}

// encodeArray writes a field that would be left out as null, unless it is a scalar.
func (s *codecStructEncoder) encodeArray(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	i, ok := e.BeginArray(i, k, len(s.fields), false)
	if !ok {
		return i
	}
	for _, f := range s.fields {
		field := core.FieldOf(v, f.Embedded, f.Index)
		if !field.IsValid() || f.Omit != nil && !schema.IsScalar(field.Kind()) && f.Omit(field) {
			i = e.Null(i, &noKey)
		} else {
			i = (*f.Encode)(e, i, &noKey, field)
		}
	}
	return e.EndArray(i)
}
