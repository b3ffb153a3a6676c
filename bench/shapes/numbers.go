package shapes

import (
	"math"
	"math/rand/v2"
)

const seriesLength = 15_000

// Counters holds long arrays of integers. Only the times have a width that can be foreseen.
//
//kiln:generate
type Counters struct {
	Times   []int64  `json:"times"`   // in milliseconds
	Counts  []int    `json:"counts"`  // of up to 20 bits
	Changes []int32  `json:"changes"` // of either sign
	Totals  []uint64 `json:"totals"`  // of up to 64 bits
}

type plainCounters Counters

func newCounters(r *rand.Rand) Counters {
	// Each width is as likely as any other.
	upTo := func(bits int) uint64 { return r.Uint64() >> (63 - r.IntN(bits)) }
	now := int64(1_790_000_000_000)
	return Counters{
		Times:   several(seriesLength, func() int64 { now += r.Int64N(5000); return now }),
		Counts:  several(seriesLength, func() int { return int(upTo(20)) }),
		Changes: several(seriesLength, func() int32 { return pick[int32](r, -1, 1) * int32(upTo(24)) }),
		Totals:  several(seriesLength, func() uint64 { return upTo(64) }),
	}
}

// Readings holds long arrays of floats.
//
//kiln:generate
type Readings struct {
	Prices    []float64 `json:"prices"`    // with two decimals
	Results   []float64 `json:"results"`   // with all their digits, over several magnitudes
	Embedding []float32 `json:"embedding"` // near zero
}

type plainReadings Readings

func newReadings(r *rand.Rand) Readings {
	return Readings{
		Prices:    several(seriesLength, func() float64 { return math.Round(5000*r.ExpFloat64()) / 100 }),
		Results:   several(seriesLength, func() float64 { return r.NormFloat64() * math.Pow10(r.IntN(7)) }),
		Embedding: several(seriesLength, func() float32 { return float32(r.NormFloat64() / 8) }),
	}
}
