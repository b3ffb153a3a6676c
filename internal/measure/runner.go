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

// takeTurn times one batch of calls. An untimed lead-in refills the contestant's
// pools and puts the collector to work on its garbage rather than on the last
// one's. Forcing a collection instead would have the runtime return memory to
// the system, and the turn would then time page faults.
func (r *runner) takeTurn() {
	if r.run(1 + r.perTurn/leadInShare); r.err != nil {
		return
	}
	before := r.machine.heap()
	took := r.run(r.perTurn)
	after := r.machine.heap()

	r.times = append(r.times, float64(took)/float64(r.perTurn))
	r.allocs += after.allocs - before.allocs
	r.bytes += after.bytes - before.bytes
}

func (r *runner) result() Result {
	if r.err != nil {
		return Result{Err: r.err}
	}
	calls := float64(len(r.times)) * float64(r.perTurn)
	return Result{Times: r.times, Allocs: float64(r.allocs) / calls, Bytes: float64(r.bytes) / calls}
}
