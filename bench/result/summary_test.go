package result

import (
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/tool/measure"
)

func TestSummary(t *testing.T) {
	race := func(name, group string, heldOut bool, a, b float64) Race {
		took := func(ns float64) Score { return Score{Result: measure.Result{Times: []float64{ns}}} }
		return Race{Workload: name, Group: group, HeldOut: heldOut, Scores: map[string]Score{"k": took(100), "a": took(a), "b": took(b)}}
	}
	comparisons := []Comparison{{Subject: "k", Rivals: []string{"a", "b"}}, {Subject: "k", Rivals: []string{"b"}}}
	heats := []Heat{
		{Direction: Decode, Comparisons: comparisons, Races: []Race{
			race("g/x", "g", false, 200, 900), race("g/y", "g", true, 900, 800), race("z", "", false, 50, 60),
		}},
		{Direction: Encode, Comparisons: comparisons, Races: []Race{{Workload: "z", Scores: map[string]Score{"k": {Problem: "it lies"}}}}},
	}
	const want = `
		Workload          decode k       encode k
		g/x               2.00 (100 ns)  -
		g/y (held out)    8.00 (100 ns)  -
		z                 0.50 (100 ns)  wrong
		Mean, g           4.00           -
		Mean              2.00           -
		Lowest            0.50           -
		Mean, held out    8.00           -
		Lowest, held out  8.00           -`
	got := Summarize(heats).Table().Text()
	if strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(want), " ") {
		t.Errorf("got:\n%s\nwant:%s", got, want)
	}
}
