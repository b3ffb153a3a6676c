package measure

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"math"
	"slices"
)

// A Result is how one contestant did in [Options.Race].
type Result struct {
	Times  []float64 // nanoseconds per call, in each round
	Calls  int       // calls in each round
	Allocs float64   // allocations per call
	Bytes  float64   // bytes allocated per call
	Err    error     // why the contestant dropped out; if set, the rest is empty
}

// Median returns the typical time of a call in nanoseconds, or NaN if there is none.
func (r Result) Median() float64 { return quantile(r.Times, 0.5) }

// Spread returns half the range of the middle half of the times, as a fraction of the median.
func (r Result) Spread() float64 {
	return (quantile(r.Times, 0.75) - quantile(r.Times, 0.25)) / 2 / r.Median()
}

// Speedup returns how many times faster r is than another result of the same
// race, or NaN if either failed. It is the median of the rounds' own ratios,
// which holds steady even if the machine changes pace halfway through.
func (r Result) Speedup(over Result) float64 { return quantile(r.speedups(over), 0.5) }

func (r Result) speedups(over Result) []float64 {
	ratios := make([]float64, min(len(r.Times), len(over.Times)))
	for round := range ratios {
		ratios[round] = over.Times[round] / r.Times[round]
	}
	return ratios
}

// Throughput returns megabytes per second for calls that each handle size bytes, or NaN for a failure.
func (r Result) Throughput(size float64) float64 { return size / r.Median() * 1e3 }

// Per returns the result for one item, where each call handled n of them.
func (r Result) Per(n int) Result {
	r.Times = slices.Clone(r.Times)
	for round := range r.Times {
		r.Times[round] /= float64(n)
	}
	r.Calls *= n
	r.Allocs /= float64(n)
	r.Bytes /= float64(n)
	return r
}

// GeoMean returns the geometric mean of positive values. It is NaN if there
// are none, or if one of them is.
func GeoMean(values []float64) float64 {
	var sum float64
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

// quantile interpolates the value that a fraction q of the values lie below.
func quantile(values []float64, q float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	rank := q * float64(len(sorted)-1)
	below, above := sorted[int(rank)], sorted[int(math.Ceil(rank))]
	return below + (above-below)*(rank-math.Floor(rank))
}

// TieMargin is the gap between two times that says nothing about their code:
// its placement in memory alone can move a time by as much.
const TieMargin = 0.10

// Ties reports whether two results of one race cannot be told apart: their gap is under
// [TieMargin], or each won at least a quarter of the rounds. A failure ties with nothing.
func (r Result) Ties(other Result) bool {
	ratios := r.speedups(other)
	median := quantile(ratios, 0.5)
	return max(median, 1/median) < 1+TieMargin || quantile(ratios, 0.25) <= 1 && 1 <= quantile(ratios, 0.75)
}

// Places ranks the results of one race from 1, as in sport: those that tie with the
// fastest of a group share its place, and the next places are skipped. A failure has place 0.
func Places(results []Result) []int {
	var order []int
	for i, r := range results {
		if len(r.Times) > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(results[a].Median(), results[b].Median()) })

	places := make([]int, len(results))
	leader := 0
	for rank, i := range order {
		if !results[i].Ties(results[order[leader]]) {
			leader = rank
		}
		places[i] = leader + 1
	}
	return places
}

// GzippedSize returns the total size of the messages when each is compressed
// on its own at gzip's default level, as the body of a response would be.
func GzippedSize(messages ...[]byte) int {
	var all bytes.Buffer
	w := gzip.NewWriter(&all)
	for _, message := range messages {
		w.Reset(&all)
		// A buffer takes every write, so neither call can fail.
		_, _ = w.Write(message)
		_ = w.Close()
	}
	return all.Len()
}
