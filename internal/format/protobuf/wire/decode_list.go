package wire

import (
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file makes room in lists and maps. Their elements nearly always follow each other, and
// passing over them costs far less than reading them. So they are counted first, and get their room at once.

// A run is the elements that follow each other from some position on, and the end of their input.
type run struct{ count, start, end int }

// runAt counts the value at i, and those with the same tag that follow it in a message that goes on to end.
func (d *Decoder) runAt(i, end int, tag uint32) run {
	r, b := run{start: i, end: end}, d.data[:min(end, d.limit)]
	if TypeOf(tag) == schema.WireStartGroup { // passing over those at each level would take quadratic time
		r.count = 1
		return r
	}
	if tag < 0x80 && TypeOf(tag) == schema.WireBytes {
		for i < len(b) {
			next := i + 1 + int(mem.Load8(b, i))
			if next > i+0x80 || next >= len(b) || mem.Load8(b, next) != byte(tag) {
				break
			}
			r.count, i = r.count+1, next+1
		}
	}
	for {
		r.count++
		i, _ = SkipValue(b, i, uint64(tag), 0)
		following, next := Varint(b, i)
		if following != uint64(tag) {
			r.end = min(i, end)
			return r
		}
		i = next
	}
}

// packedAt counts the packed values at i, which are of a wire type.
func (d *Decoder) packedAt(i int, t schema.WireType) run {
	start, end := d.span(i)
	r := run{start: start, end: end}
	switch {
	case start >= end:
	case t == schema.WireFixed32:
		r.count = (end - start + 3) / 4 // a part of one is counted, so that reading it fails
	case t == schema.WireFixed64:
		r.count = (end - start + 7) / 8
	default:
		r.count = 1
		for _, c := range d.data[start : end-1] {
			r.count += int(^c >> 7)
		}
	}
	return r
}

// capacityFor returns the capacity that a list must grow to for a run, and counts it.
// If that passes MaxMemory it is only one more than the length, and the next primitive fails.
func (d *Decoder) capacityFor(r run, length, size int) int {
	capacity := length + max(r.count, length)
	if !d.call.ChargeEach(capacity, size) {
		d.outOfMemory(r.start)
		return length + 1
	}
	return capacity
}

// Grow makes room in a full list for the element at i, and for those that follow it with the same tag.
func Grow[S ~[]E, E any](d *Decoder, i, end int, tag uint32, list *S, slot *Slot) {
	r := d.runAt(i, end, tag)
	grow(d, r, list, slot)
	d.expected = r.count
}

func grow[S ~[]E, E any](d *Decoder, r run, list *S, slot *Slot) {
	had := *list
	capacity := d.capacityFor(r, len(had), mem.SizeOf[E]())
	d.expected = 0
	if len(had) == 0 {
		*list = cut[E](d, capacity, r.start, r.end, slot)[:0]
		return
	}
	*list = make(S, len(had), capacity)
	copy(*list, had)
}

// OpenPacked makes room for the packed values at i, and returns their bounds. ClosePacked must follow.
func OpenPacked[S ~[]E, E any](d *Decoder, i int, t schema.WireType, list *S, slot *Slot) (start, end int) {
	r := d.packedAt(i, t)
	if r.count > cap(*list)-len(*list) {
		grow(d, r, list, slot)
	}
	return d.boundsOf(r)
}

func (d *Decoder) boundsOf(r run) (start, end int) {
	if r.end > d.limit { // for lack of memory
		return Failed, 0
	}
	return r.start, r.end
}

// ClosePacked ends packed values that have been read up to i.
func (*Decoder) ClosePacked(i, end int) int {
	if i != end {
		return Failed
	}
	return i
}

// PackedVarints reads packed integers as ReadVarint does, or with lowBits as ReadLowBits does.
func PackedVarints[S ~[]E, E Integer](d *Decoder, i int, list *S, slot *Slot, lowBits bool) int {
	i, end := OpenPacked(d, i, schema.WireVarint, list, slot)
	s, b := *list, d.data
	for i < end {
		x, next := uint64(mem.Load8(b, i)), i+1
		if x >= 0x80 {
			x, next = d.longVarint(i)
		}
		if uint64(E(x)) != x && !lowBits {
			return ReadVarint(d, i, new(E)) // which words it
		}
		s, i = append(s, E(x)), next
	}
	*list = s
	return d.ClosePacked(i, end)
}

// PackedFloats reads packed floats.
func PackedFloats[S ~[]E, E Float](d *Decoder, i int, list *S, slot *Slot) int {
	size, t := mem.SizeOf[E](), schema.WireFixed64
	if size == 4 {
		t = schema.WireFixed32
	}
	i, end := OpenPacked(d, i, t, list, slot)
	s, b := *list, d.data
	for ; i <= end-size; i += size {
		s = append(s, loadFloat[E](b, i, size))
	}
	*list = s
	return d.ClosePacked(i, end)
}

// Grow is the function [Grow], for a list of type t whose elements s supplies.
func (s *Supply) Grow(d *Decoder, i, end int, tag uint32, t *mem.Type, list mem.Ptr) {
	r := d.runAt(i, end, tag)
	s.grow(d, r, t, list)
	d.expected = r.count
}

// OpenPacked is likewise the function [OpenPacked].
func (s *Supply) OpenPacked(d *Decoder, i int, wire schema.WireType, t *mem.Type, list mem.Ptr) (start, end int) {
	r := d.packedAt(i, wire)
	if r.count > list.Cap()-list.Len() {
		s.grow(d, r, t, list)
	}
	return d.boundsOf(r)
}

func (s *Supply) grow(d *Decoder, r run, t *mem.Type, list mem.Ptr) {
	length := list.Len()
	capacity := d.capacityFor(r, length, t.ElemSize)
	d.expected = 0
	if length > 0 {
		had := t.New()
		t.Cut(had, list, 0, length)
		t.Make(list, capacity)
		t.Copy(list, 0, had, 0, length)
	} else if own := s.take(d, capacity, r.start, r.end); own != nil {
		t.Cut(list, own.block, own.used-capacity, own.used)
	} else {
		t.Make(list, capacity)
	}
	list.SetLen(length)
}

// NewMapSize returns the size for a new map whose first entry is at i, and counts the map itself.
func (d *Decoder) NewMapSize(i, end int, tag uint32, entrySize int) int {
	// Entries may repeat a key, so the room is counted as well as each of them, and a long run gets only so much of it.
	const mostAtOnce = 256
	size := min(d.runAt(i, end, tag).count, mostAtOnce)
	if !d.call.ChargeMap(i, entrySize, true) || !d.Allow(i, size*call.EntryCost(size, entrySize)) {
		d.limit = 0
		return 0
	}
	return size
}

// MakeMap gives a nil map room for the entry at i, and for those that follow it.
func MakeMap[M ~map[K]V, K comparable, V any](d *Decoder, i, end int, tag uint32, m *M) {
	*m = make(M, d.NewMapSize(i, end, tag, mem.SizeOf[K]()+mem.SizeOf[V]()))
}

// AllowEntry counts the entry at i of a map that has some others.
func (d *Decoder) AllowEntry(i, others, entrySize int) bool {
	return d.Allow(i, call.EntryCost(others+1, entrySize))
}

// Store adds the entry at i to a map. Like [call.Store], it is never inlined.
//
//go:noinline
func Store[M ~map[K]V, K comparable, V any](d *Decoder, i int, m M, key *K, value *V) {
	if d.AllowEntry(i, len(m), mem.SizeOf[K]()+mem.SizeOf[V]()) {
		m[*key] = *value
	}
}
