package harness

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
)

// A selection is comma-separated lists of names. An empty list selects all.
type selection struct {
	suites, directions, workloads, contestants string
}

// plan returns the heats to run.
func (sel selection) plan(suites []*Suite) ([]heat, error) {
	if err := sel.check(suites); err != nil {
		return nil, err
	}
	var heats []heat
	for _, s := range suites {
		for _, d := range s.Directions {
			selected := func(w workload.Workload) bool {
				return listed(sel.workloads, w.Name) && (d == result.Decode || !w.DecodeOnly)
			}
			h := heat{
				suite:       s,
				direction:   d,
				workloads:   filter(s.Workloads, selected),
				contestants: filter(s.Contestants, func(c Contestant) bool { return listed(sel.contestants, c.Name) && c.runs(d) }),
			}
			if listed(sel.suites, s.Name) && listed(sel.directions, string(d)) && len(h.workloads) > 0 && len(h.contestants) > 0 {
				heats = append(heats, h)
			}
		}
	}
	if len(heats) == 0 {
		return nil, errors.New("none of those contestants runs on those workloads, in those suites and directions")
	}
	return heats, nil
}

func (sel selection) check(suites []*Suite) error {
	var suiteNames, directions, workloads, contestants []string
	for _, d := range result.Directions {
		directions = append(directions, string(d))
	}
	for _, s := range suites {
		suiteNames = append(suiteNames, s.Name)
		for _, w := range s.Workloads {
			workloads = append(workloads, w.Name)
		}
		for _, c := range s.Contestants {
			contestants = append(contestants, c.Name)
		}
	}
	return errors.Join(
		checkNames("suite", sel.suites, suiteNames),
		checkNames("direction", sel.directions, directions),
		checkNames("workload", sel.workloads, workloads),
		checkNames("contestant", sel.contestants, contestants))
}

func checkNames(kind, list string, known []string) error {
	for wanted := range strings.SplitSeq(list, ",") {
		if list != "" && !slices.Contains(known, wanted) {
			slices.Sort(known)
			return fmt.Errorf("unknown %s %q: choose from %s", kind, wanted, strings.Join(slices.Compact(known), ", "))
		}
	}
	return nil
}

func listed(list, name string) bool {
	return list == "" || slices.Contains(strings.Split(list, ","), name)
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
