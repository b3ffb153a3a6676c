package main

import (
	"testing"

	"github.com/kiln/kiln/bench/harness"
)

func TestContestantsAreRight(t *testing.T) { harness.Test(t, &suite) }

func BenchmarkSuites(b *testing.B) { harness.Benchmark(b, &suite) }
