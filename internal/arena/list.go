package arena

import "github.com/kiln/kiln/internal/mem"

// A List builds slices of E whose length is not known in advance.
//
// Elements are decoded in place, at the free end of a block. A slice that
// outgrows that moves to working space, and is copied out at its exact size.
type List[E any] struct {
	block []E
	used  int // elements of block that are cut off
	total int // elements cut during this call
	// lastTotal and lastInput are the total and the input's length of the last call that used the list.
	lastTotal, lastInput int
	scratch              []E // all zero between uses
	spilled              bool

	store *listStore[E]
}

// A listStore has a list for each level of a recursive type, which opens one while another is open.
type listStore[E any] struct {
	levels []*List[E]
	open   int // levels that are open now
	opened int // levels that this call has opened
}

func (s *listStore[E]) EndCall(a *Arena) {
	for _, l := range s.levels[:s.opened] {
		l.lastTotal, l.lastInput, l.total = l.total, a.Input, 0
		if l.block != nil && !a.Share {
			l.block, l.used = nil, 0
		}
	}
	s.opened = 0
}

// Open starts a slice. It must be ended by Close or Discard, innermost first.
func Open[E any](a *Arena, slot *Slot) *List[E] {
	s, _ := a.Find(slot).(*listStore[E])
	if s == nil {
		s = new(listStore[E])
		a.Install(slot, s)
	}
	if s.open == s.opened {
		s.openLevel(a, slot)
	}
	s.open++
	return s.levels[s.open-1]
}

func (s *listStore[E]) openLevel(a *Arena, slot *Slot) {
	if s.opened == 0 {
		a.Touch(slot)
	}
	if s.opened++; s.opened > len(s.levels) {
		s.levels = append(s.levels, &List[E]{store: s})
		a.Keep(listOverhead)
	}
}

const listOverhead = 96

// Room returns zeroed space for the first elements. It may be empty.
func (l *List[E]) Room(a *Arena) []E {
	if l.used == len(l.block) && l.total < l.lastTotal {
		l.block, l.used = make([]E, l.expected(a)), 0
	}
	return l.block[l.used:]
}

// expected guesses how many more elements this call needs, up to a block of
// them. Messages of one type are mostly alike, so it goes by the last call,
// scaled down if this input is shorter.
func (l *List[E]) expected(a *Arena) int {
	if a.Share {
		return perBlock[E]()
	}
	total := int64(l.lastTotal)
	if a.Input < l.lastInput {
		total = total * int64(a.Input) / int64(l.lastInput)
	}
	return max(0, min(int(total)-l.total, perBlock[E]()))
}

// perBlock leaves a word free, which the allocator adds to large blocks that hold pointers.
func perBlock[E any]() int { return (BlockSize - 8) / max(mem.SizeOf[E](), 1) }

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
	l.store.open--
	l.spilled = false
}

// Close returns the first n elements of the room as a slice with no spare
// capacity. The input left can hold no more than ahead further elements.
func (l *List[E]) Close(a *Arena, n, ahead int) []E {
	l.total += n
	if l.spilled {
		return l.copyOut(a, n, ahead)
	}
	l.store.open--
	start := l.used
	l.used += n
	return l.block[start:l.used:l.used]
}

func (l *List[E]) copyOut(a *Arena, n, ahead int) []E {
	size := l.nextBlock(a, n, ahead)
	var s []E
	if size == n {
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

// nextBlock returns the size of the block for a slice of n elements, which have been added to total.
func (l *List[E]) nextBlock(a *Arena, n, ahead int) int {
	switch {
	case 2*n > perBlock[E]():
		return n
	case a.Share:
		return perBlock[E]()
	case l.total > l.lastTotal:
		// With nothing to go by, the first slice is exact and blocks grow with their use.
		return min(perBlock[E](), n+min(l.total-n, ahead))
	}
	return min(perBlock[E](), n+min(l.expected(a), ahead))
}

// shortInput is too little to hold enough slices for a block to pay for its bookkeeping.
const shortInput = 128

// Cut returns a zeroed slice of a known length above 0, with no spare capacity. ahead is as for Close.
func Cut[E any](a *Arena, slot *Slot, n, ahead int) []E {
	if a.Input <= shortInput && !a.Share {
		return make([]E, n)
	}
	var l *List[E]
	if s, _ := a.Find(slot).(*listStore[E]); s != nil && s.open < s.opened {
		l = s.levels[s.open]
	} else {
		l = Open[E](a, slot)
		l.store.open--
	}
	if l.total += n; n > len(l.block)-l.used {
		size := l.nextBlock(a, n, ahead)
		if size == n {
			return make([]E, n)
		}
		l.block, l.used = make([]E, size), 0
	}
	l.used += n
	return l.block[l.used-n : l.used : l.used]
}
