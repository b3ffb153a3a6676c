package main

import (
	"testing"

	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/internal/shareddata"
)

// A runner is a test or a benchmark.
type runner[T any] interface {
	testing.TB
	Run(name string, f func(T)) bool
}

// forEachTrial calls f in a subtest for every suite, direction, workload and
// contestant, once that contestant's result has been found right.
func forEachTrial[T runner[T]](t T, load func(workload.Workload, []contestant) (*sample, error), f func(T, trial)) {
	shareddata.Path(t, "corpus")
	p, err := newPlan("", "", "", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, h := range p {
		for _, w := range h.workloads {
			for _, c := range h.contestants {
				t.Run(h.suite.name+"/"+string(h.direction)+"/"+w.Name+"/"+c.name, func(t T) {
					s, err := load(w, []contestant{c})
					if err != nil {
						t.Fatal(err)
					}
					trial, err := h.prepare(c, s)
					if err != nil {
						t.Fatal(err)
					}
					f(t, trial)
				})
			}
		}
	}
}

func TestContestantsAreRight(t *testing.T) {
	// Unlike a benchmark, a test loses nothing by keeping every sample.
	type key struct {
		name string
		form workload.Form
	}
	samples := map[key]*sample{}
	loadOnce := func(w workload.Workload, only []contestant) (_ *sample, err error) {
		k := key{w.Name, only[0].form}
		if samples[k] == nil {
			samples[k], err = loadSample(w, only)
		}
		return samples[k], err
	}
	forEachTrial(t, loadOnce, func(t *testing.T, trial trial) {
		if err := trial.run(); err != nil {
			t.Error(err)
		}
	})
}

func BenchmarkSuites(b *testing.B) {
	forEachTrial(b, loadSample, func(b *testing.B, trial trial) {
		b.SetBytes(int64(trial.size))
		b.ReportAllocs()
		for b.Loop() {
			if err := trial.run(); err != nil {
				b.Fatal(err)
			}
		}
	})
}
