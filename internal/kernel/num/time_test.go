package num_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/test/rounds"
)

func TestPutTimeMatchesMarshalText(t *testing.T) {
	const firstSecond, lastSecond = -62167219200, 253402300799 // of the years 0 and 9999
	r := rand.New(rand.NewPCG(1, 2))
	for range rounds.Of(50_000) {
		seconds := []int64{firstSecond, lastSecond, 0, r.Int64N(lastSecond), r.Int64()}[r.IntN(5)] + r.Int64N(200_000) - 100_000
		nanoseconds := []int64{0, 1, 1e8, r.Int64N(1000) * 1e6, r.Int64N(1e9)}[r.IntN(5)]
		offset := []int{0, 30, -30, 3600, 86399, -86399, 86400, -86400, r.IntN(400_000) - 200_000}[r.IntN(9)]
		v := time.Unix(seconds, nanoseconds).In(time.FixedZone("", offset))

		want, err := v.MarshalText()
		b := make([]byte, 3+num.Room)
		if end, ok := num.PutTime(b, 3, v); ok != (err == nil) || string(b[3:end]) != string(want) {
			t.Fatalf("%v: got %q, %v; want %q, %v", v, b[3:end], ok, want, err)
		}
	}
}
