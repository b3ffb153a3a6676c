package wire

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/value"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Reader reads one element, key, map value or pointee.
type Reader[T any] = func(*Decoder, int, *T) int

// What Open returns in place of a count.
const (
	Indefinite = -1 - iota
	WasNull    // in this case and the next, the position is after the value
	WasOther   // a mismatch, or malformed input
)

// Open enters the array or map at i, and returns the number of its elements or
// entries. That is never more than the bytes that are left. Next must follow until it reports false.
func Open(d *Decoder, i int, kind format.Kind) (next, count int) {
	if d.isFast(i) && d.call.Depth > 0 {
		// Classes and kinds have arrays and maps in the same order.
		lead := d.lead(i)
		if n, next := d.length(i, lead); lead.Class-format.ArrayLead == format.Class(kind-format.Array) && d.holds(next, n) {
			d.call.Depth--
			return next, int(n)
		}
	}
	return d.openSlowly(i, kind)
}

// holds reports whether the input has n more bytes from i on, for an n that is not huge.
func (d *Decoder) holds(i int, n uint64) bool { return n < 1<<28 && int(n) <= len(d.buf)-i }

func (d *Decoder) openSlowly(i int, kind format.Kind) (next, count int) {
	h, at := d.head(i)
	items, ok := h.Items(d.buf)
	switch {
	case d.IsNull(at):
		return at + 1, WasNull
	case h.Kind != kind && !(h.Kind == format.Map && d.options.Mode.MapsAreArrays):
		return d.Mismatch(i), WasOther
	case !ok || d.call.Depth == 0 || !d.tagsFit(i, at):
		return d.call.Malformed(), WasOther
	}
	d.call.Depth--
	if h.Open {
		return h.Next, Indefinite
	}
	if kind == format.Array {
		return h.Next, items
	}
	return h.Next, int(h.Value)
}

// tagsFit checks a container behind tags as a whole, since those count as levels but are not entered.
func (d *Decoder) tagsFit(i, at int) bool {
	if at == i || i < d.checked {
		return true
	}
	d.checked = d.skip(i)
	return !d.call.Stopped
}

// Next reports whether another element or entry starts at i, and otherwise leaves the container.
func Next(d *Decoder, i int, left *int) (next int, more bool) {
	if next, more = d.advance(i, left); !more {
		d.call.Depth++
	}
	return next, more
}

// advance is Next without the leaving.
func (d *Decoder) advance(i int, left *int) (next int, more bool) {
	switch {
	case d.call.Stopped:
		return d.call.End, false
	case *left > 0:
		*left--
		return i, true
	case *left == Indefinite && (i >= len(d.buf) || d.buf[i] != format.Break):
		return i, true
	case *left == Indefinite:
		i++
	}
	return i, false
}

// Reserve asks to allocate count things of some size, for the items values
// that should follow at i in the container at start. A small claim is taken on
// trust; a large one is checked against the input until the rest of it is small. Unless it reports
// false, Unreserve must follow with the mark once the container has been read.
func Reserve(d *Decoder, start, i, items, count, size int) (mark int, ok bool) {
	mark = d.unproven
	// Nothing is checked for no elements, since generated code reads an empty array without asking.
	if count == 0 || d.trust(count, size) {
		return mark, true
	}
	if i >= d.proven {
		if size > 0 { // some trust is left over for what the elements claim
			// The last elements are taken on trust, so only the items before them need be found in the input.
			trusted := min(count, (d.unproven-d.unproven/8)/size)
			items, d.unproven = items-trusted*(items/count), d.unproven-trusted*size
		}
		if d.proven = d.format.Pass(d.buf, i, items, d.call.Depth, d.symbols); d.proven == format.Bad {
			d.call.Malformed()
		}
	}
	if !d.call.Stopped && !d.call.ChargeEach(count, size) {
		d.call.OutOfMemory(start)
	}
	return mark, !d.call.Stopped
}

// Unreserve says that what was reserved since a mark has turned out to be real.
func Unreserve(d *Decoder, mark int) { d.unproven = mark }

// trust is Reserve for a small claim, and does nothing where it reports false.
func (d *Decoder) trust(count, size int) bool {
	total := int64(count) * int64(size)
	if count > maxUnproven || total > int64(d.unproven) || !d.call.Affords(total) {
		return false
	}
	d.unproven -= int(total)
	return true
}

// DecodeMap reads a map. slot is nil if a user's method sees the memory of a key or a value.
func DecodeMap[K comparable, V any](d *Decoder, start int, p *map[K]V, slot *arena.Slot, key Reader[K], elem Reader[V]) int {
	i, left := Open(d, start, format.Map)
	if left < Indefinite {
		if left == WasNull {
			*p = nil
		}
		return i
	}
	size := mem.SizeOf[K]() + mem.SizeOf[V]()
	mark, ok := Reserve(d, start, i, 2*left, max(left, 0), call.EntryCost(left, size))
	if !ok {
		return d.call.End
	}
	if *p == nil {
		*p = make(map[K]V, max(left, 0))
		d.call.ChargeMap(start, size, left != 0)
	}
	var list *arena.List[entry[K, V]]
	var e *entry[K, V]
	if slot != nil {
		list = arena.Open[entry[K, V]](&d.call.Arena, slot)
		e = &list.Scratch(&d.call.Arena, 1)[0]
	}
	m, plainKey, merges := *p, isPlainKey(reflect.TypeFor[K]()), len(*p) > 0 && MergesValues(d)
	for more := true; ; {
		if i, more = NextEntry(d, i, &left, size); !more {
			break
		}
		if list == nil {
			e = new(entry[K, V])
		}
		at, faults := i, d.call.Faults()
		i = key(d, i, &e.key)
		fits := d.call.Faults() == faults && (plainKey && !d.IsNull(at) || SettleKey(d, at, reflect.ValueOf(&e.key).Elem()))
		if merges && fits && !d.IsNull(i) {
			call.Load(m, &e.key, &e.value)
		}
		i = elem(d, i, &e.value)
		moveEntry(m, e, fits && !d.call.Stopped, list != nil)
	}
	Unreserve(d, mark)
	if list != nil {
		list.Discard(1)
	}
	return i
}

// moveEntry stores an entry if it is whole, and zeroes it if it is to be reused. It stands apart for the same reason as [call.Store].
//
//go:noinline
func moveEntry[K comparable, V any](m map[K]V, e *entry[K, V], whole, reused bool) {
	if whole {
		m[e.key] = e.value
	}
	if reused {
		*e = entry[K, V]{}
	}
}

// NextEntry is Next for a map, whose entries take size bytes each. Those that Reserve has not counted are counted here.
func NextEntry(d *Decoder, i int, left *int, size int) (next int, more bool) {
	if i, more = Next(d, i, left); more && *left == Indefinite && !d.call.Charge(call.GrowingEntryCost(size)) {
		return d.call.OutOfMemory(i), false
	}
	return i, more
}

// isPlainKey reports whether every value of a key type can be hashed, and none stands for null.
func isPlainKey(t reflect.Type) bool { return schema.IsScalar(t.Kind()) }

// SettleKey reports whether what was decoded from the key at i can be a map's key, and makes it so if it is bytes.
func SettleKey(d *Decoder, i int, key reflect.Value) bool {
	if isPlainKey(key.Type()) {
		if d.IsNull(i) && !d.options.Mode.LooseKeys {
			d.call.Refuse(i, fmt.Errorf("cannot decode null into a key of type %v", key.Type()))
			return false
		}
		return true
	}
	if key.Kind() == reflect.Interface {
		if b, ok := key.Interface().([]byte); ok {
			d.call.Spend(mem.SizeOf[string]() + len(b))
			if d.options.Mode.LooseKeys {
				key.Set(reflect.ValueOf(string(b)))
			} else {
				key.Set(reflect.ValueOf(value.BytesKey(b)))
			}
		}
	}
	if !key.Comparable() {
		d.call.Refuse(i, errors.New("an array or a map cannot be the key of a Go map"))
		return false
	}
	return true
}

// Embed makes sure that an embedded pointer is not nil.
func Embed[E any](d *Decoder, i int, p **E) int { return call.Embed(&d.call, i, p) }

// DecodePointer reads null as nil, and anything else into the pointer's target.
func DecodePointer[E any](d *Decoder, i int, p **E, elem Reader[E]) int {
	if d.IsNull(i) {
		*p = nil
		return i + 1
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
func DecodeOpt[E any](d *Decoder, i int, p *kiln.Opt[E], elem Reader[E]) int {
	if d.IsNull(i) {
		call.SetNull(p)
		return i + 1
	}
	value, state := optional.Parts((*optional.Box[E])(p))
	*state = optional.Present
	return elem(d, i, value)
}
