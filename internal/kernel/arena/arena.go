// Package arena batches the allocations of one call. Strings and small slices
// are cut from blocks that the call's result keeps and, unless Share is set, no other call does;
// working space is kept from call to call.
package arena

import (
	"sync/atomic"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// BlockSize is the size of the largest block.
const BlockSize = 4096

// maxKept bounds the working space, in bytes, that an arena keeps between calls.
const maxKept = 8 << 20

// An Arena serves one call at a time. The zero value is ready.
//
// Its bookkeeping is in numbers rather than pointers where it can be: while the
// collector is marking, each pointer written costs as much as a short string.
type Arena struct {
	Text
	// singles is how many more slices are made each by itself, before blocks are worth their bookkeeping.
	singles int
	// fullBudget is what Budget would be had nothing been spent since the first epoch began.
	fullBudget int64

	stacks   []*stack // by slot number
	used     []int32  // the numbers of those that the current call has touched
	interned *[internSlots]string
	kept     int // bytes of working space in all stacks
}

// A stack is an arena's space for one Go type. A recursive type opens one level while another is open.
type stack struct {
	levels []level
	open   int // levels that are open now
	opened int // levels that this call has opened
}

type level interface {
	// endCall lets go of all that belongs to the call's result.
	endCall(*Arena)
}

// levelSize is about what a level takes before it has any working space.
const levelSize = 128

// A Slot finds the space for one type in any arena, without a look-up by type.
// The zero value is ready.
type Slot struct{ number atomic.Int32 }

var lastSlot atomic.Int32

// stackOf returns nil if the arena has not met the slot yet.
func (a *Arena) stackOf(slot *Slot) *stack {
	if n := uint(slot.number.Load()); n < uint(len(a.stacks)) {
		return a.stacks[n]
	}
	return nil
}

// enter returns the slot's stack, which has a place at its next level. The caller must fill it if it is empty.
func (a *Arena) enter(slot *Slot) *stack {
	s := a.stackOf(slot)
	if s == nil {
		s = a.newStack(slot)
	}
	if s.open == s.opened {
		if s.opened == 0 {
			a.used = append(a.used, slot.number.Load())
		}
		s.opened++
		if s.opened > len(s.levels) {
			s.levels = append(s.levels, nil)
			a.kept += levelSize
		}
	}
	return s
}

func (a *Arena) newStack(slot *Slot) *stack {
	if slot.number.Load() == 0 {
		// Where two goroutines race, one number wins and the other is never used.
		slot.number.CompareAndSwap(0, lastSlot.Add(1))
	}
	n := int(slot.number.Load())
	if n >= len(a.stacks) {
		a.stacks = append(a.stacks, make([]*stack, n+1-len(a.stacks))...)
	}
	a.stacks[n] = new(stack)
	return a.stacks[n]
}

// Touched reports whether this call has opened anything.
func (a *Arena) Touched() bool { return len(a.used) > 0 }

// EndText is all that EndCall does, unless the arena is Touched.
func (a *Arena) EndText() {
	if !a.Share {
		a.Text.endCall()
	}
}

// EndCall makes the arena ready for another call.
func (a *Arena) EndCall() {
	a.EndText()
	for _, n := range a.used {
		s := a.stacks[n]
		for _, l := range s.levels[:s.opened] {
			l.endCall(a)
		}
		s.opened = 0
	}
	a.used = a.used[:0]
	if a.kept > maxKept {
		a.stacks, a.used, a.kept = nil, nil, 0
	}
}

// An epoch is a stretch of a call in which about this many bytes are allocated.
//
// A slice that is kept holds its block, and so all that its neighbours there point to. Therefore a block
// serves only the slices that start and end within one epoch. A kept value then holds, beyond what is its
// own, no more than what was allocated in its first epoch and in its last.
const epochBits = 18

// Begin starts a call that may allocate some number of bytes.
func (a *Arena) Begin(budget int64) {
	var spent int64
	a.singles = firstSingles
	if a.Share { // where blocks, and so epochs, go on from call to call
		spent, a.singles = a.fullBudget-a.Budget, 0
	}
	a.Budget = min(budget, 1<<61) + int64(a.Used) // which leaves room for the sums
	a.fullBudget = a.Budget + spent
}

// OverBudget reports whether the call has allocated more than it may.
func (a *Arena) OverBudget() bool { return a.Budget < int64(a.Used) }

// An Epoch numbers the stretches of a call.
type Epoch int64

// Epoch returns the current one.
func (a *Arena) Epoch() Epoch { return Epoch((a.fullBudget - a.Budget) >> epochBits) }

// Detach returns a slice that Cut has made, and that has been filled over
// more than one epoch, in memory that it shares with no other.
func Detach[E any](s []E) []E {
	if len(s)*mem.SizeOf[E]() > BlockSize {
		return s
	}
	own := make([]E, len(s))
	copy(own, s)
	clear(s) // so that its block holds on to nothing through it
	return own
}
