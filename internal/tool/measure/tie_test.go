package measure

import (
	"slices"
	"testing"
)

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
