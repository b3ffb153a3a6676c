package engine

import (
	"reflect"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// A Collection is code of the generated kind for one type of slice or map.
type Collection = core.Collection[wire.Encoder, wire.Key, wire.Decoder]

// collections are those that most programs use.
var collections = core.Collections[wire.Encoder, wire.Key, wire.Decoder]{
	reflect.TypeFor[[]string]():  stringSlices,
	reflect.TypeFor[[]int]():     SliceOf((*wire.Encoder).Ints, (*wire.Decoder).Int),
	reflect.TypeFor[[]int64]():   SliceOf((*wire.Encoder).Int64s, (*wire.Decoder).Int64),
	reflect.TypeFor[[]float64](): SliceOf((*wire.Encoder).Float64s, (*wire.Decoder).Float64),

	reflect.TypeFor[map[string]string]():  MapOf((*wire.Encoder).String, (*wire.Decoder).String),
	reflect.TypeFor[map[string]bool]():    MapOf((*wire.Encoder).Bool, (*wire.Decoder).Bool),
	reflect.TypeFor[map[string]int]():     MapOf(encodeInt, (*wire.Decoder).Int),
	reflect.TypeFor[map[string]int64]():   MapOf((*wire.Encoder).Int, (*wire.Decoder).Int64),
	reflect.TypeFor[map[string]float64](): MapOf((*wire.Encoder).Float64, (*wire.Decoder).Float64),
	reflect.TypeFor[map[string]any]():     MapOf((*wire.Encoder).Any, (*wire.Decoder).Any),
}

var stringSlices = Collection{
	Encoder: Encoder{Op: core.Slice, Write: core.WriteAs((*wire.Encoder).Strings).Write},
	Decoder: core.ReadAs((*wire.Decoder).Strings),
}

func encodeInt(e *wire.Encoder, i int, k *wire.Key, v int) int { return e.Int(i, k, int64(v)) }

// SliceOf returns the code for []E, given the primitives that write all of it and that read an element.
func SliceOf[E any](encode func(*wire.Encoder, int, *wire.Key, []E) int, decode func(*wire.Decoder, int, *E) int) Collection {
	var slot arena.Slot
	return Collection{
		Encoder: Encoder{Op: core.Slice, Write: core.WriteAs(encode).Write},
		Decoder: core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
			return wire.DecodeSlice(d, i, mem.As[[]E](p), &slot, decode)
		}),
	}
}

// MapOf returns the code for map[string]V, given the primitives for a value.
func MapOf[V any](encode func(*wire.Encoder, int, *wire.Key, V) int, decode func(*wire.Decoder, int, *V) int) Collection {
	var slot arena.Slot
	encodeAt := func(e *wire.Encoder, i int, k *wire.Key, p *V) int { return encode(e, i, k, *p) }
	return Collection{
		Encoder: core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
			return wire.EncodeStringMap(e, i, k, *mem.As[map[string]V](p), &slot, encodeAt)
		}),
		Decoder: core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
			return wire.DecodeStringMap(d, i, mem.As[map[string]V](p), &slot, decode)
		}),
	}
}
