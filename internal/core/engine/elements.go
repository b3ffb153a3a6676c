package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file writes and reads slices and arrays.

// ElementsEncoder writes a slice or an array as an array of the format.
func (c *Compiler[E, K, D]) ElementsEncoder(n *schema.Node, elem *Encoder[E, K]) Encoder[E, K] {
	begin, end, noKey := c.BeginArray, c.EndArray, new(K)
	size, isSlice, arrayLength := TypeOf(n).ElemSize, n.Kind == reflect.Slice, n.Len
	encoder := Writer(func(e *E, i int, k *K, p mem.Ptr) int {
		length, isNil := arrayLength, false
		if isSlice {
			p, length, isNil = p.Elements(), p.Len(), p.IsNilSlice()
		}
		i, open := begin(e, i, k, length, isNil)
		if !open {
			return i
		}
		for index := range length {
			i = elem.Write(e, i, noKey, p.Index(index, size))
		}
		return end(e, i)
	})
	if isSlice {
		encoder.Op = Slice
	}
	return encoder
}

// Elements reads the elements of an array that a family has opened into a slice.
// The family chooses the way, by what its framing tells of the length. Each way counts against
// MaxMemory as generated code does, and takes the count that [Reading.Element] expects.
type Elements[D any] struct {
	*mem.Type
	Elem *Decoder[D]

	next func(d *D, i, n, count int) (int, bool)
	// slot is nil where elements must not move once they are read: see [schema.Node.HoldsUnmarshaler].
	slot *arena.ValueSlot
}

// Elements compiles a slice of type t whose elements have a node.
func (c *Compiler[E, K, D]) Elements(t reflect.Type, elem *schema.Node) *Elements[D] {
	s := &Elements[D]{Type: mem.TypeOf(t), Elem: c.DecoderOf(elem), next: c.Element}
	if !elem.HoldsUnmarshaler() {
		s.slot = arena.NewValueSlot(t)
	}
	return s
}

// Batches reports whether a slice may take its memory from a block that others share.
func (s *Elements[D]) Batches(slice mem.Ptr) bool { return s.slot != nil && slice.Cap() == 0 }

// Gather reads an unknown number of elements, but at least one, into a slice that Batches takes.
func (s *Elements[D]) Gather(d *D, state *call.Decoding, i, count int, slice mem.Ptr) int {
	a := &state.Arena
	list, n := s.slot.Begin(a), 0
	for more := true; more; i, more = s.next(d, i, n, count) {
		if !state.ChargeGathered(n, s.ElemSize) {
			i = state.OutOfMemory(i)
			break
		}
		i = s.Elem.Read(d, i, list.Add(a))
		n++
	}
	if n == 0 || state.Abandons(n, s.ElemSize) {
		list.Abandon()
		return i
	}
	list.Close(a, slice, max(a.Input-i, 0))
	return i
}

// Append reads an unknown number of elements into the room that a slice has, and then into more.
// The first kept of them are read over what stands there, even beyond the slice's length.
func (s *Elements[D]) Append(d *D, state *call.Decoding, i, count int, slice mem.Ptr, kept int) int {
	slice.SetLen(0)
	used := slice.Cap()
	for n := 0; ; n++ {
		var found bool
		i, found = s.next(d, i, n, count)
		if !found {
			return i
		}
		if !state.ChargeAppended(n, s.ElemSize) {
			return state.OutOfMemory(i)
		}
		element := Extend(s.Type, slice)
		if kept <= n && n < used {
			s.Clear(slice, n, n+1)
		}
		i = s.Elem.Read(d, i, element)
	}
}

// Extend is [call.Extend] for a slice of type t, and returns the new element.
func Extend(t *mem.Type, slice mem.Ptr) mem.Ptr {
	n := slice.Len()
	if n == slice.Cap() {
		t.Grow(slice, call.Growth(n))
	}
	slice.SetLen(n + 1)
	return slice.Elements().Index(n, t.ElemSize)
}

// Fill reads count elements, whose memory the family has counted, into a slice. kept is as for Append.
func (s *Elements[D]) Fill(d *D, state *call.Decoding, i, count int, slice mem.Ptr, kept int) int {
	a := &state.Arena
	epoch, isCut := a.Epoch(), count > 0 && s.Batches(slice)
	if isCut {
		s.slot.Cut(a, slice, count, a.Input-i)
	} else {
		used := min(slice.Cap(), count)
		slice.SetLen(used)
		s.Clear(slice, kept, used)
		if count > used {
			s.Grow(slice, count-used)
			slice.SetLen(count)
		}
	}
	elements := slice.Elements()
	for n := 0; n < count && !state.Stopped; n++ {
		i = s.Elem.Read(d, i, elements.Index(n, s.ElemSize))
	}
	if isCut && a.Epoch() != epoch {
		s.slot.Detach(slice)
	}
	i, _ = s.next(d, i, count, count) // which leaves the array
	return i
}

// An Array reads the elements of an array that a family has opened into a Go array.
type Array[D any] struct {
	Len  int
	Elem *mem.Type

	whole   *mem.Type
	decoder *Decoder[D]
	next    func(d *D, i, n, count int) (int, bool)
}

// Array compiles a node of that kind.
func (c *Compiler[E, K, D]) Array(n *schema.Node) *Array[D] {
	return &Array[D]{n.Len, TypeOf(n.Elem), TypeOf(n), c.DecoderOf(n.Elem), c.Element}
}

// Read returns how many elements the input has. The first kept of them are read over
// what stands there, and surplus passes over one for which the Go array has no room.
func (a *Array[D]) Read(d *D, i, count int, array mem.Ptr, kept int, surplus func(d *D, i int) int) (end, n int) {
	if _, zero := mem.LookAt(a.whole.Pointer(array), a.whole.Size); zero { // looking costs less than zeroing
		kept = a.Len
	}
	for ; ; n++ {
		var found bool
		i, found = a.next(d, i, n, count)
		switch {
		case !found:
			return i, n
		case n >= a.Len:
			i = surplus(d, i)
		default:
			element := array.Index(n, a.Elem.Size)
			if n >= kept {
				a.Elem.Zero(element)
			}
			i = a.decoder.Read(d, i, element)
		}
	}
}

// ClearFrom zeroes the elements from the nth on.
func (a *Array[D]) ClearFrom(array mem.Ptr, n int) {
	for ; n < a.Len; n++ {
		a.Elem.Zero(array.Index(n, a.Elem.Size))
	}
}
