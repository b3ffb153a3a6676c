package arena

import "github.com/kiln/kiln/internal/mem"

// A List builds slices of E whose length is not known in advance.
//
// Elements are decoded in place, at the free end of a block. A slice that
// outgrows that moves to working space, and is copied out at its exact size.
//
// What is generic is compiled again for each of a program's element types, so all else is in the ledger.
type List[E any] struct {
	block   []E
	scratch []E // all zero between uses
	ledger  ledger
}

func (l *List[E]) endCall(a *Arena) {
	if l.ledger.endCall(a); l.block != nil && !a.Share {
		l.block, l.ledger.used = nil, 0
	}
}

// Open starts a slice. It must be ended by Close or Discard, innermost first.
func Open[E any](a *Arena, slot *Slot) *List[E] {
	s := a.enter(slot)
	l, _ := s.levels[s.open].(*List[E])
	if l == nil {
		l = &List[E]{ledger: ledger{stack: s, size: mem.SizeOf[E]()}}
		s.levels[s.open] = l
	}
	s.open++
	return l
}

// Room returns zeroed space for the first elements. It may be empty.
func (l *List[E]) Room(a *Arena) []E {
	if g := &l.ledger; g.used == len(l.block) && g.total < g.lastTotal {
		l.block, g.used = make([]E, g.expected(a)), 0
	}
	return l.block[l.ledger.used:]
}

// Grow returns longer room that starts with the elements of the full one.
func (l *List[E]) Grow(a *Arena, full []E) []E {
	if len(l.scratch) <= len(full) {
		l.Scratch(a, 2*len(full)+1)
	}
	copy(l.scratch, full)
	if !l.ledger.spilled {
		clear(full)
		l.ledger.spilled = true
	}
	return l.scratch
}

// Scratch returns zeroed working space for n elements, to be ended by Discard.
func (l *List[E]) Scratch(a *Arena, n int) []E {
	if n > len(l.scratch) {
		l.scratch = make([]E, l.ledger.nextScratch(a, len(l.scratch), n))
	}
	return l.scratch[:n]
}

// Discard ends the use of the first n elements of working space.
func (l *List[E]) Discard(n int) {
	clear(l.scratch[:n])
	l.ledger.stack.open--
	l.ledger.spilled = false
}

// Close returns the first n elements of the room as a slice with no spare
// capacity. The input left can hold no more than ahead further elements.
func (l *List[E]) Close(a *Arena, n, ahead int) []E {
	g := &l.ledger
	if g.total += n; g.spilled {
		return l.copyOut(a, n, ahead)
	}
	g.stack.open--
	g.used += n
	return l.block[g.used-n : g.used : g.used]
}

func (l *List[E]) copyOut(a *Arena, n, ahead int) []E {
	// The compiler joins the two calls, and then zeroes only what is not copied.
	source := l.scratch[:n]
	s := make([]E, l.ledger.nextBlock(a, n, ahead))
	copy(s, source)
	if len(s) > n {
		l.block, l.ledger.used = s, n
	}
	l.Discard(n)
	return s[:n:n]
}

// shortInput is too little to hold enough slices for a block to pay for its bookkeeping.
const shortInput = 128

// IsShort reports whether Cut would only make each slice by itself.
func (a *Arena) IsShort() bool { return a.Input <= shortInput && !a.Share }

// Cut returns a zeroed slice of a known length above 0, with no spare capacity. ahead is as for Close.
func Cut[E any](a *Arena, slot *Slot, n, ahead int) []E {
	var l *List[E]
	if s := a.stackOf(slot); s != nil && s.open < s.opened {
		l, _ = s.levels[s.open].(*List[E])
	}
	if l == nil {
		if a.IsShort() {
			return make([]E, n)
		}
		l = Open[E](a, slot)
		l.ledger.stack.open--
	}
	g := &l.ledger
	if g.total += n; n > len(l.block)-g.used {
		block := make([]E, g.nextBlock(a, n, ahead))
		if len(block) == n {
			return block
		}
		l.block, g.used = block, 0
	}
	g.used += n
	return l.block[g.used-n : g.used : g.used]
}
