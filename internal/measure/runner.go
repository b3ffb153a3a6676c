package measure

import "time"

// A runner takes one contestant's turns and keeps its score.
type runner struct {
	machine    machine
	contestant Contestant
	perTurn    int // calls that fill a turn

	times         []float64
	allocs, bytes uint64
	err           error
}

// run calls the contestant n times, unless it fails, and says how long that took.
func (r *runner) run(n int) time.Duration {
	start := r.machine.now()
	for ; n > 0 && r.err == nil; n-- {
		r.err = r.contestant()
	}
	return r.machine.now().Sub(start)
}

// calibrate warms the contestant up and finds how many calls fill a turn.
func (r *runner) calibrate() {
	r.run(1) // the first call may build caches or compile code
	for n := 1; r.err == nil; n *= 2 {
		if took := r.run(n); took >= turnLength/2 {
			r.perTurn = max(1, int(time.Duration(n)*turnLength/took))
			return
		}
	}
}

// takeTurn times one batch of calls, starting from a heap without garbage.
func (r *runner) takeTurn() {
	// The collections of other turns have emptied the contestant's sync.Pools.
	// One call fills them again, and they outlast a single collection.
	if r.run(1); r.err != nil {
		return
	}
	r.machine.collect()

	before := r.machine.heap()
	took := float64(r.run(r.perTurn))
	after := r.machine.heap()

	// Garbage that is left when the turn ends would otherwise be free, which
	// would favour whoever allocates most.
	if share := unpaidShare(before, after); share > 0 {
		start := r.machine.now()
		r.machine.collect()
		took += share * float64(r.machine.now().Sub(start))
	}

	r.times = append(r.times, took/float64(r.perTurn))
	r.allocs += after.allocs - before.allocs
	r.bytes += after.bytes - before.bytes
}

// unpaidShare returns the part of one collection that a turn's allocations
// have earned, beyond the collections that ran during it.
func unpaidShare(before, after heapState) float64 {
	earned := float64(after.bytes-before.bytes) / float64(max(1, before.headroom))
	paid := float64(after.collections - before.collections)
	return min(max(earned-paid, 0), 1)
}

func (r *runner) result() Result {
	if r.err != nil {
		return Result{Err: r.err}
	}
	calls := float64(len(r.times)) * float64(r.perTurn)
	return Result{Times: r.times, Allocs: float64(r.allocs) / calls, Bytes: float64(r.bytes) / calls}
}
