package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
)

// codecTypes is commonTypes for go-codec, most of whose users generate no code.
var codecTypes = map[reflect.Type]Code{
	reflect.TypeFor[[]string]():  sliceCode(encodeString, zeroOnNull((*wire.Decoder).String)),
	reflect.TypeFor[[]int]():     sliceCode(encodeQuotable[int], zeroOnNull((*wire.Decoder).Int)),
	reflect.TypeFor[[]int64]():   sliceCode(encodeQuotable[int64], zeroOnNull((*wire.Decoder).Int64)),
	reflect.TypeFor[[]float64](): sliceCode(encodePointed, zeroOnNull((*wire.Decoder).Float64)),
	reflect.TypeFor[[]any]():     sliceCode(encodeUntyped, (*wire.Decoder).Held),

	// Whether its values are merged makes no difference to a map of strings.
	reflect.TypeFor[map[string]string](): mapCode(encodeString, (*wire.Decoder).String),
}

// codecCode returns the entry of codecTypes that serves a node, or the zero Code.
func codecCode(n *schema.Node) Code {
	if n.Rules.Floats != schema.PointedFloats || n.Style != (schema.Style{}) || n.Switches.Has(schema.StringsAsBytes) {
		return Code{}
	}
	return codecTypes[schema.ReflectType(n.Type)]
}

func encodeQuotable[T num.Signed](e *wire.Encoder, i int, k *wire.Key, p *T) int {
	return e.QuotableInt(i, k, int64(*p))
}

func encodePointed(e *wire.Encoder, i int, k *wire.Key, p *float64) int {
	return e.PointedFloat(i, k, *p, 64)
}

func encodeUntyped(e *wire.Encoder, i int, k *wire.Key, p *any) int { return e.Untyped(i, k, *p) }

func zeroOnNull[T any](decode func(*wire.Decoder, int, *T) int) func(*wire.Decoder, int, *T) int {
	return func(d *wire.Decoder, i int, p *T) int {
		if d.IsNull(i) {
			var zero T
			*p = zero
		}
		return decode(d, i, p)
	}
}
