package wire

import (
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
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
		return next, field, keys.table().expected
	}
	d.call.Depth--
	if next, ok := d.keyAfter(i, &t.expected[0], '{'); ok {
		return next, 0, t.expected
	}
	next, field = d.findField(i+1, t, NoField)
	return next, field, t.expected
}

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
	if !key.MatchesHead(b, next) || key.Size > 16 && !key.MatchesTail(b, next) {
		return i, false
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
			i = syntax.SkipIndent(b, i+1)
			if t.long != nil {
				if next, ok := d.longKey(i, t, last+1); ok {
					return next, last + 1
				}
			}
			if i, field = d.findPlainField(i, t); field == unknownField {
				return d.findField(i, t, last)
			}
			return i, field
		}
	}
	return d.anyField(i, keys, last)
}

// longKey is NextKey, from the start of a key, for a field whose key is too long for a Pattern.
func (d *Decoder) longKey(i int, t *keyTable, field int) (next int, ok bool) {
	if field >= len(t.long) {
		return i, false
	}
	key := t.long[field]
	if key == "" || len(key) > len(d.buf)-i || string(d.buf[i:i+len(key)]) != key {
		return i, false
	}
	return syntax.SkipSpace(d.buf, i+len(key)), true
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
	i, opened := openObject(d, i)
	if opened != Filled {
		return i, NoField
	}
	if d.options.RejectDuplicateKeys {
		d.forgetFields(len(keys.Names))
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

// What follows finds the field for a key that is not the expected one.

// findField goes on from an opening brace or a comma to the next member that a field takes.
func (d *Decoder) findField(i int, t *keyTable, last int) (next, field int) {
	b := d.buf
	if syntax.At(b, i) <= ' ' {
		i = syntax.SkipSpace(b, syntax.SkipIndent(b, i))
	}
	// An object may be empty, but a brace after a comma is malformed.
	if last == NoField && syntax.At(b, i) == '}' {
		d.call.Depth++
		return i + 1, NoField
	}
	for more := true; more; i, more = NextMember(d, d.skip(i)) {
		if i, field = d.findPlainField(i, t); field != unknownField {
			return i, field
		}
		key := i
		name, hash, end := d.hashKey(key)
		if end == syntax.Bad || t.options.Verbatim || t.options.Numeric {
			if name, hash, end = d.foreignKey(key, t, name, end); end == syntax.Bad {
				return d.call.Malformed(), NoField
			}
		}
		if i = syntax.SkipColon(b, end); i == syntax.Bad {
			return d.call.Malformed(), NoField
		}
		if field = t.find(name, hash, d.foldingAt(key)); field != unknownField {
			if d.options.RejectDuplicateKeys && d.repeats(field) {
				return d.stopAtDuplicate(key, i), NoField
			}
			return i, field
		}
		// The caller reads the key itself, so the position is the key's.
		if t.keepUnknown && key != d.call.Discriminator {
			return key, len(t.names)
		}
		if t.options.Strict || d.call.Options.DisallowUnknownFields {
			d.noteUnknown(key, i, name)
		}
	}
	return i, NoField
}

// foldingAt says how the key at i is matched. A union's key fills no field of another spelling.
func (d *Decoder) foldingAt(i int) folding {
	if i == d.call.Discriminator {
		return foldNone
	}
	return foldingFor(d.options.CaseSensitive)
}

// findPlainField does for plain keys, as they are usually laid out, what findField does. If it returns
// unknownField, it has only passed over unknown members, and has come to a key that findField must look at.
func (d *Decoder) findPlainField(i int, t *keyTable) (next, field int) {
	b := d.buf
	for i < d.fieldEnd && mem.Load8(b, i) == '"' {
		// The key is hashed as it is scanned, for up to keyset.Span bytes.
		// Below fieldEnd that many can be loaded, and the quote, the colon and one more byte.
		var hash uint64
		end, w := i+1, mem.Load64(b, i+1)
		marks := syntax.NotPlain(w)
		for ; marks == 0 && end < i+keyset.Span-8; marks = syntax.NotPlain(w) {
			hash, end = mixWord(hash, w), end+8
			w = mem.Load64(b, end)
		}
		n := syntax.FirstMarked(marks)
		end += n
		if marks == 0 || mem.Load16(b, end) != '"'|':'<<8 || t.options != (KeyOptions{}) {
			break
		}
		hash = mixWord(hash, lowBytes(w, n))
		value := end + 2
		if mem.Load8(b, value) <= ' ' {
			value = syntax.SkipSpace(b, value)
		}
		for slot := int(hash >> (t.shift & 63)); t.slots[slot].field != 0; slot = (slot + 1) & (len(t.slots) - 1) {
			if t.slots[slot].hash == uint32(hash>>16) {
				field = int(t.slots[slot].field - 1)
				// The hash ignores case, so a key that is not spelt exactly is left to findField.
				if p := &t.expected[field]; p.MatchesHead(b, i) && p.MatchesTail(b, i) {
					return value, field
				}
				return i, unknownField
			}
		}
		if t.keepUnknown || d.call.Options.DisallowUnknownFields {
			break
		}
		// No slot has the hash, so the member is unknown in every spelling.
		if syntax.At(b, value) == '"' {
			end = syntax.SkipString(b, value)
		} else {
			end = syntax.SkipValue(b, value, d.call.Depth)
		}
		if end == syntax.Bad {
			break
		}
		if syntax.At(b, end) != ',' {
			return d.afterUnknown(end)
		}
		if i = end + 1; syntax.At(b, i) <= ' ' {
			i = syntax.SkipSpace(b, syntax.SkipIndent(b, i))
		}
	}
	return i, unknownField
}

// afterUnknown ends findPlainField where no comma follows a value at once.
func (d *Decoder) afterUnknown(i int) (next, field int) {
	i, more := NextMember(d, i)
	if !more {
		return i, NoField
	}
	return i, unknownField
}

// hashKey reads the key at i. Plain ASCII is hashed as it is scanned.
func (d *Decoder) hashKey(i int) (name []byte, hash uint64, end int) {
	b := d.buf
	if syntax.At(b, i) != '"' {
		return nil, 0, syntax.Bad
	}
	for j := i + 1; j+8 <= len(b); j += 8 {
		w := mem.Load64(b, j)
		if marks := syntax.NotPlain(w); marks != 0 {
			n := syntax.FirstMarked(marks)
			// n is below 8, so this byte is part of w.
			if mem.Load8(b, j+n) != '"' {
				break
			}
			return b[i+1 : j+n], mixWord(hash, lowBytes(w, n)), j + n + 1
		}
		hash = mixWord(hash, w)
	}
	// The key has an escape or is not ASCII, or it stands at the very end of the input.
	d.text, end = syntax.AppendUnquoted(d.text[:0], b, i+1)
	return d.text, hashFolded(d.text), end
}

// forgetFields starts the record of an object's fields. Keys that are spelt
// alike are found before decoding; this finds those that differ in case.
func (d *Decoder) forgetFields(count int) {
	level := d.call.Options.MaxDepth - d.call.Depth
	for len(d.seen) <= level {
		d.seen = append(d.seen, nil)
	}
	d.seen[level] = append(d.seen[level][:0], make([]bool, count)...)
}

func (d *Decoder) repeats(field int) bool {
	seen := d.seen[d.call.Options.MaxDepth-d.call.Depth]
	repeated := seen[field]
	seen[field] = true
	return repeated
}

// stopAtDuplicate gives up at a member whose key means the same as an earlier one.
func (d *Decoder) stopAtDuplicate(key, value int) int {
	text, _ := syntax.AppendUnquoted(nil, d.buf, key+1)
	return d.call.Stop(call.Fault{Kind: kiln.KindDuplicateKey, At: key, Value: value, Err: errors.New(syntax.DuplicateKey(string(text))), Verbatim: true})
}
