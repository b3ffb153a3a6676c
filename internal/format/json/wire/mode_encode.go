package wire

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file holds the primitives that only other libraries' layers write with.

// ShortFloat writes a float of so many bits in the form [schema.ShortFloats].
func (e *Encoder) ShortFloat(i int, k *Key, v float64, bits int) int {
	size := math.Abs(v)
	if size != 0 && (size < 1e-4*1.01 || size >= 1e6) && size <= math.MaxFloat64 { // the margin is for rounding
		return e.formatted(i, k, v, 'g', bits)
	}
	return e.float(i, k, v, bits)
}

// PointedFloat writes a float of so many bits in the form [schema.PointedFloats].
func (e *Encoder) PointedFloat(i int, k *Key, v float64, bits int) int {
	least, most, maxPointed := 1e-6, 1e21, float64(1<<52)
	if bits == 32 {
		least, most, maxPointed = float64(float32(least)), float64(float32(most)), 1<<23
	}
	switch size := math.Abs(v); {
	case !(size <= math.MaxFloat64):
		return e.Null(i, k)
	case size != 0 && size < least || size >= most:
		return e.formatted(i, k, v, 'e', bits)
	case size < maxPointed && size == math.Trunc(size):
		i = e.key(i, k)
		if math.Signbit(v) {
			e.call.Buf[i] = '-'
			i++
		}
		i = num.PutUint(e.call.Buf, i, uint64(size))
		return i + copy(e.call.Buf[i:], ".0,")
	}
	return e.float(i, k, v, bits)
}

func (e *Encoder) float(i int, k *Key, v float64, bits int) int {
	if bits == 32 {
		return e.Float32(i, k, float32(v))
	}
	return e.Float64(i, k, v)
}

func (e *Encoder) formatted(i int, k *Key, v float64, format byte, bits int) int {
	i = e.key(i, k)
	return comma(e.call.Buf, len(strconv.AppendFloat(e.call.Buf[:i], v, format, -1, bits)))
}

// QuotedFloat is ShortFloat in quotes.
func (e *Encoder) QuotedFloat(i int, k *Key, v float64, bits int) int {
	if !(math.Abs(v) <= math.MaxFloat64) {
		return e.float(i, k, v, bits)
	}
	i = e.openQuote(i, k)
	return e.closeQuote(len(strconv.AppendFloat(e.call.Buf[:i], v, 'g', -1, bits)))
}

// QuotedInt writes a signed integer in quotes.
func (e *Encoder) QuotedInt(i int, k *Key, v int64) int {
	i = e.openQuote(i, k)
	return e.closeQuote(num.PutInt(e.call.Buf, i, v))
}

// QuotedUint writes an unsigned integer in quotes.
func (e *Encoder) QuotedUint(i int, k *Key, v uint64) int {
	i = e.openQuote(i, k)
	return e.closeQuote(num.PutUint(e.call.Buf, i, v))
}

func (e *Encoder) openQuote(i int, k *Key) int {
	i = e.key(i, k)
	e.call.Buf[i] = '"'
	return i + 1
}

func (e *Encoder) closeQuote(i int) int { return i + copy(e.call.Buf[i:], `",`) }

// QuotableInt writes a signed integer, in quotes if the call's options say so.
func (e *Encoder) QuotableInt(i int, k *Key, v int64) int {
	if from := e.mode.QuoteFrom; from != 0 && min(uint64(v), -uint64(v)) >= from-1 {
		return e.QuotedInt(i, k, v)
	}
	return e.Int(i, k, v)
}

// QuotableUint is QuotableInt for an unsigned integer.
func (e *Encoder) QuotableUint(i int, k *Key, v uint64) int {
	if from := e.mode.QuoteFrom; from != 0 && v >= from-1 {
		return e.QuotedUint(i, k, v)
	}
	return e.Uint(i, k, v)
}

// needsNumericEscapes reports whether the call's layer spells a character of s otherwise than the kernels do.
func (e *Encoder) needsNumericEscapes(s string) bool {
	return e.mode.Rules.NumericEscapes && (strings.IndexByte(s, '\b') >= 0 || strings.IndexByte(s, '\f') >= 0)
}

// escapedNumerically is escaped under [schema.Rules.NumericEscapes].
func (e *Encoder) escapedNumerically(i int, s string) int {
	for {
		before, escape, after := syntax.CutNumericEscape(s)
		i = e.escaped(i, before)
		if escape == "" {
			return i
		}
		i = e.call.MakeRoom(i, len(escape))
		i += copy(e.call.Buf[i:], escape)
		s = after
	}
}

// awkwardKey writes a field's key that may need escapes.
func (e *Encoder) awkwardKey(i int, name string) int {
	escapeHTML := e.options.EscapeHTML
	e.options.EscapeHTML = escapeHTML && !e.mode.Rules.PlainFieldKeys
	i = e.String(i, &noKey, name)
	e.options.EscapeHTML = escapeHTML
	e.call.Buf[i-1] = ':'
	return i
}

// TimeOrNull is Time, but writes the zero time as null.
func (e *Encoder) TimeOrNull(i int, k *Key, t *time.Time) int {
	if t.IsZero() {
		return e.Null(i, k)
	}
	return e.Time(i, k, t)
}

// Held is Any for easyjson, where the engine decides whose rules hold for all but the plainest values.
func (e *Encoder) Held(i int, k *Key, p *any) int {
	switch v := (*p).(type) {
	case nil:
		return e.Null(i, k)
	case bool:
		return e.Bool(i, k, v)
	case string:
		if e.options.EscapeHTML && !e.needsNumericEscapes(v) {
			return e.String(i, k, v)
		}
	}
	return e.Reflect(i, k, p, true)
}

// Untyped is Any for go-codec.
func (e *Encoder) Untyped(i int, k *Key, v any) int {
	switch v := v.(type) {
	case nil:
		return e.Null(i, k)
	case string:
		return e.String(i, k, v)
	case bool:
		return e.Bool(i, k, v)
	case float64:
		return e.PointedFloat(i, k, v, 64)
	case int:
		return e.QuotableInt(i, k, int64(v))
	case int64:
		return e.QuotableInt(i, k, v)
	case uint64:
		return e.QuotableUint(i, k, v)
	case map[string]any:
		return EncodeStringMap(e, i, k, v, &anyMapSlot, func(e *Encoder, i int, k *Key, p *any) int { return e.Untyped(i, k, *p) })
	case []any:
		return encodeSlice(e, i, k, v, (*Encoder).Untyped)
	case map[any]any:
		if e.options.UnsortedMaps {
			return e.untypedMap(i, k, v)
		}
	}
	return EncodeDynamic(e, i, k, v)
}

func (e *Encoder) untypedMap(i int, k *Key, m map[any]any) int {
	i, _, open := BeginMap(e, i, k, len(m), m == nil)
	if !open {
		return i
	}
	for key, value := range m {
		if name, ok := key.(string); ok {
			i = e.String(i, &noKey, name)
			e.call.Buf[i-1] = ':'
		} else {
			i = PutKey(e, i, AppendKey(nil, e, i, func(i int) int { return e.Untyped(i, &noKey, key) }))
		}
		i = e.Untyped(i, &noKey, value)
	}
	return e.EndSparseObject(i)
}

// Extra adds to the open object the members that a struct's method supplies.
func (e *Encoder) Extra(i int, pointer any) int {
	return encodeByHook(e, i, ExtraMembers, schema.MarshalExtra, pointer)
}

// EncodeByHook has the layer's package write a value.
func EncodeByHook(e *Encoder, i int, k *Key, hook Hook, pointer any) int {
	return encodeByHook(e, e.key(i, k), hook, e.mode.Rules.Own.Encode, pointer)
}

func encodeByHook(e *Encoder, i int, hook Hook, method schema.Method, pointer any) int {
	if e.call.Err != nil {
		return i
	}
	e.call.Held++
	end, err := e.mode.Call(e, i, hook, pointer)
	e.call.Held--
	t := reflect.TypeOf(pointer).Elem()
	switch inner, _ := errors.AsType[*kiln.Error](err); {
	case err == nil:
		return end
	case inner != nil && inner.Kind == kiln.KindLimit: // or each level of a cycle would add to the message
		return Fail(e, i, &noKey, kiln.KindLimit, nil, inner.Err)
	case hook == OwnMethod || hook == ExtraMembers:
		return FailMarshaler(e, i, &noKey, method, t, err)
	}
	return Fail(e, i, &noKey, kiln.KindMarshaler, t, err)
}

// Scratch returns empty working space, and a place to keep it if it grows.
func Scratch(e *Encoder) *[]byte {
	e.text = e.text[:0]
	return &e.text
}

// Verbatim writes text, which must be one value, as it is. No text is null.
func Verbatim(e *Encoder, i int, k *Key, text []byte) (int, error) {
	if len(text) == 0 {
		return e.Null(i, k), nil
	}
	if err := e.checkVerbatim(text); err != nil {
		return i, err
	}
	return e.raw(e.key(i, k), bytes.TrimSpace(text)), nil
}

// VerbatimMembers adds to the open object the members of text, which must be an object.
func VerbatimMembers(e *Encoder, i int, text []byte) (int, error) {
	if err := e.checkVerbatim(text); err != nil {
		return i, err
	}
	if members := bytes.TrimSpace(text[1 : len(text)-1]); len(members) > 0 {
		i = e.raw(i, members)
	}
	return i, nil
}

func (e *Encoder) checkVerbatim(text []byte) error {
	_, malformed := syntax.CheckValue(text, 0, e.call.Limit-e.call.Floor, syntax.Grammar{Whole: true, BareKeys: e.mode.Rules.BareKeys})
	switch {
	case malformed == nil:
		return nil
	case malformed.Kind == kiln.KindLimit:
		return &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("json: " + e.call.TooDeep())}
	}
	return malformed
}

// AppendKey appends to dst the key that write puts at i, where it does not stay.
func AppendKey(dst []byte, e *Encoder, i int, write func(i int) (end int)) []byte {
	e.call.Held++
	end := write(i)
	e.call.Held--
	if e.call.Err != nil {
		return dst
	}
	key, bare := e.call.Buf[i:end-1], e.mode.Rules.BareKeys
	switch c := key[0]; {
	case c == '"' || bare && (!e.mode.QuoteKeys || c == 'n' || c == '{' || c == '['):
		return append(dst, key...)
	case c == '{' || c == '[':
		Fail(e, i, &noKey, kiln.KindUnsupported, nil, errors.New("json: a key cannot be an array or an object"))
		return dst
	}
	return append(append(append(dst, '"'), key...), '"')
}

// PutKey writes what AppendKey has returned.
func PutKey(e *Encoder, i int, key []byte) int {
	i = e.raw(i, key)
	e.call.Buf[i-1] = ':'
	return i
}

// OpenObjectAt opens an object whose keys are written by PutKey. It reports false if the call has failed.
func OpenObjectAt(e *Encoder, i int, k *Key) (int, bool) { return e.begin(i, k, '{') }
