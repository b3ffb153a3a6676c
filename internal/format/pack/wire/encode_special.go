package wire

import (
	"math/big"
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/value"
	"github.com/kiln/kiln/internal/kernel/arena"
)

var anyMapSlot, stringMapSlot, anySliceSlot arena.Slot

// Any writes what an interface holds.
func (e *Encoder) Any(i int, k *Key, v any) int {
	switch v := v.(type) {
	case nil:
		return e.Null(i, k)
	case string:
		return e.String(i, k, v)
	case bool:
		return e.Bool(i, k, v)
	case int:
		return e.Int(i, k, int64(v))
	case int64:
		return e.Int(i, k, v)
	case float64:
		return e.Float64(i, k, v)
	case map[string]any:
		if !e.options.Mode.TimesVary {
			return EncodeMap(e, i, k, v, &stringMapSlot, encodeStringAt, encodeAnyAt)
		}
	case []any:
		if !e.options.Mode.TimesVary {
			return encodeSlice(e, i, k, v, (*Encoder).Any)
		}
	case time.Time:
		if v.IsZero() && !e.options.Mode.TimesVary {
			return e.HeldTime(i, k, new(v))
		}
	}
	if e.call.Hop(1) {
		return TooDeep(e, i, k)
	}
	i = e.options.Engine.EncodeDynamic(e, i, k, v)
	e.call.Hop(-1)
	return i
}

func encodeStringAt(e *Encoder, i int, k *Key, p *string) int { return e.String(i, k, *p) }
func encodeAnyAt(e *Encoder, i int, k *Key, p *any) int       { return e.Any(i, k, *p) }

// Raw writes a value that is already encoded, once it is found to be well formed. An empty one is null.
func (e *Encoder) Raw(i int, k *Key, encoded []byte) int {
	if len(encoded) == 0 || e.call.Err != nil {
		return e.Null(i, k)
	}
	var symbols format.Symbols
	if e.format.Skip(encoded, 0, e.call.Limit-e.call.Floor, &symbols) != len(encoded) {
		if err := e.format.Check(encoded, e.call.MaxDepth, new(format.Symbols)); err != nil {
			return e.refuse(i, k, nil, "a RawMessage is malformed: %v", err)
		}
		return TooDeep(e, i, k)
	}
	i = e.key(i, k)
	if symbols.Any() { // whose ids mean nothing outside it
		encoded = e.rewrite(0, encoded, format.Style{}, new(symbols))
	}
	return e.raw(i, encoded)
}

// Special writes a big.Int, or one of the types of package value. pointer is its address.
func (e *Encoder) Special(i int, k *Key, pointer any) int {
	if hooks := e.options.Mode.Hooks; hooks != nil {
		if e.call.Err != nil {
			return i
		}
		i, k = e.key(i, k), &noKey
		if end, ok := hooks.Special(e, i, pointer); ok {
			return end
		}
	}
	f := e.format
	switch v := pointer.(type) {
	case *big.Int:
		i = e.key(i, k)
		e.scratch[0] = f.AppendBigInt(e.scratch[0][:0], v)
		return e.raw(i, e.scratch[0])
	case *value.BytesKey:
		return e.payload(i, k, format.BytesLead, []byte(*v))
	case *value.Ext:
		if least, most := f.TagRange(); f.ID != format.CBORID && least <= v.Tag && v.Tag <= most {
			return EncodeExt(e, i, k, v.Tag, v.Data)
		}
	case *value.Tag:
		if f.ID == format.CBORID {
			return EncodeTagged(e, i, k, v.Number, v.Content)
		}
	case *value.SimpleValue:
		// RFC 8949, section 3.3.
		const firstReserved, lastReserved = 24, 31
		if f.ID == format.CBORID && *v < firstReserved {
			return len(append(e.upTo(i, k), 0xe0+byte(*v)))
		} else if f.ID == format.CBORID && *v > lastReserved {
			return len(f.AppendHead(e.upTo(i, k), format.SimpleLead, uint64(*v)))
		}
	}
	v := reflect.ValueOf(pointer).Elem()
	return e.refuse(i, k, v.Type(), "the format has no form for %s%+v", v.Type().Name(), v)
}

// EncodeExt writes an extension of a format other than CBOR.
func EncodeExt(e *Encoder, i int, k *Key, tag int64, payload []byte) int {
	if !e.format.Holds(len(payload)) {
		return e.tooLong(i, k, len(payload))
	}
	return e.raw(len(e.format.AppendExtHead(e.upTo(i, k), tag, len(payload))), payload)
}

// EncodeTagged writes a CBOR tag, which counts as a level of nesting, and its content.
func EncodeTagged(e *Encoder, i int, k *Key, tag uint64, content any) int {
	if e.call.Limit <= e.call.Floor {
		return TooDeep(e, i, k)
	}
	start := e.key(e.call.SendIfDue(i), k)
	i = len(e.format.AppendHead(e.call.Buf[:start], format.TagLead, tag))
	e.call.Limit--
	e.call.Held++
	i = e.End(e.Any(i, &noKey, content))
	e.call.Held--
	if e.call.Err != nil {
		return i
	}
	// Some tags allow only one kind of content, which Head checks.
	if _, flaw := e.format.Head(e.call.Buf[:i], start); flaw != format.NoFlaw {
		return e.refuse(start, &noKey, reflect.TypeOf(content), "tag %d cannot hold a %T", tag, content)
	}
	return i
}
