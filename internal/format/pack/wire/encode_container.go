package wire

import (
	"reflect"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
)

func (e *Encoder) begin(i int, k *Key, class format.Class, count int) (next int, ok bool) {
	switch {
	case e.call.Limit <= e.call.Floor:
		return TooDeep(e, i, k), false
	case !e.format.Holds(count):
		return e.tooLong(i, k, count), false
	}
	i = e.key(i, k)
	e.call.Limit--
	b := e.call.Buf
	switch {
	case count < 256 && class == format.ArrayLead:
		return putShort(b, i, e.tables.Arrays[count]), true
	case count < 256:
		return putShort(b, i, e.tables.Maps[count]), true
	}
	return len(e.format.AppendHead(b[:i], class, uint64(count))), true
}

// BeginArray opens an array of some length, or a nil slice. Unless it reports
// true there is nothing more to write: it has no elements, or the call has failed.
func (e *Encoder) BeginArray(i int, k *Key, length int, isNil bool) (next int, open bool) {
	switch {
	case isNil:
		return e.Null(i, k), false
	case length >= 256 || e.cramped(i, k) || e.call.Limit <= e.call.Floor:
		return e.begin(i, k, format.ArrayLead, length)
	case length > 0:
		e.call.Limit--
	}
	b := e.call.Buf
	return putShort(b, k.text.Put(b, i), e.tables.Arrays[uint8(length)]), length > 0
}

// End closes an array or a struct.
func (e *Encoder) End(i int) int {
	e.call.Limit++
	return i
}

// BeginMap is BeginArray for a map.
func BeginMap(e *Encoder, i int, k *Key, length int, isNil bool) (next int, open bool) {
	if isNil {
		return e.Null(i, k), false
	}
	if i, open = e.begin(i, k, format.MapLead, length); open && length == 0 {
		return e.End(i), false
	}
	return i, open
}

// CheckCount fails unless as many entries were written as a map's head has promised.
func CheckCount(e *Encoder, i, written, promised int) int {
	if written != promised {
		return e.refuse(i, &noKey, nil, "a map changed while it was being encoded")
	}
	return i
}

// A Writer writes one key or value of a map; it is given a copy.
type Writer[T any] = func(*Encoder, int, *Key, *T) int

type entry[K, V any] struct {
	key   K
	value V
}

// EncodeMap writes a map.
func EncodeMap[K comparable, V any](e *Encoder, i int, k *Key, m map[K]V, slot *arena.Slot, key Writer[K], elem Writer[V]) int {
	promised := len(m)
	i, ok := BeginMap(e, i, k, promised, m == nil)
	if !ok {
		return i
	}
	switch {
	case Sorts(e):
		return encodeSortedMap(e, i, m, promised, key, elem)
	case mem.SizeOf[entry[K, V]]() <= largestOnStack:
		return encodeEntries(e, i, m, promised, slot, key, elem)
	}
	list := arena.Open[entry[K, V]](&e.call.Arena, slot)
	entries := gather(list.Scratch(&e.call.Arena, promised), m)
	for n := range entries {
		i = elem(e, key(e, i, &noKey, &entries[n].key), &noKey, &entries[n].value)
	}
	list.Discard(promised)
	return e.End(CheckCount(e, i, len(entries), promised))
}

// largestOnStack is the largest entry of which each level of a recursive map may hold a copy, as a range loop does.
const largestOnStack = 512

// gather copies a map's entries to room. It stands apart for the same reason as [call.Store].
//
//go:noinline
func gather[K comparable, V any](room []entry[K, V], m map[K]V) []entry[K, V] {
	entries := room[:0]
	for key, value := range m {
		entries = append(entries, entry[K, V]{key, value})
	}
	return entries
}

// encodeEntries writes the entries of an open map as it finds them, and closes it.
//
//go:noinline
func encodeEntries[K comparable, V any](e *Encoder, i int, m map[K]V, promised int, slot *arena.Slot, key Writer[K], elem Writer[V]) int {
	list := arena.Open[entry[K, V]](&e.call.Arena, slot)
	variables, written := &list.Scratch(&e.call.Arena, 1)[0], 0
	for variables.key, variables.value = range m {
		i = elem(e, key(e, i, &noKey, &variables.key), &noKey, &variables.value)
		written++
	}
	list.Discard(1)
	return e.End(CheckCount(e, i, written, promised))
}

func encodeSortedMap[K comparable, V any](e *Encoder, i int, m map[K]V, promised int, key Writer[K], elem Writer[V]) int {
	keys, values := keysAndValues(m)
	i = e.options.Mode.Hooks.Sorted(e, i, reflect.ValueOf(keys),
		func(i, n int) int { return key(e, i, &noKey, &keys[n]) },
		func(i, n int) int { return elem(e, i, &noKey, &values[n]) })
	return e.End(CheckCount(e, i, len(keys), promised))
}

// keysAndValues stands apart for the same reason as [gather].
//
//go:noinline
func keysAndValues[K comparable, V any](m map[K]V) ([]K, []V) {
	keys, values := make([]K, 0, len(m)), make([]V, 0, len(m))
	for k, v := range m {
		keys, values = append(keys, k), append(values, v)
	}
	return keys, values
}

// UnknownName writes the key of an unknown member. One that a field has is an error, since the two values could not both be read back.
func UnknownName(e *Encoder, i int, keys *Keys, name string) int {
	e.scratch[0] = format.AppendText(e.format, e.scratch[0][:0], format.StringLead, name)
	if keys.table(e.format).find(e.scratch[0]) != unknownField {
		return e.refuse(i, &noKey, nil, "the unknown member %q has the key of a field; set the field, and delete the entry", name)
	}
	return e.String(i, &noKey, name)
}

// EncodeUnknown adds a map's entries to the open struct.
func EncodeUnknown[K ~string, V any](e *Encoder, i int, keys *Keys, m map[K]V, promised int, slot *arena.Slot, elem Writer[V]) int {
	if promised == 0 {
		return i
	}
	list := arena.Open[entry[K, V]](&e.call.Arena, slot)
	entries := gather(list.Scratch(&e.call.Arena, promised), m)
	for n := range entries {
		i = elem(e, UnknownName(e, i, keys, string(entries[n].key)), &noKey, &entries[n].value)
	}
	list.Discard(promised)
	return CheckCount(e, i, len(entries), promised)
}
