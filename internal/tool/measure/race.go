// Package measure compares the speed of operations on a machine that is not quiet.
//
// The contestants take short turns in one process, round after round, so that
// a slow spell falls on all of them alike and medians are not moved by it.
package measure

import (
	"runtime"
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

// Race is [Options.Race] with only the time for each contestant given.
func Race(contestants []Contestant, each time.Duration) []Result {
	return Options{Each: each}.Race(contestants)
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
