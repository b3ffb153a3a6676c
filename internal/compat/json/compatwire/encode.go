// Package compatwire holds the JSON primitives that only easyjson's and go-codec's rules call for.
// They work as those of package wire do, and serve generated code and the engine alike.
package compatwire

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/num"
)

var (
	noKey              wire.Key
	mapSlot, sliceSlot arena.Slot
)

// ShortFloat writes a float of so many bits in the form [schema.ShortFloats].
func ShortFloat(e *wire.Encoder, i int, k *wire.Key, v float64, bits int) int {
	size := math.Abs(v)
	if size != 0 && (size < 1e-4*1.01 || size >= 1e6) && size <= math.MaxFloat64 { // the margin is for rounding
		return formatted(e, i, k, v, 'g', bits)
	}
	return float(e, i, k, v, bits)
}

// PointedFloat writes a float of so many bits in the form [schema.PointedFloats].
func PointedFloat(e *wire.Encoder, i int, k *wire.Key, v float64, bits int) int {
	least, limit, maxPointed := 1e-6, 1e21, float64(1<<52)
	if bits == 32 {
		least, limit, maxPointed = float64(float32(least)), float64(float32(limit)), 1<<23
	}
	switch size := math.Abs(v); {
	case !(size <= math.MaxFloat64):
		return e.Null(i, k)
	case size != 0 && size < least || size >= limit:
		return formatted(e, i, k, v, 'e', bits)
	case size < maxPointed && size == math.Trunc(size):
		i = wire.BeginValue(e, i, k)
		if math.Signbit(v) {
			wire.Encoding(e).Buf[i] = '-'
			i++
		}
		i = num.PutUint(wire.Encoding(e).Buf, i, uint64(size))
		return i + copy(wire.Encoding(e).Buf[i:], ".0,")
	}
	return float(e, i, k, v, bits)
}

func float(e *wire.Encoder, i int, k *wire.Key, v float64, bits int) int {
	if bits == 32 {
		return e.Float32(i, k, float32(v))
	}
	return e.Float64(i, k, v)
}

func formatted(e *wire.Encoder, i int, k *wire.Key, v float64, format byte, bits int) int {
	i = wire.BeginValue(e, i, k)
	// Any number fits the room of a value, so this appends in place.
	return len(append(strconv.AppendFloat(wire.Encoding(e).Buf[:i], v, format, -1, bits), ','))
}

// QuotedFloat is ShortFloat in quotes.
func QuotedFloat(e *wire.Encoder, i int, k *wire.Key, v float64, bits int) int {
	if !(math.Abs(v) <= math.MaxFloat64) {
		return float(e, i, k, v, bits)
	}
	i = openQuote(e, i, k)
	return closeQuote(e, len(strconv.AppendFloat(wire.Encoding(e).Buf[:i], v, 'g', -1, bits)))
}

// QuotedInt writes a signed integer in quotes.
func QuotedInt(e *wire.Encoder, i int, k *wire.Key, v int64) int {
	i = openQuote(e, i, k)
	return closeQuote(e, num.PutInt(wire.Encoding(e).Buf, i, v))
}

// QuotedUint writes an unsigned integer in quotes.
func QuotedUint(e *wire.Encoder, i int, k *wire.Key, v uint64) int {
	i = openQuote(e, i, k)
	return closeQuote(e, num.PutUint(wire.Encoding(e).Buf, i, v))
}

func openQuote(e *wire.Encoder, i int, k *wire.Key) int {
	i = wire.BeginValue(e, i, k)
	wire.Encoding(e).Buf[i] = '"'
	return i + 1
}

func closeQuote(e *wire.Encoder, i int) int { return i + copy(wire.Encoding(e).Buf[i:], `",`) }

// QuotableInt writes a signed integer, in quotes if the call's options say so.
func QuotableInt(e *wire.Encoder, i int, k *wire.Key, v int64) int {
	if from := wire.EncodingMode(e).QuoteFrom; from != 0 && min(uint64(v), -uint64(v)) >= from-1 {
		return QuotedInt(e, i, k, v)
	}
	return e.Int(i, k, v)
}

// QuotableUint is QuotableInt for an unsigned integer.
func QuotableUint(e *wire.Encoder, i int, k *wire.Key, v uint64) int {
	if from := wire.EncodingMode(e).QuoteFrom; from != 0 && v >= from-1 {
		return QuotedUint(e, i, k, v)
	}
	return e.Uint(i, k, v)
}

// TimeOrNull is [wire.Encoder.Time], but writes the zero time as null.
func TimeOrNull(e *wire.Encoder, i int, k *wire.Key, t *time.Time) int {
	if t.IsZero() {
		return e.Null(i, k)
	}
	return e.Time(i, k, t)
}

// EncodeHeld is [wire.Encoder.Any] for easyjson, where the engine decides whose rules hold for all but the plainest values.
func EncodeHeld(e *wire.Encoder, i int, k *wire.Key, p *any) int {
	switch v := (*p).(type) {
	case nil:
		return e.Null(i, k)
	case bool:
		return e.Bool(i, k, v)
	case string:
		if wire.OptionsOf(e).EscapeHTML && !wire.NeedsNumericEscapes(e, v) {
			return e.String(i, k, v)
		}
	}
	return e.Reflect(i, k, p, true)
}

// EncodeUntyped is [wire.Encoder.Any] for go-codec.
func EncodeUntyped(e *wire.Encoder, i int, k *wire.Key, v any) int {
	switch v := v.(type) {
	case nil:
		return e.Null(i, k)
	case string:
		return e.String(i, k, v)
	case bool:
		return e.Bool(i, k, v)
	case float64:
		return PointedFloat(e, i, k, v, 64)
	case int:
		return QuotableInt(e, i, k, int64(v))
	case int64:
		return QuotableInt(e, i, k, v)
	case uint64:
		return QuotableUint(e, i, k, v)
	case map[string]any:
		return wire.EncodeStringMap(e, i, k, v, &mapSlot, func(e *wire.Encoder, i int, k *wire.Key, p *any) int { return EncodeUntyped(e, i, k, *p) })
	case []any:
		return encodeUntypedSlice(e, i, k, v)
	case map[any]any:
		if wire.OptionsOf(e).UnsortedMaps {
			return encodeUntypedMap(e, i, k, v)
		}
	}
	return wire.EncodeDynamic(e, i, k, v)
}

func encodeUntypedSlice(e *wire.Encoder, i int, k *wire.Key, s []any) int {
	i, open := e.BeginArray(i, k, len(s), s == nil)
	if !open {
		return i
	}
	for _, v := range s {
		i = EncodeUntyped(e, i, &noKey, v)
	}
	return e.EndArray(i)
}

func encodeUntypedMap(e *wire.Encoder, i int, k *wire.Key, m map[any]any) int {
	i, _, open := wire.BeginMap(e, i, k, len(m), m == nil)
	if !open {
		return i
	}
	for key, value := range m {
		if name, ok := key.(string); ok {
			i = e.String(i, &noKey, name)
			wire.Encoding(e).Buf[i-1] = ':'
		} else {
			i = PutKey(e, i, AppendKey(nil, e, i, func(i int) int { return EncodeUntyped(e, i, &noKey, key) }))
		}
		i = EncodeUntyped(e, i, &noKey, value)
	}
	return e.EndSparseObject(i)
}

// AppendKey appends to dst the key that write puts at i, where it does not stay.
func AppendKey(dst []byte, e *wire.Encoder, i int, write func(i int) (end int)) []byte {
	state := wire.Encoding(e)
	state.Held++
	end := write(i)
	state.Held--
	if state.Err != nil {
		return dst
	}
	key, bare := state.Buf[i:end-1], wire.EncodingMode(e).Rules.BareKeys
	switch c := key[0]; {
	case c == '"' || bare && (!wire.EncodingMode(e).QuoteKeys || c == 'n' || c == '{' || c == '['):
		return append(dst, key...)
	case c == '{' || c == '[':
		wire.Fail(e, i, &noKey, kiln.KindUnsupported, nil, errors.New("json: a key cannot be an array or an object"))
		return dst
	}
	return append(append(append(dst, '"'), key...), '"')
}

// PutKey writes what AppendKey has returned.
func PutKey(e *wire.Encoder, i int, key []byte) int {
	i = wire.EncodeRaw(e, i, key)
	wire.Encoding(e).Buf[i-1] = ':'
	return i
}
