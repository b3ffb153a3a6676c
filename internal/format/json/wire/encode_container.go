package wire

import (
	"slices"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// Ready returns a struct's keys if k may be put, and the struct opened, without
// further ado. It is inlined. If it returns nil, BeginObject must be called.
func (e *Encoder) Ready(i int, k *Key, keys *Keys) []Key {
	if e.cramped(i, k) {
		return nil
	}
	return e.Usual(keys)
}

// Usual is Ready for the elements of an array, each of which must have its Room.
func (e *Encoder) Usual(keys *Keys) []Key {
	if list := keys.written.Load(); list != nil && e.call.Limit > e.call.Floor {
		return *list
	}
	return nil
}

// Open opens a struct for which Ready or Usual has returned keys, and so has found room.
func (e *Encoder) Open(i int) int {
	e.call.Limit--
	mem.Store8(e.call.Buf, i, '{')
	return i + 1
}

// BeginObject opens any struct, and returns its fields' keys. If it returns
// nil the call has failed, and the struct must be left alone.
func (e *Encoder) BeginObject(i int, k *Key, keys *Keys) (next int, fields []Key) {
	if fields = e.Ready(i, k, keys); fields != nil {
		return e.Open(e.Key(i, k)), fields
	}
	i, ok := e.begin(i, k, '{')
	if !ok {
		return i, nil
	}
	return i, keys.list()
}

func (e *Encoder) begin(i int, k *Key, bracket byte) (next int, ok bool) {
	if e.call.Limit <= e.call.Floor {
		return TooDeep(e, i, k), false
	}
	i = e.key(i, k)
	e.call.Limit--
	e.call.Buf[i] = bracket
	return i + 1, true
}

// BeginArray opens an array of some length, or a nil slice. Unless it reports
// true there is nothing more to write: it has no elements, or the call has failed.
func (e *Encoder) BeginArray(i int, k *Key, length int, isNil bool) (next int, open bool) {
	if isNil && !e.options.NilSliceAsEmpty {
		return e.Null(i, k), false
	}
	if e.call.Limit <= e.call.Floor {
		return TooDeep(e, i, k), false
	}
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	b := e.call.Buf
	i = k.text.Put(b, i)
	// The array is written as an empty one. A first element takes the place of its end.
	mem.Store32(b, i, '['|']'<<8|','<<16)
	if length == 0 {
		return i + len("[],"), false
	}
	e.call.Limit--
	return i + 1, true
}

// EndArray closes an array.
func (e *Encoder) EndArray(i int) int {
	e.call.Limit++
	// The bracket replaces the last comma. The byte after it is the one that Limit has kept.
	mem.Store16(e.call.Buf, i-1, ']'|','<<8)
	return i + 1
}

// EndObject closes an object that has a member.
func (e *Encoder) EndObject(i int) int {
	e.call.Limit++
	mem.Store16(e.call.Buf, i-1, '}'|','<<8)
	return i + 1
}

// EndSparseObject closes an object that may have no member.
func (e *Encoder) EndSparseObject(i int) int {
	// Without a member there is no comma to replace. The opening brace is always in the buffer, since MakeRoom keeps the last byte.
	if mem.Load8(e.call.Buf, i-1) != ',' {
		i++
	}
	return e.EndObject(i)
}

// Any writes what an interface holds.
func (e *Encoder) Any(i int, k *Key, v any) int {
	switch v := v.(type) {
	case nil:
		return e.Null(i, k)
	case string:
		return e.String(i, k, v)
	case float64:
		return e.Float64(i, k, v)
	case bool:
		return e.Bool(i, k, v)
	case int:
		return e.Int(i, k, int64(v))
	case int64:
		return e.Int(i, k, v)
	case map[string]any:
		return EncodeStringMap(e, i, k, v, &anyMapSlot, encodeAnyAt)
	case []any:
		return encodeSlice(e, i, k, v, (*Encoder).Any)
	}
	return EncodeDynamic(e, i, k, v)
}

func encodeAnyAt(e *Encoder, i int, k *Key, p *any) int { return e.Any(i, k, *p) }

// EncodeDynamic writes v, which is not nil, without the shortcuts of Any.
func EncodeDynamic(e *Encoder, i int, k *Key, v any) int {
	if e.call.Hop(1) {
		return TooDeep(e, i, k)
	}
	i = e.engine.EncodeDynamic(e, i, k, v)
	e.call.Hop(-1)
	return i
}

// What follows writes arrays of the commonest elements with few checks for room.

// longestNumber is the size of a number and its comma, at most.
const longestNumber = len("-0.0000012345678901234567,")

// fitsShort reports whether an array may be opened, and fits at once with size bytes for each element.
func (e *Encoder) fitsShort(i int, k *Key, length, size int) bool {
	return length < 256 && !e.cramped(i+length*size, k) && e.call.Limit > e.call.Floor
}

// openShort writes an empty array that fitsShort has found room for, and returns the place of a first element.
func (e *Encoder) openShort(i int) int {
	mem.Store32(e.call.Buf, i, '['|']'<<8|','<<16)
	return i + 1
}

func (e *Encoder) closeShort(i, length int) int {
	if length == 0 {
		return i + len("],")
	}
	mem.Store16(e.call.Buf, i-1, ']'|','<<8)
	return i + 1
}

// Float64s writes a slice of float64.
func (e *Encoder) Float64s(i int, k *Key, s []float64) int {
	if s == nil || !e.fitsShort(i, k, len(s), longestNumber) {
		return encodeSlice(e, i, k, s, (*Encoder).Float64)
	}
	end := e.openShort(e.Key(i, k))
	for _, v := range s {
		if !num.IsFinite(v) {
			// Starting again gives the error its path.
			return encodeSlice(e, i, k, s, (*Encoder).Float64)
		}
		end = num.PutFloat64(e.call.Buf, end, v)
		end = comma(e.call.Buf, end)
	}
	return e.closeShort(end, len(s))
}

// Int64s writes a slice of int64.
func (e *Encoder) Int64s(i int, k *Key, s []int64) int { return EncodeIntegers(e, i, k, s) }

// Ints writes a slice of int.
func (e *Encoder) Ints(i int, k *Key, s []int) int { return EncodeIntegers(e, i, k, s) }

// fewIntegers are mostly of like widths, and so are best written with branches.
const fewIntegers = 16

// EncodeIntegers writes a slice of any integers.
func EncodeIntegers[T num.Signed | num.Unsigned](e *Encoder, i int, k *Key, s []T) int {
	// Only of a signed type is the complement of 0 negative.
	if signed := ^T(0) < 0; signed && s != nil && len(s) <= fewIntegers && e.fitsShort(i, k, len(s), longestNumber) {
		i = e.openShort(e.Key(i, k))
		for _, v := range s {
			i = e.PutInt(i, int64(v))
		}
		return e.closeShort(i, len(s))
	}
	i, ok := e.BeginArray(i, k, len(s), s == nil)
	if !ok {
		return i
	}
	for batch := range slices.Chunk(s, call.NumberBatch) {
		i = e.call.MakeRoom(i, len(batch)*longestNumber)
		i = num.PutIntegers(e.call.Buf, i, batch)
	}
	return e.EndArray(i)
}

// Strings writes a slice of strings.
func (e *Encoder) Strings(i int, k *Key, s []string) int {
	if s == nil || !e.fitsShort(i, k, len(s), 0) {
		return encodeSlice(e, i, k, s, (*Encoder).String)
	}
	i = e.openShort(e.Key(i, k))
	for _, v := range s {
		i = e.PutString(e.Room(i), v)
	}
	return e.closeShort(i, len(s))
}

func encodeSlice[T any](e *Encoder, i int, k *Key, s []T, elem func(*Encoder, int, *Key, T) int) int {
	i, ok := e.BeginArray(i, k, len(s), s == nil)
	if !ok {
		return i
	}
	for _, v := range s {
		i = elem(e, i, &noKey, v)
	}
	return e.EndArray(i)
}
