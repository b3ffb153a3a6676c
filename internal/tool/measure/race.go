// Package measure compares the speed of operations on a machine that is not quiet.
//
// The contestants take short turns in one process, round after round, so that
// a slow spell falls on all of them alike and medians are not moved by it.
package measure

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// turnLength holds several collections, so that each contestant pays for its own.
	turnLength = 24 * time.Millisecond
	// shortestTurn is still well above a clock's resolution.
	shortestTurn = 100 * time.Microsecond
	// leadInShare is how many times longer a turn is than its lead-in.
	leadInShare = 4
	// longCall is a call so long that what came before it hardly affects it.
	longCall  = 8 * turnLength
	minRounds = 5
	// hurriedRounds is the fewest that have a median and a spread.
	hurriedRounds = 3
)

// A Contestant does the work to be measured, once.
type Contestant func() error

// Options say how to run a race. It counts the whole process's allocations,
// so nothing else should be running in the process.
type Options struct {
	// Each is about how long each contestant is timed for.
	Each time.Duration
	// Rounds, if set, divides Each into so many turns, whatever their length. Short turns are only fit for a rough look.
	Rounds int
	// Limit, if set, ends a race of slow calls early, though not before its third round is over.
	Limit time.Duration
	// Progress, if set, is told before each turn whose it is, and what fraction of the race is over.
	Progress func(contestant int, done float64)
}

// Race measures the contestants, and returns their results in the same order.
// One that fails takes no further turns.
func (o Options) Race(contestants []Contestant) []Result {
	return o.race(process{}, soloists(contestants))
}

// RaceParallel measures each contestant on GOMAXPROCS goroutines at once. It calls
// each entrant once for every goroutine, so that these need share no state.
// Times are those of the clock, divided by the calls of all the goroutines.
func (o Options) RaceParallel(entrants []func() Contestant) []Result {
	teams := make([]team, len(entrants))
	for i, enter := range entrants {
		for range runtime.GOMAXPROCS(0) {
			teams[i] = append(teams[i], enter())
		}
	}
	return o.race(process{}, teams)
}

func (o Options) race(m machine, teams []team) []Result {
	start := m.now()
	rounds, turn := max(minRounds, int(o.Each/turnLength)), turnLength
	if o.Rounds > 0 {
		rounds, turn = o.Rounds, max(o.Each/time.Duration(o.Rounds), shortestTurn)
	}
	announce := func(contestant, turns int) {
		if o.Progress != nil {
			o.Progress(contestant, float64(turns)/float64((1+rounds)*len(teams)))
		}
	}
	runners := make([]runner, len(teams))
	for i, t := range teams {
		runners[i] = runner{machine: m, team: t}
		announce(i, i)
		runners[i].calibrate(turn)
	}
	for round := range rounds {
		if o.Limit > 0 && round >= hurriedRounds && m.now().Sub(start) > o.Limit {
			break
		}
		for i := range runners {
			next := (round + i) % len(runners)
			announce(next, (1+round)*len(runners)+i)
			runners[next].takeTurn()
		}
	}
	results := make([]Result, len(runners))
	for i := range runners {
		results[i] = runners[i].result()
	}
	return results
}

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

// batchesEach is how finely a team divides a turn: finely enough that its
// members finish together, and not so finely that they contend for the count.
const batchesEach = 32

// A team is one contestant, in a copy for each goroutine that it runs on.
type team []Contestant

func soloists(contestants []Contestant) []team {
	teams := make([]team, len(contestants))
	for i, c := range contestants {
		teams[i] = team{c}
	}
	return teams
}

// call makes n calls for each member, unless one fails. Faster members take over calls of slower ones.
func (t team) call(n int) error {
	if len(t) == 1 {
		return repeat(t[0], n)
	}
	var (
		left    atomic.Int64
		members sync.WaitGroup
	)
	left.Store(int64(n * len(t)))
	batch := int64(max(1, n/batchesEach))
	errs := make([]error, len(t))
	for i, member := range t {
		members.Go(func() {
			for errs[i] == nil {
				had := left.Add(-batch) + batch
				if had <= 0 {
					return
				}
				errs[i] = repeat(member, int(min(had, batch)))
			}
		})
	}
	members.Wait()
	return cmp.Or(errs...)
}

func repeat(c Contestant, n int) error {
	for range n {
		if err := c(); err != nil {
			return err
		}
	}
	return nil
}

// A machine is the clock and the heap. Tests supply one that is predictable.
type machine interface {
	now() time.Time
	heap() heapState
}

type heapState struct {
	allocs, bytes uint64 // allocated so far
}

// process is the machine that this program runs on.
type process struct{}

func (process) now() time.Time { return time.Now() }

func (process) heap() heapState {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return heapState{allocs: m.Mallocs, bytes: m.TotalAlloc}
}
