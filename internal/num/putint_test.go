package num

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kiln/kiln/internal/rounds"
)

func checkPutInt(t *testing.T, u uint64) {
	checkPut(t, PutUint, u)
	checkPut(t, PutInt, int64(u))
	checkPut(t, PutInt, -int64(u))
}

func TestPutInt(t *testing.T) {
	for u := range uint64(11_000) {
		checkPutInt(t, u)
	}
	for _, near := range []uint64{math.MaxUint64, 0, 1} {
		for e := range 64 {
			checkPutInt(t, 1<<e+near)
		}
		for e := range 20 {
			checkPutInt(t, uint64(math.Pow10(e))+near)
		}
		checkPutInt(t, near)
	}
	r := rand.New(rand.NewPCG(5, 5))
	for range rounds.Of(100_000) {
		checkPutInt(t, r.Uint64()>>r.IntN(64))
	}
}

func FuzzPutInt(f *testing.F) {
	for _, seed := range []uint64{0, 999, 1e9, 1 << 63, math.MaxUint64} {
		f.Add(seed)
	}
	f.Fuzz(checkPutInt)
}
