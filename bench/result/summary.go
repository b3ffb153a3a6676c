package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/internal/tool/present"
)

// A Summary shows the heats of one suite together. It has a column for each subject
// in each direction, which holds the first of that subject's comparisons.
type Summary []column

type column struct {
	heat       Heat
	comparison Comparison
}

// Summarize takes the heats of one suite.
func Summarize(heats []Heat) (s Summary) {
	for _, h := range heats {
		seen := map[string]bool{}
		for _, c := range h.Comparisons {
			if !seen[c.Subject] {
				s = append(s, column{h, c})
			}
			seen[c.Subject] = true
		}
	}
	return s
}

// Legend says what the cells hold, and against whom.
func (s Summary) Legend() string {
	var pairs []string
	for _, c := range s {
		pair := c.comparison.Subject + " against " + strings.Join(c.comparison.Rivals, " or ")
		if !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	return "Times faster than the fastest rival, and the time of one call: " + strings.Join(pairs, "; ") + "."
}

// Table has a row for each workload, and then the geometric means and the lowest leads.
func (s Summary) Table() present.Table {
	t := present.Table{Header: []string{"Workload"}}
	var races []Race // one for each workload
	for _, c := range s {
		t.Header = append(t.Header, fmt.Sprintf("%s %s", c.heat.Direction, c.comparison.Subject))
		for _, r := range c.heat.Races {
			if find(races, r.Workload) < 0 {
				races = append(races, r)
			}
		}
	}
	addRow := func(label string, cell func(column) present.Cell) {
		row := present.Cells(label)
		for _, c := range s {
			row = append(row, cell(c))
		}
		t.Rows = append(t.Rows, row)
	}
	addFigure := func(label string, figure func([]float64) float64, counts func(Race) bool) {
		addRow(label, func(c column) present.Cell { return c.figure(figure, counts) })
	}

	var groups []string
	for _, r := range races {
		label := r.Workload
		if r.HeldOut {
			label += " (held out)"
		}
		addRow(label, func(c column) present.Cell { return c.cell(r.Workload) })
		if r.Group != "" && !slices.Contains(groups, r.Group) {
			groups = append(groups, r.Group)
		}
	}
	for _, group := range groups {
		addFigure("Mean, "+group, measure.GeoMean, func(r Race) bool { return r.Group == group })
	}
	all, heldOut := func(Race) bool { return true }, func(r Race) bool { return r.HeldOut }
	addFigure("Mean", measure.GeoMean, all)
	addFigure("Lowest", slices.Min, all)
	if slices.ContainsFunc(races, heldOut) {
		addFigure("Mean, held out", measure.GeoMean, heldOut)
		addFigure("Lowest, held out", slices.Min, heldOut)
	}
	return t
}

// cell gives the subject's lead on a workload, and its time.
func (c column) cell(workload string) present.Cell {
	i := find(c.heat.Races, workload)
	if i < 0 {
		return present.Cell{Text: present.None}
	}
	race := c.heat.Races[i]
	score := race.Scores[c.comparison.Subject]
	if score.Problem != "" {
		return present.Cell{Text: Wrong, Strong: true}
	}
	lead, _ := race.Lead(c.comparison)
	cell := ratioCell(lead)
	cell.Text += " (" + present.Time(score.Median()) + ")"
	return cell
}

// figure reduces the leads in the races that count.
func (c column) figure(reduce func([]float64) float64, counts func(Race) bool) present.Cell {
	var leads []float64
	for _, r := range c.heat.Races {
		if counts(r) {
			lead, _ := r.Lead(c.comparison)
			leads = append(leads, lead)
		}
	}
	if len(leads) == 0 {
		return present.Cell{Text: present.None}
	}
	return ratioCell(reduce(leads))
}

// ratioCell is a [LeadCell] without its words.
func ratioCell(lead float64) present.Cell {
	cell := LeadCell(lead, false)
	cell.Text, _, _ = strings.Cut(cell.Text, " ")
	return cell
}

func find(races []Race, workload string) int {
	return slices.IndexFunc(races, func(r Race) bool { return r.Workload == workload })
}
