package record

import (
	"math"
	"math/rand/v2"

	"github.com/kiln/kiln/bench/traffic/fake"
)

const seriesLength = 15_000

// Counters holds long arrays of integers. Only the times have a width that can be foreseen.
type Counters struct {
	Times   []int64  `json:"times"`   // in milliseconds
	Counts  []int    `json:"counts"`  // of up to 20 bits
	Changes []int32  `json:"changes"` // of either sign
	Totals  []uint64 `json:"totals"`  // of up to 64 bits
}

// NewCounters makes up a document.
func NewCounters(r *rand.Rand) Counters {
	// Each width is as likely as any other.
	upTo := func(bits int) uint64 { return r.Uint64() >> (63 - r.IntN(bits)) }
	now := int64(1_790_000_000_000)
	return Counters{
		Times:   fake.Several(seriesLength, func() int64 { now += r.Int64N(5000); return now }),
		Counts:  fake.Several(seriesLength, func() int { return int(upTo(20)) }),
		Changes: fake.Several(seriesLength, func() int32 { return fake.Pick[int32](r, -1, 1) * int32(upTo(24)) }),
		Totals:  fake.Several(seriesLength, func() uint64 { return upTo(64) }),
	}
}

// Readings holds long arrays of floats.
type Readings struct {
	Prices    []float64 `json:"prices"`    // with two decimals
	Results   []float64 `json:"results"`   // with all their digits, over several magnitudes
	Embedding []float32 `json:"embedding"` // near zero
}

// NewReadings makes up a document.
func NewReadings(r *rand.Rand) Readings {
	return Readings{
		Prices:    fake.Several(seriesLength, func() float64 { return math.Round(5000*r.ExpFloat64()) / 100 }),
		Results:   fake.Several(seriesLength, func() float64 { return r.NormFloat64() * math.Pow10(r.IntN(7)) }),
		Embedding: fake.Several(seriesLength, func() float32 { return float32(r.NormFloat64() / 8) }),
	}
}
