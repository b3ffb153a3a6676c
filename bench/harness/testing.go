package harness

import (
	"testing"

	"github.com/kiln/kiln/bench/workload"
)

// Test checks every contestant's results, in subtests named suite/direction/workload/contestant.
func Test(t *testing.T, suites ...*Suite) {
	// Unlike a benchmark, a test loses nothing by keeping every sample.
	type key struct {
		name string
		form workload.Form
	}
	samples := map[key]*sample{}
	loadOnce := func(w workload.Workload, only []Contestant) (_ *sample, err error) {
		k := key{w.Name, only[0].Form}
		if samples[k] == nil {
			samples[k], err = loadSample(w, only)
		}
		return samples[k], err
	}
	forEachTrial(t, selection{full: true, heldOut: true}, suites, loadOnce, func(t *testing.T, trial trial) {
		if err := trial.run(); err != nil {
			t.Error(err)
		}
	})
}

// Benchmark runs the same cases as ordinary benchmarks, on one goroutine, but for the workloads
// that are held out. An operation is one pass over a workload's messages.
func Benchmark(b *testing.B, suites ...*Suite) {
	forEachTrial(b, selection{full: true}, suites, loadSample, func(b *testing.B, trial trial) {
		b.SetBytes(int64(trial.size))
		b.ReportAllocs()
		for b.Loop() {
			if err := trial.run(); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// A runner is a test or a benchmark.
type runner[T any] interface {
	testing.TB
	Run(name string, f func(T)) bool
}

func forEachTrial[T runner[T]](t T, sel selection, suites []*Suite, load func(workload.Workload, []Contestant) (*sample, error), f func(T, trial)) {
	heats, err := sel.plan(suites)
	if err != nil {
		t.Fatal(err)
	}
	for _, h := range heats {
		for _, w := range h.workloads {
			for _, c := range h.contestants {
				t.Run(h.suite.Name+"/"+string(h.direction)+"/"+w.Name+"/"+c.Name, func(t T) {
					s, err := load(w, []Contestant{c})
					if err != nil {
						t.Fatal(err)
					}
					trial, err := c.prepare(h.direction, s)
					if err != nil {
						t.Fatal(err)
					}
					f(t, trial)
				})
			}
		}
	}
}
