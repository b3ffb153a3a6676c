package wire

import (
	"slices"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/num"
)

// This file writes arrays of the commonest elements with one check for room.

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
