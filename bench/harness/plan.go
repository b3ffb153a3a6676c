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
	suites, directions, workloads, formats, contestants string

	full    bool // whether extra contestants run without being named
	heldOut bool // whether the workloads that are held out run
}

// plan returns the heats to run.
func (sel selection) plan(suites []*Suite) ([]heat, error) {
	if err := sel.check(suites); err != nil {
		return nil, err
	}
	var heats []heat
	for _, s := range suites {
		for _, d := range s.Directions {
			h := heat{
				suite:       s,
				direction:   d,
				workloads:   filter(s.Workloads, func(w workload.Workload) bool { return sel.hasWorkload(w) && (d == result.Decode || !w.DecodeOnly) }),
				contestants: filter(s.Contestants, func(c Contestant) bool { return sel.hasContestant(s, c) && c.runs(d) }),
			}
			if listed(sel.suites, s.Name) && listed(sel.directions, string(d)) && len(h.workloads) > 0 && len(h.contestants) > 0 {
				heats = append(heats, h)
			}
		}
	}
	if len(heats) == 0 {
		return nil, errors.New("none of those contestants runs on those workloads, in those suites and directions; a workload that is held out needs -heldout")
	}
	return heats, nil
}

func (sel selection) hasWorkload(w workload.Workload) bool {
	return (sel.heldOut || !w.HeldOut) && slices.ContainsFunc(namesOf(w), func(name string) bool { return listed(sel.workloads, name) })
}

// namesOf returns the names that select a workload: its own, and in a group each part of that.
func namesOf(w workload.Workload) []string { return append(strings.Split(w.Name, "/"), w.Name) }

func (sel selection) hasContestant(s *Suite, c Contestant) bool {
	if !listed(sel.contestants, c.Name) || c.Extra && !sel.full && sel.contestants == "" {
		return false
	}
	// A rival comes along from another format, as msgp does for CBOR.
	return slices.ContainsFunc(s.Contestants, func(subject Contestant) bool {
		pairs := func(p result.Comparison) bool { return p.Subject == subject.Name && slices.Contains(p.Rivals, c.Name) }
		return listed(sel.formats, formatName(subject)) && (subject.Name == c.Name || slices.ContainsFunc(s.Comparisons, pairs))
	})
}

// formatName spells a contestant's format as Kiln's packages do.
func formatName(c Contestant) string {
	return strings.Replace(strings.ToLower(c.Format), "messagepack", "msgpack", 1)
}

func (sel selection) check(suites []*Suite) error {
	var suiteNames, directions, workloads, formats, contestants []string
	for _, d := range result.Directions {
		directions = append(directions, string(d))
	}
	for _, s := range suites {
		suiteNames = append(suiteNames, s.Name)
		for _, w := range s.Workloads {
			workloads = append(workloads, namesOf(w)...)
		}
		for _, c := range s.Contestants {
			formats = append(formats, formatName(c))
			contestants = append(contestants, c.Name)
		}
	}
	return errors.Join(
		checkNames("suite", sel.suites, suiteNames),
		checkNames("direction", sel.directions, directions),
		checkNames("workload", sel.workloads, workloads),
		checkNames("format", sel.formats, formats),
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
