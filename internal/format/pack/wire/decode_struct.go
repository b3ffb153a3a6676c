package wire

import (
	"fmt"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// NoField is what stands for a field once a struct has no more members.
const NoField = -1

// Left says how many members of a struct are left: it is twice their number, or
// twice Indefinite, plus inArray for a struct that is written as an array.
type Left int

const inArray Left = 1

func (left Left) count() int { return int(left >> 1) }

func (left Left) withCount(count int) Left { return Left(count)<<1 | left&inArray }

// None reports whether a struct is known to have ended.
func (left Left) None() bool { return left>>1 == 0 }

// Next counts off a member, of which there must be one.
func (left Left) Next() Left { return left - 2 }

// BeginStruct enters a map or an array, and deals with null and other values. It returns what
// Field does, and a pattern for each field's key. Whatever it has found, EndStruct must follow.
func (d *Decoder) BeginStruct(i int, keys *Keys) (next, field int, left Left, expected []keyset.Pattern) {
	t := keys.tables[d.id%format.Count].Load()
	if t == nil || !d.isFast(i) || d.call.Depth == 0 {
		return d.beginStructSlowly(i, keys)
	}
	lead := d.lead(i)
	count, next := d.length(i, lead)
	switch {
	case count >= 1<<16: // which Open checks against the input
	case lead.Class == format.MapLead:
		d.call.Depth--
		if count == 0 {
			return next, NoField, 0, t.expected
		}
		// i is fast, so a whole pattern can be loaded after the head.
		if p := &t.expected[0]; p.MatchesHead(d.words, next) && (p.Size <= 16 || p.Size <= keyset.Span && p.MatchesTail(d.words, next)) {
			return next + p.Size, 0, Left(2 * count).Next(), t.expected
		}
		next, field, left = d.Field(next, keys, NoField, Left(2*count))
		return next, field, left, keys.tables[d.id%format.Count].Load().expected
	case lead.Class == format.ArrayLead && count > 0 && int(count) == t.fields():
		d.call.Depth--
		return next, 0, Left(2*count).Next() | inArray, t.anything
	}
	return d.beginStructSlowly(i, keys)
}

func (d *Decoder) beginStructSlowly(start int, keys *Keys) (next, field int, left Left, expected []keyset.Pattern) {
	t := keys.table(d.format)
	kind, expected := format.Map, t.expected
	if h, _ := d.head(start); h.Kind == format.Array {
		kind, expected, left = format.Array, t.anything, inArray
	}
	i, count := Open(d, start, kind)
	if count >= Indefinite && kind == format.Array && !d.fitsStruct(start, i, count, keys) {
		d.call.Depth++
		i, count = d.skipRemembering(start), WasOther
	}
	if count < Indefinite {
		// Nothing is open, but EndStruct will follow.
		d.call.Depth--
		return i, NoField, 0, expected
	}
	next, field, left = d.Field(i, keys, NoField, left.withCount(count))
	return next, field, left, expected
}

// EndStruct leaves a struct.
func (d *Decoder) EndStruct(i int) int {
	d.call.Depth++
	return i
}

// HasShortKey reports whether a member with a key of up to 8 encoded bytes starts at i. It may miss one.
func (d *Decoder) HasShortKey(i int, left Left, key *keyset.Pattern) bool {
	return left > inArray && i < d.fastEnd && key.MatchesWord(d.words, i)
}

// HasKey is HasShortKey for a key of up to 16 encoded bytes.
func (d *Decoder) HasKey(i int, left Left, key *keyset.Pattern) bool {
	return left > inArray && i < d.fastEnd && key.MatchesHead(d.words, i)
}

// HasKeyTail must follow HasKey for a key of up to 32 encoded bytes.
func (d *Decoder) HasKeyTail(i int, key *keyset.Pattern) bool { return key.MatchesTail(d.words, i) }

// HasLongKey is HasShortKey for any key.
func (d *Decoder) HasLongKey(i int, left Left, key *keyset.Pattern) bool {
	return d.HasKey(i, left, key) && d.HasKeyTail(i, key) && (key.Size <= keyset.Span || i+key.Size <= len(d.buf) && key.MatchesEnd(d.buf, i))
}

// NextField is Field for those who have not looked for the key that follows last's.
func NextField(d *Decoder, i int, keys *Keys, expected []keyset.Pattern, last int, left Left) (next, field int, _ Left) {
	if last+1 < len(expected) {
		if p := &expected[last+1]; d.HasKey(i, left, p) && (p.Size <= 16 || d.HasLongKey(i, left, p)) {
			return i + p.Size, last + 1, left.Next()
		}
	}
	return d.Field(i, keys, last, left)
}

// Field goes from the end of field last's value to the next value that a field takes.
// It returns that position, that field and what is left. Unknown members are dealt with here.
func (d *Decoder) Field(i int, keys *Keys, last int, left Left) (next, field int, _ Left) {
	t := keys.tables[d.id%format.Count].Load()
	// The struct is a map with members left, and its key lies where a whole pattern can be loaded.
	for left > inArray && left&inArray == 0 && d.isFast(i) {
		b, lead := d.words, d.lead(i)
		length, start := d.length(i, lead)
		if length > uint64(keyset.Span-(start-i)) {
			break
		}
		// Whatever stands here, the field that it hashes to is taken only if its whole key matches.
		n := int(length)
		for slot := t.firstSlot(b, i, start+n-i); t.slots[slot] != 0; slot = (slot + 1) & (len(t.slots) - 1) {
			field = int(t.slots[slot] - 1)
			if p := &t.expected[field]; p.MatchesHead(b, i) && p.MatchesTail(b, i) && p.Size <= keyset.Span {
				return i + p.Size, field, left.Next()
			}
		}
		// A key in its shortest form has no other by which it could still name a field.
		plain := lead.Class == format.StringLead && int(d.format.Strings[uint8(n)]>>24) == start-i && (!d.checksText || format.IsShortASCII(b, start, n))
		if !plain || !t.allText || t.keepUnknown || t.mayBeOther(mem.Load8(b, start)) || d.call.Options.DisallowUnknownFields {
			break
		}
		i, left = d.skip(start+n), left.Next()
	}
	count := left.count()
	if left&inArray != 0 {
		next, field = d.nextPosition(i, t, last, &count)
	} else {
		next, field = d.findField(i, t, &count)
	}
	return next, field, left.withCount(count)
}

// WasStruct reports whether the value at start, which Field has finished, was a map or an array.
func (d *Decoder) WasStruct(start int) bool {
	h, _ := d.head(start)
	return (h.Kind == format.Map || h.Kind == format.Array) && !d.call.Stopped
}

// Require notes the required keys of the struct at start that have not been seen.
func (d *Decoder) Require(start int, seen []bool, keys ...string) { d.call.Require(start, seen, keys) }

// DecodeUnknown reads the member whose key is at i into a map.
func DecodeUnknown[K ~string, V any](d *Decoder, i int, p *map[K]V, elem Reader[V]) int {
	// Unknown members never point into the input.
	defer ForbidAliasing(d)()
	if *p == nil {
		*p = map[K]V{}
		d.call.ChargeMap(i, mem.SizeOf[K]()+mem.SizeOf[V](), true)
	}
	key, i, ok := UnknownKey(d, i, mem.SizeOf[K]()+mem.SizeOf[V]())
	if !ok {
		return i
	}
	value := new(V)
	i = elem(d, i, value)
	if !d.call.Stopped {
		typedKey := K(key)
		call.Store(*p, &typedKey, value)
	}
	return i
}

// UnknownKey reads the key of an unknown member that takes size bytes. One that is no string is an error, and its value is skipped.
func UnknownKey(d *Decoder, i, size int) (key string, next int, ok bool) {
	if h, _ := d.head(i); h.Kind != format.String && h.Kind != format.Symbol && (h.Kind != format.Bytes || d.checksText) {
		value := d.skip(i)
		d.refuseFor(i, func() error { return fmt.Errorf("cannot keep an unknown member whose key is %v", h.Kind) })
		return "", d.skip(value), false
	}
	i = d.String(i, &key)
	if !d.call.Charge(call.GrowingEntryCost(size)) {
		return "", d.call.OutOfMemory(i), false
	}
	return key, i, true
}
