package wire

// This file writes arrays of the commonest elements with one check for room.

// fitsShort reports whether an array may be opened, and fits at once with size bytes for each element.
func (e *Encoder) fitsShort(i int, k *Key, length, size int) bool {
	return length < 256 && !e.cramped(i+length*size, k) && e.call.Limit > e.call.Floor
}

// Float64s writes a slice of float64.
func (e *Encoder) Float64s(i int, k *Key, s []float64) int {
	if s == nil || !e.fitsShort(i, k, len(s), 9) {
		return encodeSlice(e, i, k, s, (*Encoder).Float64)
	}
	b, lead, hasShort := e.call.Buf, e.tables.Float64, e.tables.HasShortFloats
	end := putShort(b, k.text.Put(b, i), e.tables.Arrays[uint8(len(s))])
	for _, v := range s {
		if hasShort && hasShortForm(v) {
			return encodeSlice(e, i, k, s, (*Encoder).Float64)
		}
		end = putFloat64(b, end, lead, v)
	}
	return end
}

// Int64s writes a slice of int64.
func (e *Encoder) Int64s(i int, k *Key, s []int64) int {
	if s == nil || !e.fitsShort(i, k, len(s), 9) {
		return encodeSlice(e, i, k, s, (*Encoder).Int)
	}
	if i = putShort(e.call.Buf, e.Key(i, k), e.tables.Arrays[uint8(len(s))]); len(s) == 0 {
		return i
	}
	return putInts(e, i, s)
}

// Ints writes a slice of int.
func (e *Encoder) Ints(i int, k *Key, s []int) int {
	if s == nil || !e.fitsShort(i, k, len(s), 9) {
		return encodeSlice(e, i, k, s, func(e *Encoder, i int, k *Key, v int) int { return e.Int(i, k, int64(v)) })
	}
	return putInts(e, putShort(e.call.Buf, e.Key(i, k), e.tables.Arrays[uint8(len(s))]), s)
}

func putInts[T int | int64](e *Encoder, i int, s []T) int {
	for _, v := range s {
		i = e.PutInt(i, int64(v))
	}
	return i
}

// Strings writes a slice of strings.
func (e *Encoder) Strings(i int, k *Key, s []string) int {
	if s == nil || !e.fitsShort(i, k, len(s), 0) {
		return encodeSlice(e, i, k, s, (*Encoder).String)
	}
	i = putShort(e.call.Buf, e.Key(i, k), e.tables.Arrays[uint8(len(s))])
	for _, v := range s {
		i = e.PutString(e.Room(i), v)
	}
	return i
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
