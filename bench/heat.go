package main

import (
	"math"
	"time"

	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/internal/measure"
)

// A heat is one suite in one direction: a race on each workload.
type heat struct {
	suite       *suite
	direction   direction
	workloads   []workload.Workload
	contestants []contestant
}

// An outcome is the scores of one race, by the contestants' names.
type outcome map[string]score

type score struct {
	measure.Result
	size int // the bytes that one call counts for
}

// prepare checks a contestant on a sample, and returns the work to be timed.
func (h heat) prepare(c contestant, s *sample) (trial, error) {
	if c.ready != nil {
		if err := c.ready(s.workload); err != nil {
			return trial{}, err
		}
	}
	return h.suite.prepare(c, h.direction, s)
}

// race times the contestants on one workload. Those whose results are wrong
// get an error for a score.
func (h heat) race(w workload.Workload, each time.Duration) (outcome, error) {
	s, err := loadSample(w, h.contestants)
	if err != nil {
		return nil, err
	}
	runs := make([]measure.Contestant, len(h.contestants))
	sizes := make([]int, len(h.contestants))
	for i, c := range h.contestants {
		t, err := h.prepare(c, s)
		if err != nil {
			t.run = func() error { return err }
		}
		runs[i], sizes[i] = t.run, t.size
	}
	o := outcome{}
	for i, result := range measure.Race(runs, each) {
		o[h.contestants[i].name] = score{result, sizes[i]}
	}
	return o, nil
}

// lead returns how many times faster the subject was than the fastest rival
// that finished, or NaN if that cannot be said.
func (o outcome) lead(c comparison) float64 {
	lead := math.NaN()
	for _, rival := range c.rivals {
		if ratio := o[c.subject].Speedup(o[rival].Result); ratio < lead || math.IsNaN(lead) {
			lead = ratio
		}
	}
	return lead
}

// throughput returns megabytes per second, or NaN for a failure.
func (s score) throughput() float64 { return float64(s.size) / s.Median() * 1e3 }
