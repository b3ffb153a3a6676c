package wire

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/kiln/kiln/internal/model/schema"
)

// Sorts reports whether maps are written in go-codec's canonical order. That
// depends on the keys' Go type, so it cannot be left to a pass over the bytes.
func Sorts(e *Encoder) bool { return e.options.Codec != nil && e.options.Codec.Sorted }

// EncodeSorted writes the entries of an open map, given a slice of their keys and the ways to write entry n.
func EncodeSorted(e *Encoder, i int, keys reflect.Value, key, elem func(i, n int) int) int {
	compare := compareByValue(keys)
	if compare == nil {
		encoded := make([][]byte, keys.Len())
		e.call.Held++
		for n := range encoded {
			end := key(i, n)
			if e.call.Err != nil {
				break
			}
			encoded[n] = bytes.Clone(e.call.Buf[i:end])
		}
		e.call.Held--
		compare = func(a, b int) int { return bytes.Compare(encoded[a], encoded[b]) }
	}
	order := make([]int, keys.Len())
	for n := range order {
		order[n] = n
	}
	slices.SortFunc(order, compare)
	for _, n := range order {
		i = elem(key(i, n), n)
	}
	return i
}

// compareByValue returns nil for keys that are ordered by their encoding.
func compareByValue(keys reflect.Value) func(a, b int) int {
	switch t := keys.Type().Elem(); {
	case t.Kind() == reflect.String:
		return compareBy(keys, reflect.Value.String, cmp.Compare)
	case schema.IsSigned(t.Kind()):
		return compareBy(keys, reflect.Value.Int, cmp.Compare)
	case schema.IsUnsigned(t.Kind()):
		return compareBy(keys, reflect.Value.Uint, cmp.Compare)
	case t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64:
		return compareBy(keys, reflect.Value.Float, cmp.Compare)
	case t == reflect.TypeFor[time.Time]():
		return compareBy(keys, func(v reflect.Value) time.Time { return v.Interface().(time.Time) }, time.Time.Compare)
	}
	return nil
}

func compareBy[T any](keys reflect.Value, get func(reflect.Value) T, compare func(T, T) int) func(a, b int) int {
	values := make([]T, keys.Len())
	for n := range values {
		values[n] = get(keys.Index(n))
	}
	return func(a, b int) int { return compare(values[a], values[b]) }
}

func encodeSortedMap[K comparable, V any](e *Encoder, i int, m map[K]V, promised int, key Writer[K], elem Writer[V]) int {
	keys, values := keysAndValues(m)
	i = EncodeSorted(e, i, reflect.ValueOf(keys),
		func(i, n int) int { return key(e, i, &noKey, &keys[n]) },
		func(i, n int) int { return elem(e, i, &noKey, &values[n]) })
	return e.End(CheckCount(e, i, len(keys), promised))
}

// keysAndValues stands apart for the same reason as [gather].
//
//go:noinline
func keysAndValues[K comparable, V any](m map[K]V) ([]K, []V) {
	keys, values := make([]K, 0, len(m)), make([]V, 0, len(m))
	for k, v := range m {
		keys, values = append(keys, k), append(values, v)
	}
	return keys, values
}
