package num

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/test/guard"
)

// checkParseBesidePages expects the same of a text beside a protected page as of one that digits follow.
func checkParseBesidePages(t *testing.T, area guard.Area, text string) {
	plain := []byte(text + "99999999")[:len(text)]
	want64, wantEnd, wantStatus64 := ParseFloat64(plain, 0)
	want32, _, wantStatus32 := ParseFloat32(plain, 0)
	for _, side := range guard.Sides {
		b := guard.Holding(side(area, len(text)), text)
		got64, end, status64 := ParseFloat64(b, 0)
		got32, _, status32 := ParseFloat32(b, 0)
		if got64 != want64 || got32 != want32 || end != wantEnd || status64 != wantStatus64 || status32 != wantStatus32 {
			t.Fatalf("%q gives %v and %v up to %d, want %v and %v up to %d", text, got64, got32, end, want64, want32, wantEnd)
		}
	}
}

func TestParseBesideProtectedPages(t *testing.T) {
	area, digits := guard.New(t, 100), strings.Repeat("1234567890", 3)
	for whole := 1; whole <= 25; whole++ {
		for fraction := 1; fraction <= 25; fraction++ {
			number := "-" + digits[:whole] + "." + digits[:fraction] + "e-12"
			for n := range len(number) + 1 {
				checkParseBesidePages(t, area, number[:n])
			}
		}
	}
}

func TestPutBesideProtectedPages(t *testing.T) {
	area := guard.New(t, Room)
	check := func(put func(b []byte) (end int)) {
		want := make([]byte, Room)
		want = want[:put(want)]
		for _, side := range guard.Sides {
			if b := side(area, Room); string(b[:put(b)]) != string(want) {
				t.Fatalf("wrote %q, want %q", b, want)
			}
		}
	}
	for shift := range 64 {
		check(func(b []byte) int { return PutUint(b, 0, math.MaxUint64>>shift) })
		check(func(b []byte) int { return PutIntAndComma(b, 0, math.MinInt64>>shift) })
	}
	for _, f := range notableFloats() {
		check(func(b []byte) int { return PutFloat64(b, 0, -f) })
		check(func(b []byte) int { return PutFloat32(b, 0, -float32(min(f, math.MaxFloat32))) })
	}
	check(func(b []byte) int {
		end, _ := PutTime(b, 0, time.Unix(1e9, 123456789).In(time.FixedZone("", -3600)))
		return end
	})
}
