package arena

import "github.com/kiln/kiln/internal/mem"

// A List builds slices of E whose length is not known in advance.
//
// Elements are decoded in place, at the free end of a block. A slice that
// outgrows that moves to working space, and is copied out at its exact size.
type List[E any] struct {
	block   []E
	used    int // elements of block that are cut off
	total   int // elements cut during this call
	scratch []E // all zero between uses
	spilled bool

	// A recursive type opens a list while another of its type is open.
	store *listStore[E]
	inner *List[E]
}

type listStore[E any] struct {
	outermost List[E]
	next      *List[E] // the one that Open returns
	touched   bool
}

func (s *listStore[E]) EndCall() {
	s.touched = false
	for l := &s.outermost; l != nil; l = l.inner {
		l.block, l.used, l.total = nil, 0, 0
	}
}

// Open starts a slice. It must be ended by Close or Discard, innermost first.
func Open[E any](a *Arena, slot *Slot) *List[E] {
	s, _ := a.Find(slot).(*listStore[E])
	if s == nil {
		s = new(listStore[E])
		s.outermost.store, s.next = s, &s.outermost
		a.Install(slot, s)
	}
	if !s.touched {
		s.touched = true
		a.Touch(s)
	}
	l := s.next
	if l.inner == nil {
		l.inner = &List[E]{store: s}
		a.Keep(listOverhead)
	}
	s.next = l.inner
	return l
}

const listOverhead = 96

// Room returns zeroed space for the first elements. It may be empty.
func (l *List[E]) Room() []E { return l.block[l.used:] }

// Grow returns longer room that starts with the elements of the full one.
func (l *List[E]) Grow(a *Arena, full []E) []E {
	if len(l.scratch) <= len(full) {
		l.Scratch(a, 2*len(full)+1)
	}
	copy(l.scratch, full)
	if !l.spilled {
		clear(full)
		l.spilled = true
	}
	return l.scratch
}

// Scratch returns zeroed working space for n elements, to be ended by Discard.
func (l *List[E]) Scratch(a *Arena, n int) []E {
	if n > len(l.scratch) {
		size := max(n, 2*len(l.scratch), 256/max(mem.SizeOf[E](), 1))
		a.Keep((size - len(l.scratch)) * mem.SizeOf[E]())
		l.scratch = make([]E, size)
	}
	return l.scratch[:n]
}

// Discard ends the use of the first n elements of working space.
func (l *List[E]) Discard(n int) {
	clear(l.scratch[:n])
	l.store.next, l.spilled = l, false
}

// Close returns the first n elements of the room as a slice with no spare
// capacity. The input left can hold no more than ahead further elements.
func (l *List[E]) Close(n, ahead int) []E {
	l.total += n
	if l.spilled {
		return l.copyOut(n, ahead)
	}
	l.store.next = l
	start := l.used
	l.used += n
	return l.block[start:l.used:l.used]
}

func (l *List[E]) copyOut(n, ahead int) []E {
	// The allocator adds a word to large blocks that hold pointers.
	perBlock := (BlockSize - 8) / max(mem.SizeOf[E](), 1)
	// A type's first slice is exact, and its blocks grow with its use, so that small inputs waste little.
	size := min(perBlock, n+3*(l.total-n), n+ahead)
	var s []E
	if size <= n || 2*n > perBlock {
		source := l.scratch[:n]
		s = make([]E, len(source))
		copy(s, source)
	} else {
		l.block, l.used = make([]E, size), n
		s = l.block[:n:n]
		copy(s, l.scratch)
	}
	l.Discard(n)
	return s
}
