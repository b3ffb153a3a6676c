package engine

import (
	"reflect"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
)

type collection = core.Collection[wire.Encoder, wire.Key, wire.Decoder]

// collections is code of the generated kind for the slices and maps that most programs use.
var collections = core.Collections[wire.Encoder, wire.Key, wire.Decoder]{
	reflect.TypeFor[[]string]():  sliceOf((*wire.Encoder).Strings, (*wire.Decoder).Strings),
	reflect.TypeFor[[]int]():     sliceOf((*wire.Encoder).Ints, (*wire.Decoder).Ints),
	reflect.TypeFor[[]int64]():   sliceOf((*wire.Encoder).Int64s, (*wire.Decoder).Int64s),
	reflect.TypeFor[[]float64](): sliceOf((*wire.Encoder).Float64s, (*wire.Decoder).Float64s),

	reflect.TypeFor[map[string]string]():  mapOf(encodeString, (*wire.Decoder).String),
	reflect.TypeFor[map[string]bool]():    mapOf(byAddress((*wire.Encoder).Bool), (*wire.Decoder).Bool),
	reflect.TypeFor[map[string]int]():     mapOf(encodeInt, (*wire.Decoder).Int),
	reflect.TypeFor[map[string]int64]():   mapOf(byAddress((*wire.Encoder).Int), (*wire.Decoder).Int64),
	reflect.TypeFor[map[string]float64](): mapOf(byAddress((*wire.Encoder).Float64), (*wire.Decoder).Float64),
	reflect.TypeFor[map[string]any]():     mapOf(byAddress((*wire.Encoder).Any), (*wire.Decoder).Any),
}

func encodeString(e *wire.Encoder, i int, k *wire.Key, p *string) int { return e.String(i, k, *p) }
func encodeInt(e *wire.Encoder, i int, k *wire.Key, p *int) int       { return e.Int(i, k, int64(*p)) }

func byAddress[V any](encode func(*wire.Encoder, int, *wire.Key, V) int) wire.Writer[V] {
	return func(e *wire.Encoder, i int, k *wire.Key, p *V) int { return encode(e, i, k, *p) }
}

func sliceOf[E any](encode func(*wire.Encoder, int, *wire.Key, []E) int, decode wire.Reader[[]E]) collection {
	return collection{Encoder: Encoder{Op: core.Slice, Write: core.WriteAs(encode).Write}, Decoder: core.ReadAs(decode)}
}

func mapOf[V any](encode wire.Writer[V], decode wire.Reader[V]) collection {
	var slot arena.Slot
	return collection{
		Encoder: core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
			return wire.EncodeMap(e, i, k, *mem.As[map[string]V](p), &slot, encodeString, encode)
		}),
		Decoder: core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
			return wire.DecodeMap(d, i, mem.As[map[string]V](p), &slot, (*wire.Decoder).String, decode)
		}),
	}
}
