// Package measure compares the speed of operations on a machine that is not quiet.
//
// The contestants take short turns in one process, round after round, so that
// a slow spell falls on all of them alike and medians are not moved by it.
package measure

import "time"

const (
	// turnLength holds several collections, so that each contestant pays for its own.
	turnLength = 24 * time.Millisecond
	// leadInShare is how many times longer a turn is than its lead-in.
	leadInShare = 4
	minRounds   = 5
)

// A Contestant does the work to be measured, once.
type Contestant func() error

// Race measures each contestant for about the given time, and returns their
// results in the same order. One that fails takes no further turns.
//
// It counts the whole process's allocations,
// so nothing else should be running in the process.
func Race(contestants []Contestant, each time.Duration) []Result {
	return race(process{}, contestants, each)
}

func race(m machine, contestants []Contestant, each time.Duration) []Result {
	runners := make([]runner, len(contestants))
	for i, c := range contestants {
		runners[i] = runner{machine: m, contestant: c}
		runners[i].calibrate()
	}
	for round := range max(minRounds, int(each/turnLength)) {
		for i := range runners {
			runners[(round+i)%len(runners)].takeTurn()
		}
	}
	results := make([]Result, len(runners))
	for i := range runners {
		results[i] = runners[i].result()
	}
	return results
}
