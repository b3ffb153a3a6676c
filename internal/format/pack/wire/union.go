package wire

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// EncodeVariant writes v, by encode, as a map that starts with the member key: name.
func EncodeVariant(e *Encoder, i int, k *Key, key, name string, v reflect.Value, encode func(*Encoder, int, *Key, reflect.Value) int) int {
	start := e.key(e.call.SendIfDue(i), k)
	e.call.Held++
	// The variant is written after a gap for the member, so that it need not move, nor all the variants within it again.
	body := start + len(e.discriminator(0, key, name))
	e.call.Reserve(start, body-start)
	e.variant, e.layout, e.gaps = body, noLayout, append(e.gaps, gap{start: start, end: body})
	end := encode(e, body, &noKey, v)
	e.variant, e.layout, e.gaps = -1, e.usualLayout(), e.gaps[:len(e.gaps)-1]
	e.call.Held--
	if e.call.Err != nil {
		return end
	}
	h, _ := e.format.Head(e.call.Buf[:end], body)
	if h.Kind != format.Map || h.Open {
		return e.refuse(start, &noKey, v.Type(), "the variant %v is not written as a map, so it cannot hold the key %q", v.Type(), key)
	}
	return e.replace(start, h.Next, end, e.discriminator(h.Value+1, key, name))
}

// DropMember takes the members with a key out of the value between start and end, if that is a map.
func DropMember(e *Encoder, start, end int, key string) int {
	if e.call.Err != nil {
		return end
	}
	f, b := e.format, e.call.Buf[:end]
	h, _ := f.Head(b, start)
	if h.Kind != format.Map || h.Open {
		return end
	}
	count := h.Value
	for i := h.Next; i < len(b); {
		next := f.Skip(b, i, limit.MaxDepth, nil)
		if next != format.Bad {
			next = f.Skip(b, next, limit.MaxDepth, nil)
		}
		if next == format.Bad {
			break
		}
		name, _ := f.Head(b, i)
		if text, _ := name.Payload(b); name.Kind == format.String && string(text) == key {
			b, count = append(b[:i], b[next:]...), count-1
		} else {
			i = next
		}
	}
	e.scratch[0] = f.AppendHead(e.scratch[0][:0], format.MapLead, count)
	return e.replace(start, h.Next, len(b), e.scratch[0])
}

// discriminator returns the member key: name, after the head of a map of count members unless that is 0.
func (e *Encoder) discriminator(count uint64, key, name string) []byte {
	f, b := e.format, e.scratch[0][:0]
	if count > 0 {
		b = f.AppendHead(b, format.MapLead, count)
	}
	e.scratch[0] = format.AppendText(f, format.AppendText(f, b, format.StringLead, key), format.StringLead, name)
	return e.scratch[0]
}

// FindMember returns the positions of the first member with a key, and of its
// value, in the map at i. at is negative if there is none.
func FindMember(d *Decoder, i int, key string) (at, value int, isMap bool) {
	if !IsMap(d, i) {
		return format.Bad, 0, false
	}
	at, value = d.searchMap(i, func(at, _ int) bool {
		name, _ := Name(d, at)
		return string(name) == key
	})
	return at, value, true
}

// FindRival returns the value of the first member in the map at i that has a key, and another value than the
// string name, or a negative number. Keys match exactly in these formats, so folded has no effect.
func FindRival(d *Decoder, i int, key, name string, folded bool) int {
	_, value := d.searchMap(i, func(at, value int) bool {
		if text, _ := Name(d, at); string(text) != key {
			return false
		}
		text, isString := Name(d, value)
		return !isString || string(text) != name
	})
	return value
}

// searchMap returns the positions of the first member that matches, and of its value. Both are Bad if there is none.
func (d *Decoder) searchMap(i int, matches func(at, value int) bool) (at, value int) {
	depth := d.call.Depth
	defer func() { d.call.Depth = depth }() // since a match leaves the map open
	at, left := Open(d, i, format.Map)
	for more := left >= Indefinite; more; at = d.skipRemembering(value) {
		if at, more = Next(d, at, &left); !more {
			break
		}
		value = d.skipRemembering(at)
		if matches(at, value) {
			return at, value
		}
	}
	return format.Bad, format.Bad
}

// skipRemembering is skip for a value that may hold further unions, and so be skipped again.
func (d *Decoder) skipRemembering(start int) int {
	h, _ := d.head(start)
	if h.Kind != format.Array && h.Kind != format.Map {
		return d.skip(start)
	}
	if end, ok := d.call.Ends[start]; ok {
		return end
	}
	i, left := Open(d, start, h.Kind)
	for more := left >= Indefinite; more; {
		if i, more = Next(d, i, &left); more {
			i = d.skipRemembering(i)
			if h.Kind == format.Map {
				i = d.skipRemembering(i)
			}
		}
	}
	d.call.Remember(start, i)
	return i
}

// Name returns the text of the string at i.
func Name(d *Decoder, i int) (name []byte, isString bool) {
	if !IsText(d, i) {
		return nil, false
	}
	t, ok := d.text(i, true)
	return t.bytes(), ok
}
