package codecwire

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// Sorted writes the entries of an open map in go-codec's canonical order. That
// depends on the keys' Go type, so it cannot be left to a pass over the bytes.
func (*encodeHooks) Sorted(e *wire.Encoder, i int, keys reflect.Value, key, elem func(i, n int) int) int {
	compare := compareByValue(keys)
	if compare == nil {
		state := wire.Encoding(e)
		encoded := make([][]byte, keys.Len())
		state.Held++
		for n := range encoded {
			end := key(i, n)
			if state.Err != nil {
				break
			}
			encoded[n] = bytes.Clone(state.Buf[i:end])
		}
		state.Held--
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
