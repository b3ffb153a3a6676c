package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/internal/present"
)

// The tables here have a row for each library, and give the time of one call.

// writeLibraries takes heats of one race each.
func writeLibraries(d *draft, heats []result.Heat) {
	t := present.Table{Header: []string{"Library", "Format"}, Labels: 2}
	for _, h := range heats {
		d.chart("colorgroup-"+string(h.Direction), timeChart(h.Races[0].Workload+": "+strings.ToLower(titles[h.Direction]), h))
		t.Header = append(t.Header, titles[h.Direction], "Allocs")
	}
	t.Header = append(t.Header, "Bytes")
	uses := present.Table{Header: []string{"Library", "Module", "Version", "How it is used"}, Labels: 4}
	for _, e := range entrants(heats) {
		row, size := present.Cells(e.Label, e.Format), present.None
		for _, h := range heats {
			allocs := present.None
			if s := h.Races[0].Scores[e.Name]; len(s.Times) > 0 {
				allocs, size = present.Count(s.Allocs), strconv.Itoa(s.Size)
			}
			row = append(row, timeCell(h, h.Races[0], e), present.Cell{Text: allocs})
		}
		t.Rows = append(t.Rows, append(row, present.Cell{Text: size}))
		uses.Add(e.Label, e.Module, e.Version, e.About)
	}
	d.table(t)
	d.folded("Versions, and how each library is used throughout this page", uses)
}

// writeMessages has a table for each workload, with a column for each heat.
func writeMessages(d *draft, heats []result.Heat) {
	for i, first := range heats[0].Races {
		size := first.Scores[heats[0].Entrants[0].Name].Size
		t := present.Table{Header: []string{present.Bytes(float64(size)) + " as JSON"}}
		for _, h := range heats {
			title := titles[h.Direction]
			if h.Suite != heats[0].Suite {
				title = fmt.Sprintf("%s, all %d cores", strings.Split(title, ",")[0], h.Procs)
			}
			t.Header = append(t.Header, title)
		}
		for _, e := range entrants(heats) {
			row := present.Cells(e.Label)
			for _, h := range heats {
				row = append(row, timeCell(h, h.Races[i], e))
			}
			t.Rows = append(t.Rows, row)
		}
		d.table(t)
	}
}

// entrants lists everyone who ran in any of the heats, each after the one that it follows there.
func entrants(heats []result.Heat) (all []result.Entrant) {
	for _, h := range heats {
		next := 0
		for _, e := range h.Entrants {
			if i := slices.Index(all, e); i >= 0 {
				next = i
			} else {
				all = slices.Insert(all, next, e)
			}
			next++
		}
	}
	return all
}

// timeCell gives an entrant's time and, for another library, how many times faster Kiln was.
func timeCell(h result.Heat, r result.Race, e result.Entrant) present.Cell {
	s, ran := r.Scores[e.Name]
	switch {
	case !ran:
		return present.Cell{Text: present.None}
	case s.Problem != "":
		return present.Cell{Text: result.Wrong}
	case e.Kiln:
		return present.Cell{Text: present.Time(s.Median())}
	}
	lead, tie := r.Lead(result.Comparison{Subject: counterpart(h, e), Rivals: []string{e.Name}})
	note, lost := present.Ratio(lead, false), lead < 1 && !tie
	if tie {
		note = "tie"
	} else if lost {
		note += ", beats Kiln"
	}
	return present.Cell{Text: fmt.Sprintf("%s (%s)", present.Time(s.Median()), note), Strong: lost}
}

// counterpart names Kiln's first entrant in another's format, or else its MessagePack.
func counterpart(h result.Heat, other result.Entrant) string {
	if i := slices.IndexFunc(h.Entrants, func(e result.Entrant) bool { return e.Kiln && e.Format == other.Format }); i >= 0 {
		return h.Entrants[i].Name
	}
	return "kiln-msgpack"
}
