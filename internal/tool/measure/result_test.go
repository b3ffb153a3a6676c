package measure

import (
	"math"
	"slices"
	"testing"
)

func TestStatistics(t *testing.T) {
	odd := Result{Times: []float64{110, 900, 100, 80, 90}}
	even := Result{Times: []float64{4, 1, 3, 2}}
	// The machine halved its pace between the two turns of the third round.
	fast := Result{Times: []float64{10, 10, 10, 20, 20}}
	slow := Result{Times: []float64{30, 30, 60, 60, 60}}

	for _, c := range []struct {
		name      string
		got, want float64
	}{
		{"median of an odd count", odd.Median(), 100},
		{"median of an even count", even.Median(), 2.5},
		{"median of none", Result{}.Median(), math.NaN()},
		{"spread ignores outliers", odd.Spread(), 0.1},
		{"speedup pairs the rounds", fast.Speedup(slow), 3},
		{"speedup over a failure", fast.Speedup(Result{}), math.NaN()},
		{"geometric mean", GeoMean([]float64{1, 4, 16}), 4},
		{"geometric mean with a gap", GeoMean([]float64{1, math.NaN()}), math.NaN()},
		{"geometric mean of none", GeoMean(nil), math.NaN()},
	} {
		if math.IsNaN(c.got) != math.IsNaN(c.want) || math.Abs(c.got-c.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
	if odd.Times[1] != 900 {
		t.Error("the times were reordered")
	}
}

func TestPerItem(t *testing.T) {
	pass := Result{Times: []float64{4000}, Calls: 3, Allocs: 8, Bytes: 40}
	r := pass.Per(4)
	if r.Median() != 1000 || r.Calls != 12 || r.Allocs != 2 || r.Bytes != 10 || r.Throughput(500) != 500 || pass.Times[0] != 4000 {
		t.Errorf("got %+v from %+v", r, pass)
	}
}

func TestGzippedSizeCompressesEachMessageAlone(t *testing.T) {
	message := make([]byte, 1000)
	if one, two := GzippedSize(message), GzippedSize(message, message); one < 18 || one > 50 || two != 2*one {
		t.Errorf("one message takes %d bytes, and two take %d", one, two)
	}
}

func steady(ns float64) Result { return Result{Times: slices.Repeat([]float64{ns}, 5)} }

func TestTies(t *testing.T) {
	for _, c := range []struct {
		name  string
		other Result
		want  bool
	}{
		{"a small gap", steady(109), true},
		{"a clear gap", steady(111), false},
		{"each wins some rounds", Result{Times: []float64{150, 60, 150, 60, 150}}, true},
		{"one stray round", Result{Times: []float64{150, 60, 150, 150, 150}}, false},
		{"a failure", Result{}, false},
	} {
		if steady(100).Ties(c.other) != c.want || c.other.Ties(steady(100)) != c.want {
			t.Errorf("%s: want %v both ways", c.name, c.want)
		}
	}
}

func TestPlacesDoNotChainTies(t *testing.T) {
	got := Places([]Result{steady(116), {}, steady(100), steady(108), steady(500), steady(120)})
	if want := []int{3, 0, 1, 1, 5, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
