package wire

import (
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/extension"
)

var codecMapSlot arena.Slot

// codecFresh is DecodeFresh with the Go types that go-codec chooses.
func (d *Decoder) codecFresh(i int, p *any) int {
	if d.IsNull(i) {
		*p = nil
		return i + 1
	}
	o := d.options.Codec
	h, flaw := d.format.Head(d.buf, i)
	switch {
	case flaw != format.NoFlaw || h.Kind == format.End:
		return d.call.Malformed()
	case o.ImplementsAny:
		*p = nil
		return d.Reflect(i, p)
	case !d.call.Charge(boxSizes[h.Kind]):
		return d.call.OutOfMemory(i)
	}
	switch h.Kind {
	case format.Bool:
		*p = h.Value != 0
	case format.Uint, format.Negative:
		n, fits := h.Int64()
		isUnsigned := h.Kind == format.Uint && (d.format.ID != format.MessagePackID || d.leads[d.buf[i]].Class() == format.UintLead)
		if isUnsigned && !o.SignedInteger {
			*p = h.Value
		} else if fits {
			*p = n
		} else {
			return d.Mismatch(i)
		}
	case format.Float:
		*p = h.Float()
	case format.String, format.Symbol, format.Bytes:
		if o.RawToString || h.Kind != format.Bytes && !o.StringsAreBytes {
			return fresh(d, i, p, (*Decoder).String)
		}
		return fresh(d, i, p, (*Decoder).byteString)
	case format.Array:
		return d.codecArray(i, p)
	case format.Map:
		if o.MapType != nil {
			return d.freshOfType(i, p, o.MapType)
		}
		var m map[any]any
		i = DecodeMap(d, i, &m, &codecMapSlot, (*Decoder).Any, (*Decoder).Any)
		*p = m
		return i
	case format.SimpleValue:
		return d.Mismatch(i)
	default:
		return d.codecTaggedValue(i, &h, p)
	}
	return h.Next
}

func fresh[T any](d *Decoder, i int, p *any, read Reader[T]) int {
	var v T
	i = read(d, i, &v)
	*p = v
	return i
}

func (d *Decoder) freshOfType(i int, p *any, t reflect.Type) int {
	v := reflect.New(t)
	i = d.options.Engine.DecodeDynamic(d, i, v.Interface())
	*p = v.Elem().Interface()
	return i
}

func (d *Decoder) codecArray(i int, p *any) int {
	o := d.options.Codec
	if o.SliceType != nil {
		i = d.freshOfType(i, p, o.SliceType)
	} else {
		var s []any
		i = DecodeSlice(d, i, &s, &anySliceSlot, (*Decoder).Any)
		*p = s
	}
	if o.PreferArrayOverSlice && !d.call.Stopped {
		s := reflect.ValueOf(*p)
		*p = s.Convert(reflect.ArrayOf(s.Len(), s.Type().Elem())).Interface()
	}
	return i
}

// codecTaggedValue reads a time, an extension or a tag.
func (d *Decoder) codecTaggedValue(i int, h *format.Head, p *any) int {
	o, rule := d.options.Codec, d.codecRuleAt(h)
	var pointer any
	switch {
	case h.Kind == format.Time, h.Kind == format.Tag && h.Value <= format.TagTimeNumber,
		d.format.ID == format.MessagePackID && h.Tag == format.ExtTimestamp:
		return fresh[time.Time](d, i, p, (*Decoder).Time)
	case rule != nil:
		pointer = reflect.New(rule.Type).Interface()
		i = d.codecExtension(i, rule, pointer)
	case o.SkipUnexpectedTags:
		*p = nil
		return d.tagContent(h, p)
	default:
		pointer = o.NewRawExt()
		i, _ = d.codecSpecial(i, pointer)
	}
	v := reflect.ValueOf(pointer).Elem()
	if kind := v.Kind(); o.PreferPointerForStructOrArray && (kind == reflect.Struct || kind == reflect.Array) {
		*p = pointer
	} else {
		*p = v.Interface()
	}
	return i
}

func (d *Decoder) codecRuleAt(h *format.Head) *extension.Rule {
	for _, x := range d.options.Extensions {
		if rule := ruleOf(x); uint64(rule.Tag) == codecTag(h) {
			return rule
		}
	}
	return nil
}
