package main

import (
	"slices"
	"testing"

	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/internal/test/shareddata"
)

func TestContestantsAreRight(t *testing.T) {
	shareddata.Path(t, "corpus")
	harness.Test(t, suites...)
}

// A misspelt name would silently drop a row, or a rival.
func TestComparisonsNameContestants(t *testing.T) {
	known := []string{"jsonv2"} // which needs Go 1.27
	for _, s := range suites {
		for _, c := range s.Contestants {
			known = append(known, c.Name)
		}
	}
	for _, s := range suites {
		for _, c := range s.Comparisons {
			for _, name := range append([]string{c.Subject}, c.Rivals...) {
				if !slices.Contains(known, name) {
					t.Errorf("%s: %q names no contestant", c.Title, name)
				}
			}
		}
	}
}

func BenchmarkSuites(b *testing.B) {
	shareddata.Path(b, "corpus")
	harness.Benchmark(b, suites...)
}
