package num

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kiln/kiln/internal/test/rounds"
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

func TestPutIntegersAtEveryWidth(t *testing.T) {
	signed, unsigned := []int64{math.MinInt64, math.MaxInt64}, []uint64{math.MaxUint64}
	for power := uint64(1); ; power *= 10 {
		unsigned = append(unsigned, power-1, power, power+1)
		if power > math.MaxInt64 {
			break
		}
		signed = append(signed, int64(power-1), int64(power), -int64(power), 1-int64(power))
	}
	checkPutIntegers(t, signed)
	checkPutIntegers(t, unsigned)
	checkPutIntegers(t, []int8{-128, -1, 0, 127})
}

func checkPutIntegers[T Signed | Unsigned](t *testing.T, list []T) {
	var want []byte
	for _, n := range list {
		want = fmt.Appendf(want, "%d,", n)
	}
	got := make([]byte, len(want)+Room)
	if got = got[:PutIntegers(got, 0, list)]; string(got) != string(want) {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}
