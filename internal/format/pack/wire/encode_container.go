package wire

import (
	"math"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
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
	if _, isAlias := keys.Aliases[name]; isAlias || keys.table(e.format).find(e.scratch[0]) != unknownField {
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

// A gap is a part of the buffer that is written last: a variant's
// discriminator, or the head of a container whose length is not known yet.
type gap struct {
	start, end int
	isHead     bool
	class      format.Class
}

// outputWithoutGaps returns what has been written up to i, as the start of a well-formed value.
func (e *Encoder) outputWithoutGaps(i int) []byte {
	output := e.call.Output(i)
	if len(e.gaps) == 0 {
		return output
	}
	var closed []byte
	from, shift := 0, len(output)-i
	for _, g := range e.gaps {
		if g.end > i { // left open by a method that has failed
			break
		}
		closed, from = append(closed, output[from:shift+g.start]...), shift+g.end
		if g.isHead {
			// A count that is never reached keeps the container open for Locate.
			closed = e.format.AppendHead(closed, g.class, math.MaxInt32)
		}
	}
	return append(closed, output[from:]...)
}

// What follows writes arrays of the commonest elements with one check for room.

// numberSize is the most that a number takes.
const numberSize = 9

// fitsShort reports whether an array may be opened, and fits at once with size bytes for each element.
func (e *Encoder) fitsShort(i int, k *Key, length, size int) bool {
	return length < 256 && !e.cramped(i+length*size, k) && e.call.Limit > e.call.Floor
}

// Float64s writes a slice of float64.
func (e *Encoder) Float64s(i int, k *Key, s []float64) int {
	if s == nil || !e.fitsShort(i, k, len(s), numberSize) {
		return encodeNumbers(e, i, k, s, (*Encoder).putFloats)
	}
	b, lead := e.call.Buf, e.tables.Float64
	if k.text.Size() != 0 { // as it is not for the rows of a table
		i = k.text.Put(b, i)
	}
	i = putShort(b, i, e.tables.Arrays[uint8(len(s))])
	for n, v := range s {
		if e.isShortFloat(v) {
			return e.putFloats(i, s[n:])
		}
		i = putFloat64(b, i, lead, v)
	}
	return i
}

func (e *Encoder) putFloats(i int, s []float64) int {
	b, lead, hasShort := e.call.Buf, e.tables.Float64, e.tables.HasShortFloats
	for _, v := range s {
		if hasShort && hasShortForm(v) {
			i = len(e.format.AppendFloat64(b[:i], v))
		} else {
			i = putFloat64(b, i, lead, v)
		}
	}
	return i
}

// Float32s writes a slice of float32.
func (e *Encoder) Float32s(i int, k *Key, s []float32) int {
	return encodeNumbers(e, i, k, s, func(e *Encoder, i int, s []float32) int {
		b, lead, hasShort := e.call.Buf, e.tables.Float32, e.tables.HasShortFloats
		for _, v := range s {
			if hasShort && mayBeConstant(v) {
				i = len(e.format.AppendFloat32(b[:i], v))
			} else {
				i = putFloat32(b, i, lead, v)
			}
		}
		return i
	})
}

// Int64s writes a slice of int64.
func (e *Encoder) Int64s(i int, k *Key, s []int64) int { return EncodeIntegers(e, i, k, s) }

// Ints writes a slice of int.
func (e *Encoder) Ints(i int, k *Key, s []int) int { return EncodeIntegers(e, i, k, s) }

// EncodeIntegers writes a slice of any integers.
func EncodeIntegers[T num.Signed | num.Unsigned](e *Encoder, i int, k *Key, s []T) int {
	if s == nil || !e.fitsShort(i, k, len(s), numberSize) {
		return encodeNumbers(e, i, k, s, putIntegers)
	}
	return putIntegers(e, putShort(e.call.Buf, e.Key(i, k), e.tables.Arrays[uint8(len(s))]), s)
}

func putIntegers[T num.Signed | num.Unsigned](e *Encoder, i int, s []T) int {
	for _, v := range s {
		// Only of a signed type is the complement of 0 negative.
		switch signed := ^T(0) < 0; {
		case !signed:
			i = e.PutUint(i, uint64(v))
		case uint64(v) < 256:
			i = putShort(e.call.Buf, i, e.tables.Smalls[uint8(v)])
		default:
			i = e.PutInt(i, int64(v))
		}
	}
	return i
}

// encodeNumbers writes any slice of numbers, in batches for which it makes room.
func encodeNumbers[T any](e *Encoder, i int, k *Key, s []T, put func(*Encoder, int, []T) int) int {
	i, ok := e.BeginArray(i, k, len(s), s == nil)
	if !ok {
		return i
	}
	for batch := range slices.Chunk(s, call.NumberBatch) {
		i = put(e, e.call.MakeRoom(i, len(batch)*numberSize), batch)
	}
	return e.End(i)
}

func encodeSlice[T any](e *Encoder, i int, k *Key, s []T, elem func(*Encoder, int, *Key, T) int) int {
	i, ok := e.BeginArray(i, k, len(s), s == nil)
	if !ok {
		return i
	}
	for _, v := range s {
		i = elem(e, i, &noKey, v)
	}
	return e.End(i)
}
