package wire

import (
	"fmt"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/call"
	"github.com/kiln/kiln/internal/keyset"
	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/pack/format"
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
	case count >= 1<<16:
	case lead.Class == format.MapLead:
		if d.call.Depth--; count == 0 {
			return next, NoField, 0, t.expected
		}
		if p := &t.expected[0]; p.MatchesHead(d.words, next) && (p.Size <= 16 || p.MatchesTail(d.words, next)) {
			return next + p.Size, 0, Left(2 * count).Next(), t.expected
		}
		next, field, left = d.Field(next, keys, NoField, Left(2*count))
		return next, field, left, keys.tables[d.id%format.Count].Load().expected
	case lead.Class == format.ArrayLead && count > 0 && t.fields() > 0:
		d.call.Depth--
		return next, 0, Left(2*count).Next() | inArray, t.anything
	}
	return d.beginStructSlowly(i, keys)
}

func (d *Decoder) beginStructSlowly(i int, keys *Keys) (next, field int, left Left, expected []keyset.Pattern) {
	t := keys.table(d.format)
	kind, expected := format.Map, t.expected
	if h, _ := d.head(i); h.Kind == format.Array {
		kind, expected, left = format.Array, t.anything, inArray
	}
	i, count := Open(d, i, kind)
	if count < Indefinite {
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

// HasKeyTail must follow HasKey for a key that may be longer.
func (d *Decoder) HasKeyTail(i int, key *keyset.Pattern) bool { return key.MatchesTail(d.words, i) }

// NextField is Field for those who have not looked for the key that follows last's.
func NextField(d *Decoder, i int, keys *Keys, expected []keyset.Pattern, last int, left Left) (next, field int, _ Left) {
	if last+1 < len(expected) {
		if p := &expected[last+1]; d.HasKey(i, left, p) && d.HasKeyTail(i, p) {
			return i + p.Size, last + 1, left.Next()
		}
	}
	return d.Field(i, keys, last, left)
}

// Field goes from the end of field last's value to the next value that a field takes.
// It returns that position, that field and what is left. Unknown members are dealt with here.
func (d *Decoder) Field(i int, keys *Keys, last int, left Left) (next, field int, _ Left) {
	t := keys.tables[d.id%format.Count].Load()
	for left > inArray && left&inArray == 0 && d.isFast(i) {
		b, lead := d.words, d.lead(i)
		length, start := d.length(i, lead)
		if length > uint64(keyset.Span-(start-i)) {
			break
		}
		// Whatever stands here, the field that it hashes to is taken only if its whole key matches.
		n := int(length)
		for slot := t.home(b, i, start+n-i); t.slots[slot] != 0; slot = (slot + 1) & (len(t.slots) - 1) {
			field = int(t.slots[slot] - 1)
			if p := &t.expected[field]; p.MatchesHead(b, i) && p.MatchesTail(b, i) {
				return i + p.Size, field, left.Next()
			}
		}
		// A key in its shortest form has no other by which it could still name a field.
		plain := lead.Class == format.StringLead && int(d.format.Strings[uint8(n)]>>24) == start-i && (!d.checksText || format.IsShortASCII(b, start, n))
		if !plain || !t.allText || t.keepUnknown || d.call.Options.DisallowUnknownFields {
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

func (d *Decoder) findField(i int, t *keyTable, left *int) (next, field int) {
	for more := true; ; i = d.skip(i) {
		if i, more = d.advance(i, left); !more {
			*left = 0
			return i, NoField
		}
		key := i
		if field, i = d.lookUp(key, t); field != unknownField {
			return i, field
		}
		switch {
		case d.call.Stopped || key == d.call.Discriminator:
		case t.keepUnknown:
			return key, t.fields()
		case d.call.Options.DisallowUnknownFields:
			d.call.NoteUnknown(key, i, []byte(d.format.KeyText(d.buf, key, d.symbols)))
		}
	}
}

// lookUp returns the field for the key at i, and the key's end. A key that is
// not in its shortest form is first put in that. So is an integer that names a
// field whose key is a string, since keyasint may have been added or removed.
func (d *Decoder) lookUp(i int, t *keyTable) (field, end int) {
	b, f := d.buf, d.format
	if i+2 <= len(b) {
		lead := &f.Leads[mem.Load8(b, i)]
		n, start := int(lead.Value), i+1
		if lead.Width != 0 {
			n, start = int(mem.Load8(b, i+1)), i+2
		}
		if end = start + n; lead.Class == format.StringLead && lead.Width <= 1 && end <= len(b) && int(f.Strings[n]>>24) == start-i {
			if field = t.find(b[i:end]); field != unknownField || t.allText && f.ValidText(b[start:end]) {
				return field, end
			}
		} else if lead.Class == format.SymbolLead && lead.Width == 1 && lead.Value == 0 {
			if name, ok := d.symbols.Latest(byte(n), i); ok && len(name) <= longestFreeSymbol {
				if field, ok = t.byName[name]; ok {
					return field, start
				}
			}
		}
	}
	h, at := d.head(i)
	if h.Kind == format.String || h.Kind == format.Bytes || h.Kind == format.Symbol {
		return d.lookUpText(at, t)
	}
	n, isInteger := h.Int64()
	if end = d.skip(i); !isInteger || d.call.Stopped {
		return unknownField, end
	}
	d.scratch = f.AppendInt(d.scratch[:0], n)
	if field = t.find(d.scratch); field != unknownField {
		return field, end
	}
	d.scratch = strconv.AppendInt(d.scratch[:0], n, 10)
	if field, ok := t.byName[string(d.scratch)]; ok {
		return field, end
	}
	return unknownField, end
}

func (d *Decoder) lookUpText(i int, t *keyTable) (field, end int) {
	key, ok := d.text(i, true)
	if ok && key.symbol != "" {
		field, ok = t.byName[key.symbol]
	} else if ok {
		field, ok = t.byName[string(key.data)]
	}
	if !ok {
		return unknownField, key.end
	}
	return field, key.end
}

// nextPosition is findField for a struct that is written as an array.
func (d *Decoder) nextPosition(i int, t *keyTable, last int, left *int) (next, field int) {
	for more := true; ; i = d.skip(i) {
		if i, more = d.advance(i, left); !more {
			*left = 0
			return i, NoField
		}
		if last++; last < t.fields() {
			return i, last
		}
		if d.call.Options.DisallowUnknownFields && last == t.fields() {
			err := fmt.Errorf("an array has more elements than the %d fields of its struct", last)
			d.call.Note(call.Fault{Kind: kiln.KindUnknownField, At: i, Value: i, Err: err})
		}
	}
}

// IsGap reports whether the value at i only keeps a field's place in an array.
func (d *Decoder) IsGap(i int, left Left) bool { return left&inArray != 0 && d.IsNull(i) }

// WasStruct reports whether the value at start, which Field has finished, was a map or an array.
func (d *Decoder) WasStruct(start int) bool {
	h, _ := d.head(start)
	return (h.Kind == format.Map || h.Kind == format.Array) && !d.call.Stopped
}

// Require notes the required keys of the struct at start that have not been seen.
func (d *Decoder) Require(start int, seen []bool, keys ...string) { d.call.Require(start, seen, keys) }

// DecodeUnknown reads the member whose key is at i into a map.
func DecodeUnknown[K ~string, V any](d *Decoder, i int, p *map[K]V, elem Reader[V]) int {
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
	if i = elem(d, i, value); !d.call.Stopped {
		(*p)[K(key)] = *value
	}
	return i
}

// UnknownKey reads the key of an unknown member that takes size bytes. One that is no string is an error, and its value is skipped.
func UnknownKey(d *Decoder, i, size int) (key string, next int, ok bool) {
	if h, _ := d.head(i); h.Kind != format.String && h.Kind != format.Symbol && (h.Kind != format.Bytes || d.checksText) {
		value := d.skip(i)
		d.call.Refuse(i, fmt.Errorf("cannot keep an unknown member whose key is %v", h.Kind))
		return "", d.skip(value), false
	}
	if i = d.String(i, &key); !d.call.Charge(size) {
		return "", d.call.OutOfMemory(i), false
	}
	return key, i, true
}

// FindMember returns the positions of the first member with a key, and of its
// value, in the map at i. at is negative if there is none.
func FindMember(d *Decoder, i int, key string) (at, value int, isMap bool) {
	if h, _ := d.head(i); h.Kind != format.Map {
		return format.Bad, 0, false
	}
	depth := d.call.Depth
	defer func() { d.call.Depth = depth }()
	at, left := Open(d, i, format.Map)
	for more := left >= Indefinite; more; at = d.skipRemembering(value) {
		if at, more = Next(d, at, &left); !more {
			break
		}
		value = d.skipRemembering(at)
		if name, _ := Name(d, at); string(name) == key {
			return at, value, true
		}
	}
	return format.Bad, 0, true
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
			if i = d.skipRemembering(i); h.Kind == format.Map {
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
