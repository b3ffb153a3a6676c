package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/num"
)

// commonTypes is code of the generated kind for the collections that most programs use.
var commonTypes = map[reflect.Type]Code{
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

func encodeSigned[T num.Signed](e *wire.Encoder, i int, k *wire.Key, p *T) int {
	return e.Int(i, k, int64(*p))
}

func sliceCode[E any](encode wire.ElemEncoder[E], decode func(*wire.Decoder, int, *E) int) Code {
	var slot arena.Slot
	return Code{
		Encode: func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			s := *pointer.(*[]E)
			i, ok := e.BeginArray(i, k, len(s), s == nil)
			if !ok {
				return i
			}
			for n := range s {
				i = encode(e, i, &noKey, &s[n])
			}
			return e.EndArray(i)
		},
		Decode: func(d *wire.Decoder, i int, pointer any) int {
			return wire.DecodeSlice(d, i, pointer.(*[]E), &slot, decode)
		},
	}
}

func mapCode[V any](encode wire.ElemEncoder[V], decode func(*wire.Decoder, int, *V) int) Code {
	var slot arena.Slot
	return Code{
		Encode: func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return wire.EncodeStringMap(e, i, k, *pointer.(*map[string]V), &slot, encode)
		},
		Decode: func(d *wire.Decoder, i int, pointer any) int {
			return wire.DecodeStringMap(d, i, pointer.(*map[string]V), &slot, decode)
		},
	}
}
