package result

import (
	"testing"

	"github.com/kiln/kiln/internal/tool/measure"
)

func TestTables(t *testing.T) {
	took := func(ns float64, size int) Score {
		return Score{Result: measure.Result{Times: []float64{0.9 * ns, ns, 1.1 * ns}, Allocs: 2, Bytes: float64(size)}, Size: size}
	}
	h := Heat{
		Direction: Decode,
		Entrants:  []Entrant{{Name: "a", Label: "A"}, {Name: "b", Label: "B"}, {Name: "c", Label: "C"}},
		Comparisons: []Comparison{
			{"A against the best", "a", []string{"b", "c", "absent"}},
			{"A against C", "a", []string{"c"}},
			{"B against A", "b", []string{"a"}},
		},
		Races: []Race{
			{Workload: "small", Scores: map[string]Score{"a": took(100, 100), "b": took(400, 100), "c": took(105, 100)}},
			{Workload: "large", Scores: map[string]Score{"a": took(5e5, 2e6), "b": took(2e6, 2e6), "c": {Problem: "it <lies>"}}},
		},
	}
	const want = `
Speed       small     large  Mean
A      100 ns ±5%  4000 ±5%  2000
B      400 ns ±5%  1000 ±5%   500
C      105 ns ±5%     wrong     -
Lead                        small          large           Mean
A against the best     1.05 (tie)           4.00           2.05
A against C            1.05 (tie)              -              -
B against A         0.25 (slower)  0.25 (slower)  0.25 (slower)
Allocations      small        large
A            2 (100 B)  2 (2.00 MB)
B            2 (100 B)  2 (2.00 MB)
C            2 (100 B)        wrong
C is not timed on large (decode): it \<lies\>

`
	got := "\n" + h.SpeedTable("Speed").Text() + h.LeadTable("Lead").Text() + h.AllocationTable("Allocations").Text() + h.Problems()
	if got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

func TestGrowthTable(t *testing.T) {
	score := Score{Result: measure.Result{Times: []float64{200}}, OneCore: measure.Result{Times: []float64{300}}}
	h := Heat{Entrants: []Entrant{{Name: "a", Label: "A"}}, Races: []Race{{Workload: "small", Scores: map[string]Score{"a": score}}}}
	const want = `
Cores                     small
A      300 ns to 200 ns (1.50×)
`
	if got := "\n" + h.GrowthTable("Cores").Text(); got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}
