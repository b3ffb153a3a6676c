package measure

import "time"

// A runner takes one contestant's turns and keeps its score.
type runner struct {
	machine machine
	team    team
	perTurn int // calls of each member that fill a turn
	leadIn  int // untimed calls before them

	times         []float64
	allocs, bytes uint64
	err           error
}

// run has each member make n calls, unless one has failed, and says how long that took.
func (r *runner) run(n int) time.Duration {
	start := r.machine.now()
	if r.err == nil {
		r.err = r.team.call(n)
	}
	return r.machine.now().Sub(start)
}

// calibrate warms the contestant up and finds how many calls fill a turn.
func (r *runner) calibrate(turn time.Duration) {
	r.run(1) // the first call may build caches or compile code
	for n := 1; r.err == nil; n *= 2 {
		if took := r.run(n); took >= turn/2 {
			r.perTurn = max(1, int(int64(n)*int64(turn)/int64(took)))
			if took/time.Duration(n) < longCall {
				r.leadIn = 1 + r.perTurn/leadInShare
			}
			return
		}
	}
}

// takeTurn times one batch of calls. An untimed lead-in refills the contestant's
// pools and puts the collector to work on its garbage rather than on the last
// one's. Forcing a collection instead would have the runtime return memory to
// the system, and the turn would then time page faults.
func (r *runner) takeTurn() {
	r.run(r.leadIn)
	if r.err != nil {
		return
	}
	before := r.machine.heap()
	took := r.run(r.perTurn)
	after := r.machine.heap()

	r.times = append(r.times, float64(took)/float64(r.calls()))
	r.allocs += after.allocs - before.allocs
	r.bytes += after.bytes - before.bytes
}

// calls returns the timed calls of one turn.
func (r *runner) calls() int { return r.perTurn * len(r.team) }

func (r *runner) result() Result {
	if r.err != nil {
		return Result{Err: r.err}
	}
	all := float64(len(r.times)) * float64(r.calls())
	return Result{Times: r.times, Calls: r.calls(), Allocs: float64(r.allocs) / all, Bytes: float64(r.bytes) / all}
}
