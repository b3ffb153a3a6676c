package arena

import "github.com/kiln/kiln/internal/kernel/mem"

// An epoch is a stretch of a call in which about this many bytes are allocated.
//
// A slice that is kept holds its block, and so all that its neighbours there point to. Therefore a block
// serves only the slices that start and end within one epoch. A kept value then holds, beyond what is its
// own, no more than what was allocated in its first epoch and in its last.
const epochBits = 18

// Begin starts a call that may allocate some number of bytes.
func (a *Arena) Begin(budget int64) {
	var spent int64
	if a.Share { // where blocks, and so epochs, go on from call to call
		spent = a.fullBudget - a.Budget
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
	return moveOut(s)
}

func moveOut[E any](s []E) []E {
	own := make([]E, len(s))
	copy(own, s)
	clear(s)
	return own
}
