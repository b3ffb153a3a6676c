package wire

import (
	"reflect"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// StringKey reads the key at i, and returns the position of its value.
func StringKey(d *Decoder, i int, key *string) int {
	if !IsString(d, i) {
		return d.colon(KeyText(d, i, key))
	}
	return d.colon(d.String(i, key))
}

// KeyText reads the key at i, and returns its end.
func KeyText(d *Decoder, i int, key *string) int {
	if !IsString(d, i) && !d.mode.Rules.BareKeys {
		return d.call.Malformed()
	}
	return d.String(i, key)
}

// SkipKey goes from the key at i to its value. A key that is not a plain string
// is converted after its value, because encoding/json reports errors in that order.
func SkipKey(d *Decoder, i int) int {
	if !IsString(d, i) {
		return d.call.Malformed()
	}
	return d.colon(d.skip(i))
}

func (d *Decoder) colon(i int) int {
	if i = syntax.SkipColon(d.buf, i); i == syntax.Bad {
		return d.call.Malformed()
	}
	return i
}

// KeysComeFirst reports whether such a key is converted before its value after all.
func KeysComeFirst(d *Decoder) bool { return d.mode.Rules.MergesRepeats }

// ConvertKey sets key, which is of an integer kind or has the given method, from
// the member that spans at to end. It reports whether the entry is to be stored.
func ConvertKey(d *Decoder, at, end int, key reflect.Value, method schema.Method, seen *KeySet) (next int, ok bool) {
	keyEnd := syntax.SkipString(d.buf, at)
	text, value := d.src[at:keyEnd:keyEnd], d.colon(keyEnd)
	if method != schema.UnmarshalJSON {
		if text, ok = d.unquote(at, text); !ok {
			return d.call.End, false
		}
	}
	if method != schema.NoMethod {
		d.invoke(value, method, key.Addr().Interface(), text)
		if f := d.call.Fault; f != nil && f.At == value && KeysComeFirst(d) {
			f.At = at
		}
		if d.call.Stopped {
			return d.call.Malformed(), false
		}
	} else if d.mode.Rules.StrictText && !syntax.IsNumber(text) || !setNumber(key, text) {
		d.call.Note(call.Fault{Kind: kiln.KindTypeMismatch, At: at, Value: value, Found: "number " + excerpt.Number(text), Read: at + 1, Type: key.Type()})
		return d.unlessStopped(end), false
	}
	// In JSON's own grammar only zero has two spellings.
	hasOneSpelling := d.mode.Rules.StrictText && method == schema.NoMethod && !key.IsZero()
	if d.options.RejectDuplicateKeys && seen != nil && !hasOneSpelling {
		d.call.Spend(call.GrowingEntryCost(mem.SizeOf[[2]any]()))
		if seen.repeats(key.Interface()) {
			return d.stopAtDuplicate(at, value), false
		}
	}
	return end, true
}

// setNumber parses text by the rules of strconv, which are wider than JSON's.
func setNumber(v reflect.Value, text []byte) bool {
	switch s := mem.String(text); {
	case v.CanInt():
		n, err := strconv.ParseInt(s, 10, 64)
		if err != nil || v.OverflowInt(n) {
			return false
		}
		v.SetInt(n)
	case v.CanUint():
		u, err := strconv.ParseUint(s, 10, 64)
		if err != nil || v.OverflowUint(u) {
			return false
		}
		v.SetUint(u)
	default:
		f, err := strconv.ParseFloat(s, v.Type().Bits())
		if err != nil {
			return false
		}
		v.SetFloat(f)
	}
	return true
}

// A KeySet finds keys that differ in the input but are one key in Go, as "1" and "01" are.
type KeySet map[any]bool

func (s *KeySet) repeats(key any) bool {
	if *s == nil {
		*s = KeySet{}
	}
	repeated := (*s)[key]
	(*s)[key] = true
	return repeated
}

type entry[K, V any] struct {
	key   K
	value V
}

// DecodeStringMap reads an object into a map with keys of a string kind. The
// entries are gathered first, so that a new map is made at its final size.
// The slot is as for DecodeSlice.
func DecodeStringMap[K ~string, V any](d *Decoder, i int, p *map[K]V, slot *arena.Slot, elem func(*Decoder, int, *V) int) int {
	i, filled := openMap(d, i, p)
	if !filled {
		return i
	}
	if merges := Merges(d, len(*p)); slot == nil || merges {
		if *p == nil {
			*p = map[K]V{}
		}
		had, n := len(*p), 0
		for more := true; more; n++ {
			i, more = NextMember(d, decodeEntry(d, i, n, *p, merges, elem))
		}
		if len(*p) == had+n {
			Vouch(d)
		}
		return i
	}
	list := arena.Open[entry[K, V]](&d.call.Arena, slot)
	var room []entry[K, V]
	// Of the current chunk, used entries have been begun. The last is not complete if the call gave up in its value.
	count, used, complete := 0, 0, 0
	for more := true; more; i, more = NextMember(d, i) {
		var key string
		i = StringKey(d, i, &key)
		if !d.call.ChargeEntry(count, mem.SizeOf[K]()+mem.SizeOf[V]()) {
			i = d.call.OutOfMemory(i)
			break
		}
		if used == len(room) {
			room, used = list.Grow(&d.call.Arena, room)
			complete = used
		}
		room[used].key = K(key)
		i = elem(d, i, &room[used].value)
		count, used = count+1, used+1
		if !d.call.Stopped {
			complete = used
		}
	}
	if *p == nil {
		*p = make(map[K]V, count)
	}
	had := len(*p)
	for _, chunk := range list.Chunks() {
		storeAll(*p, chunk)
	}
	storeAll(*p, room[:complete])
	list.Discard(used)
	if len(*p) == had+count {
		Vouch(d)
	}
	return i
}

// storeAll stands apart for the same reason as [call.Store].
//
//go:noinline
func storeAll[K comparable, V any](m map[K]V, entries []entry[K, V]) {
	for n := range entries {
		m[entries[n].key] = entries[n].value
	}
}

// decodeEntry reads the member at i, which is the nth of its map, in new memory.
// merges says that its value is read over the one that its key has.
func decodeEntry[K ~string, V any](d *Decoder, i, n int, m map[K]V, merges bool, elem func(*Decoder, int, *V) int) int {
	var key string
	i = StringKey(d, i, &key)
	if !d.call.ChargeEntry(n, mem.SizeOf[K]()+mem.SizeOf[V]()) {
		return d.call.OutOfMemory(i)
	}
	value, typedKey := new(V), K(key)
	if merges && (!d.IsNull(i) || d.mode.Rules.MergesRepeats) {
		call.Load(m, &typedKey, value)
	}
	i = elem(d, i, value)
	if !d.call.Stopped {
		call.Store(m, &typedKey, value)
	}
	return i
}

// DecodeMap reads an object into a map whose keys are integers or have the given
// method. reuse says that no user's method sees the memory of a key or a value.
func DecodeMap[K comparable, V any](d *Decoder, i int, p *map[K]V, method schema.Method, reuse bool, elem func(*Decoder, int, *V) int) int {
	i, filled := openMap(d, i, p)
	if !filled {
		return i
	}
	if *p == nil {
		*p = map[K]V{}
	}
	var seen KeySet
	var e *entry[K, V]
	had, n := len(*p), 0
	for more := true; more; i, more = NextMember(d, i) {
		// The key is converted after its value: see SkipKey.
		at := i
		i = SkipKey(d, at)
		if !d.call.ChargeEntry(n, mem.SizeOf[K]()+mem.SizeOf[V]()) {
			return d.call.OutOfMemory(i)
		}
		n++
		if e == nil || !reuse {
			e = new(entry[K, V])
		} else {
			call.Zero(e)
		}
		key, ok := reflect.ValueOf(&e.key).Elem(), true
		if KeysComeFirst(d) && !d.call.Stopped {
			i, ok = ConvertKey(d, at, i, key, method, &seen)
		}
		if ok && Merges(d, had) {
			call.Load(*p, &e.key, &e.value)
		}
		i = elem(d, i, &e.value)
		if d.call.Stopped {
			break
		}
		if !KeysComeFirst(d) {
			i, ok = ConvertKey(d, at, i, key, method, &seen)
		}
		if ok {
			call.Store(*p, &e.key, &e.value)
		}
	}
	// One text may make several keys only by a method.
	if method == schema.NoMethod && len(*p) == had+n {
		Vouch(d)
	}
	return i
}

// OpenMap is openObject for a map. One that is new counts against MaxMemory.
func OpenMap(d *Decoder, start int, isNew bool, entrySize int) (int, Opened) {
	i, opened := openObject(d, start)
	if isNew && (opened == Empty || opened == Filled) && !d.call.ChargeMap(start, entrySize, opened == Filled) {
		return d.call.End, Other
	}
	return i, opened
}

// openMap deals with all but an object that has members.
func openMap[K comparable, V any](d *Decoder, i int, p *map[K]V) (next int, filled bool) {
	i, opened := OpenMap(d, i, *p == nil, mem.SizeOf[K]()+mem.SizeOf[V]())
	if opened == Null {
		*p = nil
	} else if opened == Empty && *p == nil {
		*p = map[K]V{}
	}
	return i, opened == Filled
}

// DecodeUnknown reads the member whose key is at i into a map.
func DecodeUnknown[K ~string, V any](d *Decoder, i int, p *map[K]V, elem func(*Decoder, int, *V) int) int {
	// Unknown members never point into the input.
	defer ForbidAliasing(d)()
	if *p == nil {
		*p = map[K]V{}
		d.call.ChargeMap(i, mem.SizeOf[K]()+mem.SizeOf[V](), true)
	}
	return decodeEntry(d, i, len(*p), *p, Merges(d, len(*p)), elem)
}
