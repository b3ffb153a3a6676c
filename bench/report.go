package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/measure"
)

// smallSize is the size below which a time per call says more than a throughput.
const smallSize = 1000

// printHeat prints a heat's tables, given the outcome on each of its workloads.
func printHeat(out io.Writer, h heat, outcomes []outcome) {
	fmt.Fprintf(out, "\n## %s: %s\n", h.suite.title, h.direction)
	speedTable(h, outcomes).print(out)
	leadTable(h, outcomes).print(out)
	allocationTable(h, outcomes).print(out)
	for _, c := range h.contestants {
		for i, o := range outcomes {
			if err := o[c.name].Err; err != nil {
				fmt.Fprintf(out, "\n%s is not timed on %s: %v\n", c.name, h.workloads[i].Name, err)
			}
		}
	}
}

func speedTable(h heat, outcomes []outcome) table {
	t := table{append(header("MB/s, or time", h), "geomean MB/s")}
	for _, c := range h.contestants {
		row := scoreRow(c, outcomes, func(s score) string {
			if s.size < smallSize {
				return fmt.Sprintf("%.0f ns ±%.0f%%", s.Median(), 100*s.Spread())
			}
			return fmt.Sprintf("%.0f ±%.0f%%", s.throughput(), 100*s.Spread())
		})
		var throughputs []float64
		for _, o := range outcomes {
			throughputs = append(throughputs, o[c.name].throughput())
		}
		t = append(t, append(row, formatKnown("%.0f", measure.GeoMean(throughputs))))
	}
	return t
}

// leadTable has a row for each comparison whose subject ran beside any of its rivals.
func leadTable(h heat, outcomes []outcome) table {
	absent := func(name string) bool {
		return !slices.ContainsFunc(h.contestants, func(c contestant) bool { return c.name == name })
	}
	t := table{append(header("times faster", h), "geomean")}
	for _, c := range h.suite.comparisons {
		rivals := slices.DeleteFunc(slices.Clone(c.rivals), absent)
		if absent(c.subject) || len(rivals) == 0 {
			continue
		}
		row := []string{c.subject + " than " + rivals[0]}
		if len(rivals) > 1 {
			row[0] = c.subject + " than the best of " + strings.Join(rivals, ", ")
		}
		var leads []float64
		for _, o := range outcomes {
			leads = append(leads, o.lead(c))
		}
		for _, lead := range append(leads, measure.GeoMean(leads)) {
			row = append(row, formatKnown("%.2f", lead))
		}
		t = append(t, row)
	}
	return t
}

func allocationTable(h heat, outcomes []outcome) table {
	t := table{header("allocations (bytes)", h)}
	for _, c := range h.contestants {
		t = append(t, scoreRow(c, outcomes, func(s score) string {
			return fmt.Sprintf("%.0f (%s)", s.Allocs, formatBytes(s.Bytes))
		}))
	}
	return t
}

func header(corner string, h heat) []string {
	row := []string{corner}
	for _, w := range h.workloads {
		row = append(row, w.Name)
	}
	return row
}

func scoreRow(c contestant, outcomes []outcome, format func(score) string) []string {
	row := []string{c.name}
	for _, o := range outcomes {
		if s := o[c.name]; s.Err != nil {
			row = append(row, "wrong")
		} else {
			row = append(row, format(s))
		}
	}
	return row
}

func formatKnown(format string, v float64) string {
	if math.IsNaN(v) {
		return "-"
	}
	return fmt.Sprintf(format, v)
}

func formatBytes(n float64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", n/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%.0f kB", n/1e3)
	}
	return fmt.Sprintf("%.0f B", n)
}
