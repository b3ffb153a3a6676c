package arena

import (
	"reflect"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// A ValueSlot is a [Slot] for a type that is known only at run time.
type ValueSlot struct {
	slot Slot
	// slice is the type of the slices that are built.
	slice *mem.Type
}

// NewValueSlot returns the slot for a slice type. It serves for working space of its elements too.
func NewValueSlot(slice reflect.Type) *ValueSlot { return &ValueSlot{slice: mem.TypeOf(slice)} }

// Values is a [List] for a ValueSlot. It keeps the same ledger, so the engine's slices come from blocks like generated code's.
type Values struct {
	slice *mem.Type
	// block, scratch and chunks are variables of that type, and are used as in a List.
	block, scratch mem.Ptr
	chunks         []mem.Ptr
	chunked        int
	// added elements of the open slice stand in the block or in scratch, which has room for that many.
	added, room int
	ledger      ledger
}

func (v *Values) endCall(a *Arena) {
	v.ledger.endCall(a)
	if v.block.Len() > 0 && !a.Share {
		v.dropBlock()
	}
}

func (v *Values) dropBlock() {
	v.slice.SetEmpty(v.block)
	v.ledger.used = 0
}

// Open returns working space, which must be ended by Discard, innermost first.
func (s *ValueSlot) Open(a *Arena) *Values {
	stack := a.enter(&s.slot)
	v, _ := stack.levels[stack.open].(*Values)
	if v == nil {
		v = &Values{slice: s.slice, block: s.slice.New(), scratch: s.slice.New(), ledger: ledger{stack: stack, size: s.slice.ElemSize}}
		stack.levels[stack.open] = v
	}
	stack.open++
	return v
}

// Scratch returns an array of n zeroed elements. It may forget those that it returned before.
func (v *Values) Scratch(a *Arena, n int) mem.Ptr {
	if had := v.scratch.Len(); n > had {
		v.slice.Make(v.scratch, v.ledger.nextScratch(a, had, n))
	}
	return v.scratch.Elements()
}

// Discard ends the use of the first n elements of working space.
func (v *Values) Discard(n int) {
	v.slice.Clear(v.scratch, 0, n)
	v.ledger.stack.open--
	v.ledger.spilled = false
	if v.chunks != nil {
		v.chunks, v.chunked = nil, 0
	}
}

// checkEpoch gives up a block whose epoch has ended.
func (v *Values) checkEpoch(a *Arena) {
	if v.ledger.epoch != a.Epoch() {
		v.dropBlock()
		v.ledger.retire(a)
	}
}

// Begin starts a slice of unknown length. It must be ended by Close or Abandon, innermost first.
func (s *ValueSlot) Begin(a *Arena) *Values {
	v := s.Open(a)
	v.checkEpoch(a)
	g := &v.ledger
	v.added, v.room = 0, v.block.Len()-g.used
	return v
}

// Add returns the next element of the slice, which is zero. It may move the others.
func (v *Values) Add(a *Arena) mem.Ptr {
	if v.added == v.room {
		v.grow(a)
	}
	g, n := &v.ledger, v.added
	v.added++
	if g.spilled {
		return v.scratch.Elements().Index(n, g.size)
	}
	return v.block.Elements().Index(g.used+n, g.size)
}

// grow moves a slice that has filled its room to working space, or to more of that.
func (v *Values) grow(a *Arena) {
	g, full := &v.ledger, v.added
	if !g.spilled {
		v.Scratch(a, full+1)
		v.slice.Copy(v.scratch, 0, v.block, g.used, g.used+full)
		v.slice.Clear(v.block, g.used, g.used+full)
		g.spilled = true
	} else if length := a.nextChunk(full, v.chunked+full, g.size); length > 0 {
		v.chunks, v.chunked = append(v.chunks, v.scratch), v.chunked+full
		v.scratch, v.added = v.slice.New(), 0
		v.slice.Make(v.scratch, length)
	} else {
		outgrown := v.scratch
		v.scratch = v.slice.New()
		v.slice.Make(v.scratch, g.nextScratch(a, full, 2*full+1))
		v.slice.Copy(v.scratch, 0, outgrown, 0, full)
	}
	v.room = v.scratch.Len()
}

// Abandon ends a slice without a result.
func (v *Values) Abandon() {
	if g := &v.ledger; !g.spilled {
		v.slice.Clear(v.block, g.used, g.used+v.added)
		v.added = 0
	}
	v.Discard(v.added)
}

// Close sets dst to the elements that were added, of which there is at least one. ahead is as for [List.Close].
func (v *Values) Close(a *Arena, dst mem.Ptr, ahead int) {
	g, n := &v.ledger, v.added
	g.total += v.chunked + n
	switch {
	case g.epoch != a.Epoch() || v.chunks != nil:
		v.copyTo(dst, v.chunked+n)
	case !g.spilled:
		v.slice.Cut(dst, v.block, g.used, g.used+n)
		g.used += n
		g.stack.open--
	default:
		length := g.nextBlock(a, n, ahead)
		if length == n {
			v.copyTo(dst, n)
			return
		}
		v.copyTo(v.block, length)
		v.slice.Cut(dst, v.block, 0, n)
		g.used = n
	}
}

// copyTo makes dst a new slice of some length that starts with the open one, and ends that.
func (v *Values) copyTo(dst mem.Ptr, length int) {
	v.slice.Make(dst, length)
	copied := 0
	for _, chunk := range v.chunks {
		v.slice.Copy(dst, copied, chunk, 0, chunk.Len())
		copied += chunk.Len()
	}
	if g := &v.ledger; g.spilled {
		v.slice.Copy(dst, copied, v.scratch, 0, v.added)
	} else {
		v.slice.Copy(dst, copied, v.block, g.used, g.used+v.added)
	}
	v.Abandon()
}

// Cut is the function [Cut], and sets dst to its result.
func (s *ValueSlot) Cut(a *Arena, dst mem.Ptr, n, ahead int) {
	if a.TakeSingle() {
		s.slice.Make(dst, n)
		return
	}
	v := s.Open(a)
	g := &v.ledger
	g.stack.open--
	v.checkEpoch(a)
	g.total += n
	if n > v.block.Len()-g.used {
		length := g.nextBlock(a, n, ahead)
		if length == n {
			s.slice.Make(dst, n)
			return
		}
		s.slice.Make(v.block, length)
		g.used = 0
	}
	s.slice.Cut(dst, v.block, g.used, g.used+n)
	g.used += n
}

// Detach is the function [Detach], in place.
func (s *ValueSlot) Detach(slice mem.Ptr) {
	n := slice.Len()
	if n == 0 || n*s.slice.ElemSize > BlockSize {
		return
	}
	shared := s.slice.New()
	s.slice.Cut(shared, slice, 0, n)
	s.slice.Make(slice, n)
	s.slice.Copy(slice, 0, shared, 0, n)
	s.slice.Clear(shared, 0, n)
}
