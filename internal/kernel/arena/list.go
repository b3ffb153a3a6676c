package arena

import "github.com/kiln/kiln/internal/kernel/mem"

// A List builds slices of E whose length is not known in advance.
//
// Elements are decoded in place, at the free end of a block. A slice that
// outgrows that moves to working space, and is copied out at its exact size.
//
// What is generic is compiled again for each of a program's element types, so all else is in the ledger.
type List[E any] struct {
	block   []E
	scratch []E   // all zero between uses
	chunks  [][]E // the start of a slice that has outgrown what an arena keeps
	chunked int   // elements in those
	ledger  ledger
}

func (l *List[E]) endCall(a *Arena) {
	l.ledger.endCall(a)
	if l.block != nil && !a.Share {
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
	g := &l.ledger
	if g.epoch != a.Epoch() {
		l.block = nil
		g.retire(a)
	}
	return l.block[g.used:]
}

// Resume is Room for a slice whose first elements have been read elsewhere, since some epoch. They stand in its result.
func (l *List[E]) Resume(a *Arena, first []E, since Epoch) []E {
	room := l.Room(a)
	if len(room) < len(first) {
		l.Scratch(a, 2*len(first))
		room, l.ledger.spilled = l.scratch, true
	}
	if since != a.Epoch() {
		l.ledger.epoch = since // so that Close keeps the slice out of every block
	}
	copy(room, first)
	return room
}

// Grow returns room in place of the full one, and how many elements stand in it. The others are in Chunks.
func (l *List[E]) Grow(a *Arena, full []E) (room []E, used int) {
	g := &l.ledger
	if g.spilled {
		if length := a.nextChunk(len(full), l.chunked+len(full), g.size); length > 0 {
			l.chunks = append(l.chunks, full)
			l.chunked += len(full)
			l.scratch = make([]E, length)
			return l.scratch, 0
		}
	}
	if len(l.scratch) <= len(full) {
		l.Scratch(a, 2*len(full)+1)
	}
	copy(l.scratch, full)
	if !g.spilled {
		clear(full) // the free end of the block must stay zero
		g.spilled = true
	}
	return l.scratch, len(full)
}

// Chunks returns the elements that come before those in the room.
func (l *List[E]) Chunks() [][]E { return l.chunks }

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
	if l.chunks != nil {
		l.chunks, l.chunked = nil, 0
	}
}

// Close returns the chunks and the first n elements of the room as a slice with no
// spare capacity. ahead bytes of input are left.
func (l *List[E]) Close(a *Arena, n, ahead int) []E {
	g := &l.ledger
	if g.epoch != a.Epoch() || l.chunks != nil {
		return l.closeApart(n)
	}
	g.total += n
	if g.spilled {
		return l.copyOut(a, n, ahead)
	}
	g.stack.open--
	g.used += n
	return l.block[g.used-n : g.used : g.used]
}

// closeApart is Close for a slice that must share no block.
func (l *List[E]) closeApart(n int) []E {
	g := &l.ledger
	g.total += l.chunked + n
	last := l.scratch
	if !g.spilled {
		last = l.block[g.used:]
	}
	s := make([]E, l.chunked+n)
	rest := s
	for _, chunk := range l.chunks {
		rest = rest[copy(rest, chunk):]
	}
	clear(last[:copy(rest, last)]) // working space and the free end of the block must stay zero
	l.Discard(0)
	return s
}

// copyOut is Close for a slice in working space. It starts a new block with it.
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

// firstSingles is how many of a call's slices Cut makes without a block. Most messages have no more.
const firstSingles = 4

// TakeSingle reports whether the next slice of a known length is to be made by itself.
func (a *Arena) TakeSingle() bool {
	a.singles--
	return a.singles >= 0
}

// Cut returns a zeroed slice of a known length above 0, with no spare capacity. ahead is as for Close.
// If the epoch ends while it is being filled, [Detach] must follow.
func Cut[E any](a *Arena, slot *Slot, n, ahead int) []E {
	var l *List[E]
	if s := a.stackOf(slot); s != nil && s.open < s.opened {
		l, _ = s.levels[s.open].(*List[E])
	}
	if l == nil {
		if a.TakeSingle() {
			return make([]E, n)
		}
		l = Open[E](a, slot)
		l.ledger.stack.open-- // only its block is wanted
	}
	g := &l.ledger
	if g.epoch != a.Epoch() {
		l.block = nil
		g.retire(a)
	}
	g.total += n
	if n > len(l.block)-g.used {
		block := make([]E, g.nextBlock(a, n, ahead))
		if len(block) == n {
			return block
		}
		l.block, g.used = block, 0
	}
	g.used += n
	return l.block[g.used-n : g.used : g.used]
}
