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

// NoField is what Field is given before a struct's first member, and what it returns after the last.
const NoField = -1

// A struct's state is the number of entries left in its map, or Indefinite.
// For an array it is arrayState less that number. At 0 there is nothing left to read.
const arrayState = -4

// BeginStruct enters a map or an array, and deals with null and other values.
// It returns the struct's state, and a pattern for each field's key and for two
// more that match nothing. Whatever it has found, EndStruct must follow.
func (d *Decoder) BeginStruct(i int, keys *Keys) (next, state int, expected []keyset.Pattern) {
	if b, t := d.buf, keys.tables[d.id%format.Count].Load(); t != nil && i+2 <= len(b) && d.call.Depth > 0 {
		lead := &d.leads[mem.Load8(b, i)]
		if state, next = int(lead.Value), i+1; lead.Width != 0 {
			state, next = int(mem.Load8(b, i+1)), i+2
		}
		if lead.Class == format.MapLead && lead.Width <= 1 {
			d.call.Depth--
			return next, state, t.expected
		}
	}
	return d.beginStructSlowly(i, keys)
}

func (d *Decoder) beginStructSlowly(i int, keys *Keys) (next, state int, expected []keyset.Pattern) {
	kind := format.Map
	if h, _ := d.head(i); h.Kind == format.Array {
		kind = format.Array
	}
	if i, state = Open(d, i, kind); state < Indefinite {
		d.call.Depth--
		state = 0
	} else if kind == format.Array {
		state = arrayState - state
	}
	return i, state, keys.table(d.format).expected
}

// EndStruct leaves a struct whose state has become 0.
func (d *Decoder) EndStruct(i int) int {
	d.call.Depth++
	return i
}

// HasKey reports whether a key of up to 16 encoded bytes stands at i. It may miss one near the end of the input.
func (d *Decoder) HasKey(i int, key *keyset.Pattern) bool {
	return i+16 <= len(d.buf) && key.MatchesHead(d.buf, i)
}

// HasKeyTail must follow HasKey for a key that may be longer.
func (d *Decoder) HasKeyTail(i int, key *keyset.Pattern) bool {
	return i+keyset.Span <= len(d.buf) && key.MatchesTail(d.buf, i)
}

// Field goes from the end of field last's value, in a state other than 0, to
// the next value that a field takes. It returns that position, that field and
// the new state. Unknown members are dealt with here.
func (d *Decoder) Field(i int, keys *Keys, last, state int) (next, field, nextState int) {
	b, t := d.buf, keys.tables[d.id%format.Count].Load()
	if state > 0 && i+keyset.Span <= len(b) {
		if p := &t.expected[last+1]; p.MatchesHead(b, i) && p.MatchesTail(b, i) {
			return i + p.Size, last + 1, state - 1
		}
		// Whatever stands here, the field that it hashes to is taken only if its whole key matches.
		lead := &d.leads[mem.Load8(b, i)]
		size := 1 + int(lead.Value)
		if lead.Width != 0 {
			size = 2 + int(mem.Load8(b, i+1))
		}
		if size <= keyset.Span {
			for slot := t.home(b[i : i+size]); t.slots[slot] != 0; slot = (slot + 1) & (len(t.slots) - 1) {
				field = int(t.slots[slot] - 1)
				if p := &t.expected[field]; p.MatchesHead(b, i) && p.MatchesTail(b, i) {
					return i + p.Size, field, state - 1
				}
			}
		}
	}
	return d.findField(i, t, last, state)
}

func (d *Decoder) findField(i int, t *keyTable, last, left int) (next, field, state int) {
	if left < Indefinite {
		return d.nextPosition(i, t, last, arrayState-left)
	}
	for more := true; ; i = d.skip(i) {
		if i, more = d.advance(i, &left); !more {
			return i, NoField, 0
		}
		key := i
		if field, i = d.lookUp(key, t); field != unknownField {
			return i, field, left
		}
		switch {
		case d.call.Stopped || key == d.call.Discriminator:
		case t.keepUnknown:
			return key, len(t.keys), left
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
		lead := &d.leads[mem.Load8(b, i)]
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
func (d *Decoder) nextPosition(i int, t *keyTable, last, left int) (next, field, state int) {
	for more := true; ; i = d.skip(i) {
		if i, more = d.advance(i, &left); !more {
			return i, NoField, 0
		}
		if last++; last < len(t.keys) {
			return i, last, arrayState - left
		}
		if d.call.Options.DisallowUnknownFields && last == len(t.keys) {
			err := fmt.Errorf("an array has more elements than the %d fields of its struct", last)
			d.call.Note(call.Fault{Kind: kiln.KindUnknownField, At: i, Value: i, Err: err})
		}
	}
}

// IsGap reports whether the value at i only keeps a field's place in an array, given Field's state.
func (d *Decoder) IsGap(i, state int) bool { return state < Indefinite && d.IsNull(i) }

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
