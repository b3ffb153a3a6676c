package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/bench/workload"
)

// A plan is the heats to run.
type plan []heat

// newPlan selects heats by comma-separated lists of names. An empty list selects all.
func newPlan(suiteNames, directionNames, workloadNames, contestantNames string) (plan, error) {
	var everyone []contestant
	for _, s := range suites {
		everyone = append(everyone, s.contestants...)
	}
	chosenSuites, errSuites := choose("suite", suiteNames, suites, func(s *suite) string { return s.name })
	chosenDirections, errDirections := choose("direction", directionNames, directions, func(d direction) string { return string(d) })
	workloads, errWorkloads := choose("workload", workloadNames, workload.All, func(w workload.Workload) string { return w.Name })
	_, errContestants := choose("contestant", contestantNames, everyone, func(c contestant) string { return c.name })
	if err := errors.Join(errSuites, errDirections, errWorkloads, errContestants); err != nil {
		return nil, err
	}

	var p plan
	for _, s := range chosenSuites {
		for _, d := range chosenDirections {
			if !slices.Contains(s.directions, d) {
				continue
			}
			h := heat{suite: s, direction: d, workloads: workloads}
			for _, c := range s.contestants {
				if listed(contestantNames, c.name) && (d != decode || c.unmarshal != nil) {
					h.contestants = append(h.contestants, c)
				}
			}
			if len(h.contestants) > 0 {
				p = append(p, h)
			}
		}
	}
	if len(p) == 0 {
		return nil, errors.New("none of those contestants runs in those suites and directions")
	}
	return p, nil
}

// choose returns the items whose names are in the list, or an error if it has any other name.
func choose[T any](kind, list string, items []T, name func(T) string) ([]T, error) {
	var chosen []T
	var known []string
	for _, item := range items {
		if listed(list, name(item)) {
			chosen = append(chosen, item)
		}
		if !slices.Contains(known, name(item)) {
			known = append(known, name(item))
		}
	}
	for wanted := range strings.SplitSeq(list, ",") {
		if list != "" && !slices.Contains(known, wanted) {
			return nil, fmt.Errorf("unknown %s %q: choose from %s", kind, wanted, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

func listed(list, name string) bool {
	return list == "" || slices.Contains(strings.Split(list, ","), name)
}
