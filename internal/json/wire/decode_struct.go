package wire

import (
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/call"
	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/optional"
)

// NoField is what Field is given before an object's first member, and what it returns after the last.
const NoField = -1

// Field reads an object into a struct, a member at a time. It goes from the
// start of the object, or from the end of field last's value, to the next value
// that a field takes, and returns that position and that field. Null, other
// values and unknown members are dealt with here.
//
// The fast path expects the keys in the order of the fields.
func (d *Decoder) Field(i int, keys *Keys, last int) (next, field int) {
	b, t := d.buf, keys.read.Load()
	if i >= d.fieldEnd || t == nil {
		return d.anyField(i, keys, last)
	}
	switch c := mem.Load8(b, i); {
	case last == NoField:
		if c != '{' || d.call.Depth == 0 {
			return d.anyField(i, keys, last)
		}
		d.call.Depth--
	case c != ',':
		if c == '\n' {
			i = syntax.SkipBlanks(b, i+1)
			c = syntax.At(b, i)
		}
		if c != '}' {
			return d.anyField(i, keys, last)
		}
		d.call.Depth++
		return i + 1, NoField
	}
	i++
	if c := mem.Load8(b, i); c == '\n' || c == ' ' {
		if i = syntax.SkipBlanks(b, i+1); i >= d.fieldEnd {
			return d.findField(i, t, last)
		}
	}
	p := &t.expected[last+1]
	if !p.MatchesHead(b, i) || p.Size > 16 && !p.MatchesTail(b, i) {
		return d.findField(i, t, last)
	}
	i += p.Size
	if c := mem.Load8(b, i); c <= ' ' {
		if c == ' ' && mem.Load8(b, i+1) > ' ' {
			return i + 1, last + 1
		}
		return syntax.SkipSpace(b, i), last + 1
	}
	return i, last + 1
}

// anyField is Field without its shortcuts.
func (d *Decoder) anyField(i int, keys *Keys, last int) (next, field int) {
	if d.layer.Rules.PositionalInput && (last == NoField && syntax.At(d.buf, i) == '[' || last != NoField && d.isSwapped('[')) {
		return d.fieldByPlace(i, keys, last)
	}
	if last != NoField {
		i, more := NextMember(d, i)
		if !more {
			return i, NoField
		}
		return d.findField(i, keys.table(), last)
	}
	i, opened := OpenObject(d, i)
	if opened != Filled {
		return i, NoField
	}
	if d.options.RejectDuplicateKeys {
		d.forgetFields(len(keys.Names))
	}
	return d.findField(i, keys.table(), last)
}

// findField goes on from an opening brace or a comma to the next member that a field takes.
func (d *Decoder) findField(i int, t *keyTable, last int) (next, field int) {
	b := d.buf
	if i = syntax.SkipSpace(b, syntax.SkipIndent(b, i)); last == NoField && syntax.At(b, i) == '}' {
		d.call.Depth++
		return i + 1, NoField
	}
	for more := true; more; i, more = NextMember(d, d.skip(i)) {
		key := i
		name, hash, end := d.hashKey(key)
		if end == syntax.Bad || t.options.Verbatim || t.options.Numeric {
			if name, hash, end = d.layerKey(key, t, name, end); end == syntax.Bad {
				return d.call.Malformed(), NoField
			}
		}
		if i = syntax.SkipColon(b, end); i == syntax.Bad {
			return d.call.Malformed(), NoField
		}
		if field = t.find(name, hash, !d.options.CaseSensitive && key != d.call.Discriminator); field != unknownField {
			if d.options.RejectDuplicateKeys && d.repeats(field) {
				return d.stopAtDuplicate(key, i), NoField
			}
			return i, field
		}
		if t.keepUnknown && key != d.call.Discriminator {
			return key, len(t.names)
		}
		if t.options.Strict || d.call.Options.DisallowUnknownFields {
			d.noteUnknown(key, i, name)
		}
	}
	return i, NoField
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
			if mem.Load8(b, j+n) != '"' {
				break
			}
			return b[i+1 : j+n], mixWord(hash, lowBytes(w, n)), j + n + 1
		}
		hash = mixWord(hash, w)
	}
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
	if d.layer.Rules.RequiredByKey {
		RequireByKey(&d.call, start, seen, keys)
	} else {
		d.call.Require(start, seen, keys)
	}
}

// Embed makes sure that an embedded pointer is not nil.
func Embed[E any](d *Decoder, i int, p **E) int { return call.Embed(&d.call, i, p) }

// DecodePointer reads null as nil, and anything else into the pointer's target.
func DecodePointer[E any](d *Decoder, i int, p **E, elem func(*Decoder, int, *E) int) int {
	if d.IsNull(i) {
		*p = nil
		return i + len("null")
	}
	if *p == nil {
		if !d.call.Charge(mem.SizeOf[E]()) {
			return d.call.OutOfMemory(i)
		}
		*p = new(E)
	}
	return elem(d, i, *p)
}

// DecodeOpt reads null or a value into an Opt.
func DecodeOpt[E any](d *Decoder, i int, p *kiln.Opt[E], elem func(*Decoder, int, *E) int) int {
	if d.IsNull(i) {
		*p = kiln.Null[E]()
		return i + len("null")
	}
	value, state := optional.Parts((*optional.Box[E])(p))
	*state = optional.Present
	return elem(d, i, value)
}
