// Package result holds what the benchmarks measured, and lays it out in tables.
package result

import (
	"math"

	"github.com/kiln/kiln/internal/tool/measure"
)

// A Direction is one kind of work.
type Direction string

const (
	Decode Direction = "decode" // into a new value
	Encode Direction = "encode" // into new bytes
	Append Direction = "append" // into a reused buffer
	Write  Direction = "write"  // to an io.Writer, with a new encoder
)

// Directions lists them all.
var Directions = []Direction{Decode, Encode, Append, Write}

// A Heat is one suite in one direction: a race on each workload.
type Heat struct {
	Suite, Title string
	Direction    Direction
	Procs        int  // GOMAXPROCS
	AllCores     bool // whether the scores have a OneCore
	Entrants     []Entrant
	Comparisons  []Comparison
	Races        []Race
}

// An Entrant is a library, used in one way.
type Entrant struct {
	Name    string // for flags
	Label   string // for tables
	Format  string
	About   string
	Module  string // if it is neither Kiln nor the standard library
	Version string
	Kiln    bool
}

// A Comparison asks how many times faster one entrant is than the fastest of some others.
type Comparison struct {
	Title   string
	Subject string
	Rivals  []string
}

// A Race is the entrants' scores on one workload, by their names.
type Race struct {
	Workload string
	Group    string // of workloads that have a mean of their own, if it is in one
	HeldOut  bool   // from tuning
	LiveHeap uint64 // the bytes that a collection left, at its end
	Scores   map[string]Score
}

// A Score is how an entrant did.
type Score struct {
	measure.Result
	Size    int    // the bytes that one call counts for
	Problem string // why it was not timed
	// OneCore is the same work with GOMAXPROCS at 1, in a suite that runs on all cores.
	OneCore measure.Result
}

// Speed returns megabytes per second, or NaN for a failure.
func (s Score) Speed() float64 { return s.Throughput(float64(s.Size)) }

// Lead returns how many times faster the subject was than the fastest rival
// that finished, or NaN if that cannot be said, and whether that is a tie.
func (r Race) Lead(c Comparison) (lead float64, tie bool) {
	subject, rival := r.Scores[c.Subject], r.Scores[r.FastestRival(c)].Result
	return subject.Speedup(rival), subject.Ties(rival)
}

// FastestRival names the rival over which the subject's lead was least, or none.
func (r Race) FastestRival(c Comparison) (fastest string) {
	least := math.Inf(1)
	for _, name := range c.Rivals {
		if lead := r.Scores[c.Subject].Speedup(r.Scores[name].Result); lead < least {
			fastest, least = name, lead
		}
	}
	return fastest
}

// MeanLead returns the geometric mean of the leads in all races.
func (h Heat) MeanLead(c Comparison) float64 {
	return h.mean(func(r Race) float64 {
		lead, _ := r.Lead(c)
		return lead
	})
}

// MeanSpeed returns the geometric mean of an entrant's speeds.
func (h Heat) MeanSpeed(name string) float64 {
	return h.mean(func(r Race) float64 { return r.Scores[name].Speed() })
}

func (h Heat) mean(figure func(Race) float64) float64 {
	var figures []float64
	for _, r := range h.Races {
		figures = append(figures, figure(r))
	}
	return measure.GeoMean(figures)
}
