package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
)

// commonTypes is code of the generated kind for the collections that most programs use.
var commonTypes = map[reflect.Type]code{
	reflect.TypeFor[[]string]():  sliceCode(encodeString, (*wire.Decoder).String),
	reflect.TypeFor[[]int]():     sliceCode(encodeSigned[int], (*wire.Decoder).Int),
	reflect.TypeFor[[]int64]():   sliceCode(encodeSigned[int64], (*wire.Decoder).Int64),
	reflect.TypeFor[[]float64](): sliceCode(encodeFloat, (*wire.Decoder).Float64),
	reflect.TypeFor[[]any]():     sliceCode(encodeAny, (*wire.Decoder).Any),

	reflect.TypeFor[map[string]string](): mapCode(encodeString, (*wire.Decoder).String),
	reflect.TypeFor[map[string]any]():    mapCode(encodeAny, (*wire.Decoder).Any),
}

func encodeString(e *wire.Encoder, i int, k *wire.Key, p *string) int { return e.String(i, k, *p) }
func encodeFloat(e *wire.Encoder, i int, k *wire.Key, p *float64) int { return e.Float64(i, k, *p) }
func encodeAny(e *wire.Encoder, i int, k *wire.Key, p *any) int       { return e.Any(i, k, *p) }

func encodeSigned[T int | int64](e *wire.Encoder, i int, k *wire.Key, p *T) int {
	return e.Int(i, k, int64(*p))
}

func sliceCode[E any](encode wire.Writer[E], decode wire.Reader[E]) code {
	var slot arena.Slot
	return code{
		Encode: func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			s := *pointer.(*[]E)
			i, ok := e.BeginArray(i, k, len(s), s == nil)
			if !ok {
				return i
			}
			for n := range s {
				i = encode(e, i, &noKey, &s[n])
			}
			return e.End(i)
		},
		Decode: func(d *wire.Decoder, i int, pointer any) int {
			return wire.DecodeSlice(d, i, pointer.(*[]E), &slot, decode)
		},
	}
}

func mapCode[V any](encode wire.Writer[V], decode wire.Reader[V]) code {
	var slot arena.Slot
	return code{
		Encode: func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return wire.EncodeMap(e, i, k, *pointer.(*map[string]V), &slot, encodeString, encode)
		},
		Decode: func(d *wire.Decoder, i int, pointer any) int {
			return wire.DecodeMap(d, i, pointer.(*map[string]V), &slot, (*wire.Decoder).String, decode)
		},
	}
}
