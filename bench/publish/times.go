package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/internal/tool/present"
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
	for i := range heats[0].Comparisons {
		d.table(rivalTable(heats, i))
	}
	d.table(uses)
}

// rivalTable has a row for each heat's outcome of one comparison, which names the fastest rival.
func rivalTable(heats []result.Heat, comparison int) present.Table {
	t := present.Table{Header: []string{heats[0].Comparisons[comparison].Title, "Library", "Its time", "Kiln's time", "Times faster"}, Labels: 2}
	for _, h := range heats {
		c, r := h.Comparisons[comparison], h.Races[0]
		rival, label := r.FastestRival(c), present.None
		if i := slices.IndexFunc(h.Entrants, func(e result.Entrant) bool { return e.Name == rival }); i >= 0 {
			label = h.Entrants[i].Label
		}
		row := present.Cells(titles[h.Direction], label, present.Time(r.Scores[rival].Median()), present.Time(r.Scores[c.Subject].Median()))
		t.Rows = append(t.Rows, append(row, result.LeadCell(r.Lead(c))))
	}
	return t
}

// writeSizes has a table for each workload, with a column for each heat.
func writeSizes(d *draft, heats []result.Heat) {
	for i, first := range heats[0].Races {
		size := first.Scores[heats[0].Entrants[0].Name].Size
		t := present.Table{Header: []string{present.Bytes(float64(size)) + " as JSON"}}
		for _, h := range heats {
			t.Header = append(t.Header, titles[h.Direction])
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

func writeCores(d *draft, heats []result.Heat) {
	for _, h := range heats {
		d.table(h.GrowthTable(fmt.Sprintf("%s: from 1 core to %d", titles[h.Direction], h.Procs)))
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
