package measure

import (
	"cmp"
	"slices"
)

// TieMargin is the gap between two times that says nothing about their code:
// its placement in memory alone can move a time by as much.
const TieMargin = 0.10

// Ties reports whether two results of one race cannot be told apart: their gap is under
// [TieMargin], or each won at least a quarter of the rounds. A failure ties with nothing.
func (r Result) Ties(other Result) bool {
	ratios := r.speedups(other)
	median := quantile(ratios, 0.5)
	return max(median, 1/median) < 1+TieMargin || quantile(ratios, 0.25) <= 1 && 1 <= quantile(ratios, 0.75)
}

// Places ranks the results of one race from 1, as in sport: those that tie with the
// fastest of a group share its place, and the next places are skipped. A failure has place 0.
func Places(results []Result) []int {
	var order []int
	for i, r := range results {
		if len(r.Times) > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(results[a].Median(), results[b].Median()) })

	places := make([]int, len(results))
	leader := 0
	for rank, i := range order {
		if !results[i].Ties(results[order[leader]]) {
			leader = rank
		}
		places[i] = leader + 1
	}
	return places
}
