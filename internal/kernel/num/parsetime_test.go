package num

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestParseTimeAgreesWithPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	taken := 0
	const rounds = 20000
	for range rounds {
		zone := time.FixedZone("", 60*(r.IntN(2*24*60-1)-24*60+1)*r.IntN(2))
		unit := time.Duration(math.Pow10(r.IntN(10)))
		moment := time.Date(r.IntN(10000), 1, 1+r.IntN(365), 0, 0, r.IntN(86400), r.IntN(1e9), zone).Truncate(unit)
		text := moment.AppendFormat(nil, time.RFC3339Nano)
		if r.IntN(2) == 0 {
			text[r.IntN(len(text))] = "0123456789+-:.,TZtz \xb0"[r.IntN(21)]
		}
		got, end, ok := ParseTime(text, 0)
		if !ok {
			continue
		}
		taken++
		var want time.Time
		if err := want.UnmarshalText(text[:end]); err != nil {
			t.Fatalf("%q is taken, but: %v", text[:end], err)
		}
		if !got.Equal(want) || got.String() != want.String() || (got.Location() == time.Local) != (want.Location() == time.Local) {
			t.Fatalf("%q gives %#v, not %#v", text[:end], got, want)
		}
	}
	if taken < rounds/2 {
		t.Errorf("only %d of %d times were taken", taken, rounds)
	}
}

func TestParseTimeWhereLocalIsUTC(t *testing.T) {
	defer func(before *time.Location) { time.Local = before }(time.Local)
	time.Local = time.UTC
	want := time.Date(2024, 5, 6, 7, 8, 9, 0, time.UTC)
	if got, _, _ := ParseTime([]byte("2024-05-06T07:08:09+00:00"), 0); got != want {
		t.Errorf("got %#v, which is not identical to %#v", got, want)
	}
}
