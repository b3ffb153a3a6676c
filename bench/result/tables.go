package result

import (
	"fmt"
	"math"
	"strings"

	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/internal/tool/present"
)

// smallSize is the size below which a time per call says more than a throughput.
const smallSize = 1000

// Wrong stands in place of the figures of an entrant whose results were not right.
const Wrong = "wrong"

// SpeedTable gives each entrant's throughput on each workload.
func (h Heat) SpeedTable(corner string) present.Table {
	t := present.Table{Header: append(h.Header(corner), "Mean")}
	for _, e := range h.Entrants {
		row := h.scoreRow(e, func(s Score) string {
			if s.Size < smallSize {
				return present.Time(s.Median()) + " " + present.Spread(s.Spread())
			}
			return present.Number(s.Speed()) + " " + present.Spread(s.Spread())
		})
		t.Add(append(row, present.Number(h.MeanSpeed(e.Name)))...)
	}
	return t
}

// AllocationTable gives the allocations of one call, and their size.
func (h Heat) AllocationTable(corner string) present.Table {
	t := present.Table{Header: h.Header(corner)}
	for _, e := range h.Entrants {
		t.Add(h.scoreRow(e, func(s Score) string {
			return fmt.Sprintf("%s (%s)", present.Count(s.Allocs), present.Bytes(s.Bytes))
		})...)
	}
	return t
}

// GrowthTable gives how many times its throughput on one core each entrant had on all of them.
func (h Heat) GrowthTable(corner string) present.Table {
	t := present.Table{Header: h.Header(corner)}
	for _, e := range h.Entrants {
		t.Add(h.scoreRow(e, func(s Score) string {
			return fmt.Sprintf("%s to %s (%s)", present.Time(s.OneCore.Median()), present.Time(s.Median()), present.Ratio(s.Speedup(s.OneCore), false))
		})...)
	}
	return t
}

// LeadTable has a row for each comparison.
func (h Heat) LeadTable(corner string) present.Table {
	t := present.Table{Header: append(h.Header(corner), "Mean")}
	for _, c := range h.Comparisons {
		t.Rows = append(t.Rows, h.LeadRow(c))
	}
	return t
}

// LeadRow gives a comparison's title, its lead on each workload, and their mean.
func (h Heat) LeadRow(c Comparison) []present.Cell {
	row := present.Cells(c.Title)
	for _, r := range h.Races {
		row = append(row, LeadCell(r.Lead(c)))
	}
	mean := h.MeanLead(c)
	return append(row, LeadCell(mean, max(mean, 1/mean) < 1+measure.TieMargin))
}

// LeadCell writes how many times faster Kiln is, and makes a loss stand out.
func LeadCell(lead float64, tie bool) present.Cell {
	switch text := fmt.Sprintf("%.2f", lead); {
	case math.IsNaN(lead):
		return present.Cell{Text: present.None}
	case tie:
		return present.Cell{Text: text + " (tie)"}
	case lead < 1:
		return present.Cell{Text: text + " (slower)", Strong: true}
	default:
		return present.Cell{Text: text}
	}
}

// Problems says, in paragraphs of Markdown, why entrants were not timed.
func (h Heat) Problems() string {
	var b strings.Builder
	for _, e := range h.Entrants {
		for _, r := range h.Races {
			if problem := r.Scores[e.Name].Problem; problem != "" {
				fmt.Fprintf(&b, "%s\n\n", present.Escape(fmt.Sprintf("%s is not timed on %s (%s): %s", e.Label, r.Workload, h.Direction, problem)))
			}
		}
	}
	return b.String()
}

// Header returns a corner's text and the workloads' names.
func (h Heat) Header(corner string) []string {
	row := []string{corner}
	for _, r := range h.Races {
		row = append(row, r.Workload)
	}
	return row
}

func (h Heat) scoreRow(e Entrant, format func(Score) string) []string {
	row := []string{e.Label}
	for _, r := range h.Races {
		if s := r.Scores[e.Name]; s.Problem != "" {
			row = append(row, Wrong)
		} else {
			row = append(row, format(s))
		}
	}
	return row
}
