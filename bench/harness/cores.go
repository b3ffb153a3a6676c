package harness

import (
	"runtime"
	"sync/atomic"

	"github.com/kiln/kiln/internal/tool/measure"
)

// raceOnCores times each contestant with GOMAXPROCS as it is, and with 1, all in turns.
// Both have a goroutine for each core.
func raceOnCores(options measure.Options, runs []measure.Contestant) (all, one []measure.Result) {
	cores := runtime.GOMAXPROCS(0)
	defer runtime.GOMAXPROCS(cores)

	var current atomic.Int64 // reading GOMAXPROCS would take a lock in every call
	var entrants []func() measure.Contestant
	for _, run := range runs {
		for _, procs := range []int64{int64(cores), 1} {
			// The change falls in a turn's lead-in, which is not timed.
			switching := func() error {
				if current.Load() != procs {
					runtime.GOMAXPROCS(int(procs))
					current.Store(procs)
				}
				return run()
			}
			entrants = append(entrants, func() measure.Contestant { return switching })
		}
	}
	results := options.RaceParallel(entrants)
	for i := range runs {
		all, one = append(all, results[2*i]), append(one, results[2*i+1])
	}
	return all, one
}
