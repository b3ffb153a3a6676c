package wire

import (
	"slices"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// This file writes arrays of the commonest elements with few checks for room.

// longestNumber is the size of a number and its comma, at most.
const longestNumber = len("-0.0000012345678901234567,")

// fitsShort reports whether an array may be opened, and fits at once with size bytes for each element.
func (e *Encoder) fitsShort(i int, k *Key, length, size int) bool {
	return length < 256 && !e.cramped(i+length*size, k) && e.call.Limit > e.call.Floor
}

// openShort writes an empty array, and returns the place of a first element.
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
