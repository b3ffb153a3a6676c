package wire

import (
	"math/big"
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/value"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// Any reads into an empty interface. If that holds a pointer, the value goes where it points.
func (d *Decoder) Any(i int, p *any) int {
	if *p != nil {
		return d.Reflect(i, p)
	}
	return DecodeFresh(d, i, p)
}

// DecodeFresh replaces *p by a value of the Go type that suits the input.
func DecodeFresh(d *Decoder, i int, p *any) int {
	if uint(i) < uint(len(d.buf)) {
		switch d.leads[d.buf[i]].Class() {
		case format.NullLead:
			*p = nil
			return i + 1
		case format.StringLead:
			if d.options.Mode.Hooks == nil {
				return d.freshString(i, p)
			}
		case format.MapLead:
			if d.options.Mode.Hooks == nil {
				return d.freshMap(i, p)
			}
		}
	}
	if hooks := d.options.Mode.Hooks; hooks != nil {
		return hooks.Fresh(d, i, p)
	}
	return d.freshByHead(i, p)
}

func (d *Decoder) freshString(i int, p *any) int {
	if !d.call.Charge(mem.SizeOf[string]()) {
		return d.call.OutOfMemory(i)
	}
	var s string
	i = d.String(i, &s)
	*p = s
	return i
}

// boxSizes has what each kind of value takes when it goes into an interface, apart from its content.
// Strings and maps count themselves. A time, a tag or an extension is read into a variable, and then copied.
var boxSizes = [256]int{
	format.Uint:     mem.SizeOf[uint64](),
	format.Negative: mem.SizeOf[int64](),
	format.Float:    mem.SizeOf[float64](),
	format.Bytes:    mem.SizeOf[[]byte](),
	format.Array:    mem.SizeOf[[]any](),
	format.Time:     2 * mem.SizeOf[time.Time](),
	format.Tag:      2 * mem.SizeOf[value.Tag](),
	format.Ext:      2 * mem.SizeOf[value.Ext](),
}

func (d *Decoder) freshByHead(i int, p *any) int {
	h, flaw := d.format.Head(d.buf, i)
	switch n, fits := h.Int64(); {
	case flaw != format.NoFlaw || h.Kind == format.End:
		return d.call.Malformed()
	case !d.call.Charge(boxSizes[h.Kind]):
		return d.call.OutOfMemory(i)
	case fits:
		*p = n
	case h.Kind == format.Bool:
		*p = h.Value != 0
	case h.Kind == format.Uint:
		*p = h.Value
	case h.Kind == format.Negative:
		d.call.Spend(2 * mem.SizeOf[big.Int]())
		*p = negative(h.Value)
	case h.Kind == format.Float:
		*p = h.Float()
	case h.Kind == format.SimpleValue:
		*p = value.SimpleValue(h.Value)
	case isString(h.Kind):
		return d.freshString(i, p)
	case h.Kind == format.Bytes:
		var b []byte
		i = d.byteString(i, &b)
		*p = b
		return i
	case h.Kind == format.Array:
		var s []any
		i = DecodeSlice(d, i, &s, &anySliceSlot, DecodeFresh)
		*p = s
		return i
	case h.Kind == format.Map:
		return d.freshMap(i, p)
	default:
		return d.freshSpecial(i, h, p)
	}
	return h.Next
}

// freshMap makes a map[string]any, and turns that into a map[any]any at the first key that is no string.
func (d *Decoder) freshMap(start int, p *any) int {
	size := 2 * mem.SizeOf[any]()
	i, left := Open(d, start, format.Map)
	mark, ok := Reserve(d, start, i, 2*left, max(left, 0), call.EntryCost(left, size))
	if !ok || left < Indefinite {
		return d.call.End
	}
	byString := make(map[string]any, max(left, 0))
	d.call.ChargeMap(start, size, left != 0)
	var byAny map[any]any
	list := arena.Open[any](&d.call.Arena, &anyMapSlot)
	variables := list.Scratch(&d.call.Arena, 2)
	key, elem := &variables[0], &variables[1]
	for more := true; ; *key, *elem = nil, nil {
		if i, more = NextEntry(d, i, &left, size); !more {
			break
		}
		if byAny == nil && d.isString(i) {
			var name string
			i = DecodeFresh(d, d.String(i, &name), elem)
			byString[name] = *elem
			continue
		}
		if byAny == nil {
			count := len(byString) + max(left, 0) + 1
			if !d.call.ChargeEach(count, call.EntryCost(count, size)) || !d.call.ChargeMap(start, size, true) {
				i = d.call.OutOfMemory(start)
				break
			}
			byAny = make(map[any]any, count)
			for name, v := range byString {
				byAny[name] = v
			}
		}
		at, faults := i, d.call.Faults()
		i = DecodeFresh(d, i, key)
		fits := d.call.Faults() == faults && SettleKey(d, at, reflect.ValueOf(key).Elem())
		i = DecodeFresh(d, i, elem)
		if fits {
			byAny[*key] = *elem
		}
	}
	list.Discard(2)
	Unreserve(d, mark)
	*p = byString
	if byAny != nil {
		*p = byAny
	}
	return i
}

func (d *Decoder) isString(i int) bool {
	if uint(i) < uint(len(d.buf)) && d.leads[d.buf[i]].Class() == format.StringLead {
		return true
	}
	h, _ := d.format.Head(d.buf, i)
	return isString(h.Kind)
}

// freshSpecial reads a time, an extension or a tag.
func (d *Decoder) freshSpecial(i int, h format.Head, p *any) int {
	if rule := d.ruleAt(&h); rule != nil && h.Kind != format.Time {
		if !d.call.Charge(int(2*rule.Type.Size() + rule.Wire.Size())) {
			return d.call.OutOfMemory(i)
		}
		v := reflect.New(rule.Type)
		i = d.extension(i, &h, rule, v.Interface())
		*p = v.Elem().Interface()
		return i
	}
	isTag := func(low, high uint64) bool { return h.Kind == format.Tag && low <= h.Value && h.Value <= high }
	isExtendedTime := false
	if isTag(format.TagExtendedTime, format.TagExtendedTime) {
		_, _, isExtendedTime = d.format.ExtendedTime(d.buf, h.Next)
	}
	switch {
	case h.Kind == format.Time, isTag(format.TagTimeText, format.TagTimeNumber), isExtendedTime,
		h.Kind == format.Ext && d.format.ID == format.MessagePackID && h.Tag == format.ExtTimestamp:
		var t time.Time
		faults := d.call.Faults()
		i = d.Time(i, &t)
		if d.call.Faults() == faults {
			*p = t
		}
	case isTag(format.TagBignum, format.TagNegativeBignum):
		n := new(big.Int)
		i, *p = d.bigInt(i, n), n
		if n.IsInt64() {
			*p = n.Int64()
		} else if n.IsUint64() {
			*p = n.Uint64()
		}
	case isTag(format.TagSelfDescribed, format.TagSelfDescribed):
		*p = nil
		i = DecodeTagged(d, &h, p)
	case h.Kind == format.Tag:
		tag := new(value.Tag)
		i = d.Special(i, tag)
		*p = *tag
	default:
		ext := new(value.Ext)
		i = d.Special(i, ext)
		*p = *ext
	}
	return i
}
