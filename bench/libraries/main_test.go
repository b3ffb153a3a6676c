package main

import (
	"testing"

	"github.com/kiln/kiln/bench/harness"
)

func TestContestantsAreRight(t *testing.T) { harness.Test(t, &suite) }

func TestTheArrayRowWritesAnArray(t *testing.T) {
	k := kilnMsgpackArray()
	got, err := k.Reuse(nil, k.Own.From(&group{ID: 1, Name: "Reds", Colors: []string{"Red"}}))
	if want := "\x93\x01\xa4Reds\x91\xa3Red"; string(got) != want || err != nil {
		t.Errorf("got %q and error %v, want %q", got, err, want)
	}
}

func BenchmarkSuites(b *testing.B) { harness.Benchmark(b, &suite) }
