// Package shapes holds workloads of kinds that the corpus lacks. Seeded code builds their
// documents, in which no two records are alike.
package shapes

import (
	"encoding/json"
	"math/rand/v2"

	"github.com/kiln/kiln/bench/workload"
)

//go:generate go tool kiln gen -formats json,msgpack,cbor,binc,simple
//go:generate go tool msgp -file . -o shapes_msgp.go -io=false -tests=false -d "tag json"

// All lists the workloads.
var All = []workload.Workload{
	workload.SentAs[AccessLog](workload.Define[ShuffledLog, plainShuffledLog]("shuffled", seeded(newAccessLog))),
	workload.SentAs[AccessLog](workload.Define[LatencyLog, plainLatencyLog]("unknown", seeded(newAccessLog))),
	workload.Define[Listings, plainListings]("sparse", seeded(newListings)),
	workload.Define[Index, plainIndex]("maps", seeded(newIndex)),
	workload.Define[Articles, plainArticles]("text", seeded(newArticles)),
	workload.Define[Counters, plainCounters]("ints", seeded(newCounters)),
	workload.Define[Readings, plainReadings]("floats", seeded(newReadings)),
}

// seeded returns a function that gives the same document on every call.
func seeded[T any](build func(*rand.Rand) T) func() ([]byte, error) {
	return func() ([]byte, error) { return json.Marshal(build(rand.New(rand.NewPCG(1, 2)))) }
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// several returns the results of n calls.
func several[T any](n int, next func() T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = next()
	}
	return items
}
