package harness

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/internal/tool/measure"
)

// A heat is what was selected of one suite, in one direction.
type heat struct {
	suite       *Suite
	direction   result.Direction
	workloads   []workload.Workload
	contestants []Contestant
}

// describe returns the heat's result, but for its races. It keeps
// the comparisons whose subject runs beside any of its rivals.
func (h heat) describe(procs int) result.Heat {
	out := result.Heat{Suite: h.suite.Name, Title: h.suite.Title, Direction: h.direction, Procs: procs, AllCores: h.suite.AllCores}
	for _, c := range h.contestants {
		c.Version = measure.ModuleVersion(c.Module)
		out.Entrants = append(out.Entrants, c.Entrant)
	}
	runs := func(name string) bool {
		return slices.ContainsFunc(h.contestants, func(c Contestant) bool { return c.Name == name })
	}
	out.Comparisons = filter(h.suite.Comparisons, func(c result.Comparison) bool {
		return runs(c.Subject) && slices.ContainsFunc(c.Rivals, runs)
	})
	return out
}

// race times the contestants on one workload. Those whose results are wrong get a problem for a score.
func (h heat) race(w workload.Workload, options measure.Options) (result.Race, error) {
	s, err := loadSample(w, h.contestants)
	if err != nil {
		return result.Race{}, err
	}
	runs, sizes := make([]measure.Contestant, len(h.contestants)), make([]int, len(h.contestants))
	for i, c := range h.contestants {
		t, err := c.prepare(h.direction, s)
		if err != nil {
			t.run = func() error { return err }
		}
		runs[i], sizes[i] = t.run, t.size
	}

	var results, onOneCore []measure.Result
	if h.suite.AllCores {
		results, onOneCore = raceOnCores(options, runs)
	} else {
		results = options.Race(runs)
	}
	messages := len(s.documents)
	race := result.Race{Workload: w.Name, Group: w.Group(), HeldOut: w.HeldOut, LiveHeap: liveHeap(), Scores: map[string]result.Score{}}
	runtime.KeepAlive(runs)
	for i, r := range results {
		score := result.Score{Result: r.Per(messages), Size: sizes[i] / messages}
		if h.suite.AllCores {
			score.OneCore = onOneCore[i].Per(messages)
		}
		if err := cmp.Or(r.Err, score.OneCore.Err); err != nil {
			score = result.Score{Problem: err.Error()}
		}
		race.Scores[h.contestants[i].Name] = score
	}
	return race, nil
}

func liveHeap() uint64 {
	runtime.GC()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}

// repeat has each contestant pass over a workload's messages so many times, with no clock.
func (h heat) repeat(w workload.Workload, passes int) error {
	s, err := loadSample(w, h.contestants)
	if err != nil {
		return err
	}
	for _, c := range h.contestants {
		t, err := c.prepare(h.direction, s)
		if err == nil {
			err = countedPasses(t, passes)
		}
		if err != nil {
			return fmt.Errorf("%s on %s: %w", c.Name, w.Name, err)
		}
	}
	return nil
}

// countedPasses keeps a frame of its own, by which a tool can tell the work from its preparation.
//
//go:noinline
func countedPasses(t trial, passes int) error {
	for range passes {
		if err := t.run(); err != nil {
			return err
		}
	}
	return nil
}
