package wire

import (
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file finds the field for a key that is not the expected one.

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
			if d.options.RejectDuplicateKeys && field != NoField {
				d.watched().first = field
			}
			return i, field
		}
		key := i
		name, hash, end := d.hashKey(key)
		if end == syntax.Bad || t.options.Verbatim || t.options.Numeric {
			if name, hash, end = d.foreignKey(key, t, name, end); end == syntax.Bad {
				return d.call.Malformed(), NoField
			}
		}
		if syntax.At(b, end) == ' ' {
			d.colonKind = spacedColon
		}
		if i = syntax.SkipColon(b, end); i == syntax.Bad {
			return d.call.Malformed(), NoField
		}
		if d.foldsLoosely(t) {
			field = t.findLoosely(name, hash, d.foldingAt(key))
		} else {
			field = t.find(name, hash, d.foldingAt(key))
		}
		if field == ambiguousField {
			return d.stopAtAmbiguous(key, i, name), NoField
		}
		if field != unknownField {
			if d.options.RejectDuplicateKeys && d.repeats(field, string(name) != string(t.names[field])) {
				return d.stopAtDuplicate(key, i), NoField
			}
			return i, field
		}
		if d.options.RejectDuplicateKeys {
			d.watchUnknown(hash)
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
	for {
		value, field := d.lookUp(i, t)
		switch {
		case field >= 0:
			return value, field
		case field == unsureField || t.keepUnknown || d.call.Options.DisallowUnknownFields || d.options.RejectDuplicateKeys || d.foldsLoosely(t):
			return i, unknownField
		}
		end := syntax.SkipValue(d.buf, value, d.call.Depth)
		if end == syntax.Bad || d.refusesText(value, end) {
			return i, unknownField
		}
		if d.tightComma(end) {
			i = end + 1
			continue
		}
		var more bool
		if i, more = NextMember(d, end); !more {
			return i, NoField
		}
	}
}

// unsureField is what lookUp returns for a key that it cannot judge.
const unsureField = unknownField - 1

// lookUp returns the field for the key at i, and the position of its value. It calls nothing, and so needs no frame.
func (d *Decoder) lookUp(i int, t *keyTable) (value, field int) {
	b := d.buf
	if i >= d.fieldEnd || mem.Load8(b, i) != '"' || t.hasOptions {
		return i, unsureField
	}
	// The key is hashed as it is scanned, for up to keyset.Span bytes. Below
	// fieldEnd that many can be loaded, and the quote, a space, the colon and one more byte.
	var hash uint64
	end, w := i+1, mem.Load64(b, i+1)
	marks := syntax.NotPlain(w)
	for marks == 0 {
		if end > i+keyset.Span-8 {
			return i, unsureField
		}
		hash, end = mixWord(hash, w), end+8
		w = mem.Load64(b, end)
		marks = syntax.NotPlain(w)
	}
	// The mask has the bytes below the first mark.
	hash = mixWord(hash, w&((marks&-marks)>>7-1))
	end += syntax.FirstMarked(marks)

	value, patterns := end+2, t.expected[tightColon]
	if mem.Load16(b, end) != '"'|':'<<8 {
		if mem.Load32(b, end)&0xffffff != '"'|' '<<8|':'<<16 {
			return i, unsureField
		}
		value, patterns, d.colonKind = end+3, t.expected[spacedColon], spacedColon
	}
	slot := t.slots[hash>>(t.shift&63)]
	for n := int(hash >> (t.shift & 63)); slot.field != 0 && slot.hash != uint32(hash>>16); slot = t.slots[n] {
		n = (n + 1) & (len(t.slots) - 1)
	}
	// Where no slot has the hash, the member is unknown in every spelling.
	field = unknownField
	if slot.field != 0 {
		// The hash ignores case, so a key that is not spelt exactly is left to findField.
		field = int(slot.field - 1)
		if p := &patterns[field]; p.Size != value-i || !p.MatchesHead(b, i) || p.Size > 16 && (p.Size > keyset.Span || !p.MatchesTail(b, i)) {
			return i, unsureField
		}
	}
	if mem.Load8(b, value) <= ' ' {
		value = syntax.SkipSpace(b, value)
	}
	return value, field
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
	d.text, end = d.appendUnquoted(d.text[:0], b, i+1)
	return d.text, hashFolded(d.text), end
}
