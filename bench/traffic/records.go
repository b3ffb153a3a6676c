package traffic

import (
	"maps"
	"slices"

	"github.com/kiln/kiln/bench/workload/corpus"
)

// The functions here pick the records of the corpus's documents.

// tweetsOf returns the statuses, and those that they repeat.
func tweetsOf(t corpus.Twitter) (all []corpus.Status) {
	for _, status := range t.Statuses {
		all = append(all, status)
		if status.RetweetedStatus != nil {
			all = append(all, *status.RetweetedStatus)
		}
	}
	return distinct(all, func(s corpus.Status) int64 { return s.ID })
}

func usersOf(t corpus.Twitter) (all []corpus.User) {
	for _, status := range tweetsOf(t) {
		all = append(all, status.User)
	}
	return distinct(all, func(u corpus.User) int64 { return u.ID })
}

func performancesOf(c corpus.Catalog) []corpus.Performance { return c.Performances }

func eventsOf(c corpus.Catalog) (all []corpus.Event) {
	for _, id := range slices.Sorted(maps.Keys(c.Events)) {
		all = append(all, c.Events[id])
	}
	return all
}

func entriesOf(b corpus.Bundle) []corpus.Entry { return spaced(b.Entry, rotation/2) }

func filesOf(t corpus.SourceTree) []corpus.SourceNode { return spaced(leaves(*t.Tree), rotation) }

func leaves(node corpus.SourceNode) (all []corpus.SourceNode) {
	if len(node.Kids) == 0 {
		return append(all, node)
	}
	for _, kid := range node.Kids {
		all = append(all, leaves(kid)...)
	}
	return all
}

// distinct keeps the first record with each ID.
func distinct[T any](records []T, id func(T) int64) (kept []T) {
	seen := map[int64]bool{}
	for _, r := range records {
		if !seen[id(r)] {
			kept = append(kept, r)
		}
		seen[id(r)] = true
	}
	return kept
}

// spaced returns up to n records, evenly spaced.
func spaced[T any](records []T, n int) []T {
	kept := make([]T, min(n, len(records)))
	for i := range kept {
		kept[i] = records[i*len(records)/len(kept)]
	}
	return kept
}
