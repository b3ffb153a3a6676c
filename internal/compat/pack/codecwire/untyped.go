package codecwire

import (
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/extension"
)

var mapSlot, sliceSlot arena.Slot

// Fresh is [wire.DecodeFresh] with the Go types that go-codec chooses.
func (r *decodeHooks) Fresh(d *wire.Decoder, i int, p *any) int {
	state := wire.Decoding(d)
	if d.IsNull(i) {
		*p = nil
		return i + 1
	}
	h, flaw := r.Format.Head(wire.Input(d), i)
	switch {
	case flaw != format.NoFlaw || h.Kind == format.End:
		return state.Malformed()
	case r.ImplementsAny:
		*p = nil
		return d.Reflect(i, p)
	case !state.Charge(wire.BoxSize(h.Kind)):
		return state.OutOfMemory(i)
	}
	switch h.Kind {
	case format.Bool:
		*p = h.Value != 0
	case format.Uint, format.Negative:
		n, fits := h.Int64()
		isUnsigned := h.Kind == format.Uint && (r.Format.ID != format.MessagePackID || r.Format.Leads[wire.Input(d)[i]].Class == format.UintLead)
		if isUnsigned && !r.SignedInteger {
			*p = h.Value
		} else if fits {
			*p = n
		} else {
			return d.Mismatch(i)
		}
	case format.Float:
		*p = h.Float()
	case format.String, format.Symbol, format.Bytes:
		if r.RawToString || h.Kind != format.Bytes && !r.StringsAreBytes {
			return fresh(d, i, p, (*wire.Decoder).String)
		}
		return fresh(d, i, p, wire.DecodeTextAsBytes)
	case format.Array:
		return r.freshArray(d, i, p)
	case format.Map:
		if r.MapType != nil {
			return freshOfType(d, i, p, r.MapType)
		}
		var m map[any]any
		i = wire.DecodeMap(d, i, &m, &mapSlot, (*wire.Decoder).Any, (*wire.Decoder).Any)
		*p = m
		return i
	case format.SimpleValue:
		return d.Mismatch(i)
	default:
		return r.freshTagged(d, i, &h, p)
	}
	return h.Next
}

func fresh[T any](d *wire.Decoder, i int, p *any, read wire.Reader[T]) int {
	var v T
	i = read(d, i, &v)
	*p = v
	return i
}

func freshOfType(d *wire.Decoder, i int, p *any, t reflect.Type) int {
	v := reflect.New(t)
	i = wire.DecodeDynamic(d, i, v.Interface())
	*p = v.Elem().Interface()
	return i
}

func (r *decodeHooks) freshArray(d *wire.Decoder, i int, p *any) int {
	if r.SliceType != nil {
		i = freshOfType(d, i, p, r.SliceType)
	} else {
		var s []any
		i = wire.DecodeSlice(d, i, &s, &sliceSlot, (*wire.Decoder).Any)
		*p = s
	}
	if r.PreferArrayOverSlice && !wire.Decoding(d).Stopped {
		s := reflect.ValueOf(*p)
		*p = s.Convert(reflect.ArrayOf(s.Len(), s.Type().Elem())).Interface()
	}
	return i
}

// freshTagged reads a time, an extension or a tag.
func (r *decodeHooks) freshTagged(d *wire.Decoder, i int, h *format.Head, p *any) int {
	rule := r.ruleAt(h)
	var pointer any
	switch {
	case h.Kind == format.Time, h.Kind == format.Tag && h.Value <= format.TagTimeNumber,
		r.Format.ID == format.MessagePackID && h.Tag == format.ExtTimestamp:
		return fresh[time.Time](d, i, p, (*wire.Decoder).Time)
	case rule != nil:
		pointer = reflect.New(rule.Type).Interface()
		i = r.extension(d, i, rule, pointer)
	case r.SkipUnexpectedTags:
		*p = nil
		return wire.DecodeTagged(d, h, p)
	default:
		pointer = r.NewRawExt()
		i, _ = r.Special(d, i, pointer)
	}
	v := reflect.ValueOf(pointer).Elem()
	if kind := v.Kind(); r.PreferPointerForStructOrArray && (kind == reflect.Struct || kind == reflect.Array) {
		*p = pointer
	} else {
		*p = v.Interface()
	}
	return i
}

func (r *decodeHooks) ruleAt(h *format.Head) *extension.Rule {
	for _, rule := range r.Rules {
		if uint64(rule.Tag) == tagOf(h) {
			return rule
		}
	}
	return nil
}
