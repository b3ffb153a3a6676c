package wire

import (
	"reflect"

	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// NoField is what stands for a field once an object has no more members.
const NoField = -1

// BeginObject reads an object into a struct, together with NextKey and Field. It returns what
// Field does, and a pattern for each field's key. Null and other values are dealt with here.
func (d *Decoder) BeginObject(i int, keys *Keys) (next, field int, expected []keyset.Pattern) {
	t := keys.read.Load()
	// The slow path builds the table. Below fieldEnd, i is in the buffer.
	if t == nil || i >= d.fieldEnd || mem.Load8(d.buf, i) != '{' || d.call.Depth == 0 {
		next, field = d.anyField(i, keys, NoField)
		return next, field, d.patterns(keys.table())
	}
	d.call.Depth--
	if d.options.RejectDuplicateKeys {
		d.watch(t)
	}
	expected = d.patterns(t)
	if next, ok := d.keyAfter(i, &expected[0], '{'); ok {
		return next, 0, expected
	}
	next, field = d.findField(i+1, t, NoField)
	return next, field, d.patterns(t)
}

func (d *Decoder) patterns(t *keyTable) []keyset.Pattern { return t.expected[d.colonKind%colons] }

// NextKey goes from the end of a value to the next value, if that has the given key. It may miss one.
func (d *Decoder) NextKey(i int, key *keyset.Pattern) (next int, ok bool) {
	return d.keyAfter(i, key, ',')
}

// keyAfter goes from a mark at i, over a key, to its value. It calls nothing, and so needs no frame.
func (d *Decoder) keyAfter(i int, key *keyset.Pattern, mark byte) (next int, ok bool) {
	b := d.buf
	// From a position below fieldEnd, a whole pattern and four more bytes can be loaded.
	if i >= d.fieldEnd || mem.Load8(b, i) != mark {
		return i, false
	}
	next = i + 1
	if c := mem.Load8(b, next); c != '"' {
		// A space or a line break may follow the mark, and then an indent of spaces or tabs.
		if c != '\n' && c != ' ' {
			if mem.Load16(b, next) != '\r'|'\n'<<8 {
				return i, false
			}
			next++
		}
		// A byte of w is zero where the indent goes on.
		w := mem.Load64(b, next+1) ^ syntax.Spaces
		next++
		if byte(w) == '\t'^' ' {
			const tabs = '\t' * syntax.Ones
			for w ^= syntax.Spaces ^ tabs; w == 0 && next < d.fieldEnd; w = mem.Load64(b, next) ^ tabs {
				next += 8
			}
		}
		for ; w == 0 && next < d.fieldEnd; w = mem.Load64(b, next) ^ syntax.Spaces {
			next += 8
		}
		// The indent may have run past fieldEnd, so the key's place is checked again.
		next += syntax.FirstMarked(w)
		if next >= d.fieldEnd {
			return i, false
		}
	}
	if !key.MatchesHead(b, next) {
		return i, false
	}
	if key.Size > 16 {
		// A long key needs its own check that the two bytes after it can be loaded.
		if !key.MatchesTail(b, next) || key.Size > keyset.Span && (next+key.Size+2 > len(b) || !key.MatchesEnd(b, next)) {
			return i, false
		}
	}
	next += key.Size
	// The pattern ends in the colon. One space may follow that.
	if mem.Load8(b, next) > ' ' {
		return next, true
	}
	if mem.Load8(b, next) != ' ' || mem.Load8(b, next+1) <= ' ' {
		return i, false
	}
	return next + 1, true
}

// Field goes from the end of field last's value to the next value that a field
// takes, and returns that position and that field. Unknown members are dealt with here.
func (d *Decoder) Field(i int, keys *Keys, last int) (next, field int) {
	if d.options.RejectDuplicateKeys {
		return d.watchedField(i, keys, last)
	}
	if b := d.buf; i < d.fieldEnd {
		c := mem.Load8(b, i)
		if c == '\n' {
			i = syntax.SkipBlanks(b, i+1)
			c = syntax.At(b, i)
		}
		switch c {
		case '}':
			d.call.Depth++
			return i + 1, NoField
		case ',':
			// BeginObject has built the table.
			t := keys.read.Load()
			i++
			if mem.Load8(b, i) <= ' ' {
				i = syntax.SkipLayout(b, i)
			}
			if i, field = d.findPlainField(i, t); field == unknownField {
				return d.findField(i, t, last)
			}
			return i, field
		}
	}
	return d.anyField(i, keys, last)
}

// anyField is Field without its shortcuts. Given NoField, it enters the object.
func (d *Decoder) anyField(i int, keys *Keys, last int) (next, field int) {
	if d.mode.Rules.PositionalInput && (last == NoField && syntax.At(d.buf, i) == '[' || last != NoField && d.isSwapped('[')) {
		return d.fieldByPlace(i, keys, last)
	}
	if last != NoField {
		i, more := NextMember(d, i)
		if !more {
			return i, NoField
		}
		return d.findField(i, keys.table(), last)
	}
	i, opened := d.open(i, '{')
	if opened != Filled {
		return i, NoField
	}
	if d.options.RejectDuplicateKeys {
		d.watch(keys.table())
	}
	return d.findField(i, keys.table(), last)
}

// Unsettable skips a value whose field lies behind a nil embedded pointer of
// unexported type, which encoding/json cannot set. embedded is that pointer.
func (d *Decoder) Unsettable(i int, embedded any) int {
	d.call.NoteUnsettable(i, reflect.TypeOf(embedded).Elem())
	return d.skip(i)
}

// WasStruct reports whether the value at start, which Field has finished, was an object.
func (d *Decoder) WasStruct(start int) bool { return syntax.At(d.buf, start) == '{' && !d.call.Stopped }

// Require notes the required keys of the struct at start that have not been seen.
func (d *Decoder) Require(start int, seen []bool, keys ...string) {
	if d.mode.Rules.RequiredByKey {
		RequireByKey(&d.call, start, seen, keys)
	} else {
		d.call.Require(start, seen, keys)
	}
}
