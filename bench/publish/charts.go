package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/internal/tool/present"
)

// speedChart shows each entrant's mean throughput.
func speedChart(title string, h result.Heat) present.Chart {
	c := present.Chart{Title: title, Note: fmt.Sprintf("MB/s, geometric mean of %d workloads. Longer is faster.", len(h.Races))}
	for _, e := range h.Entrants {
		speed := h.MeanSpeed(e.Name)
		c.Bars = addBar(c.Bars, present.Bar{Label: e.Label, Value: speed, Text: present.Number(speed), Accent: e.Kiln})
	}
	slices.Reverse(c.Bars)
	return c
}

// leadChart shows speeds against one entrant's, since megabytes differ between formats.
func leadChart(title string, h result.Heat, yardstick string) present.Chart {
	c := present.Chart{Title: title, Note: fmt.Sprintf("Times the speed of %s, geometric mean of %d workloads. Longer is faster.", yardstick, len(h.Races))}
	for _, e := range h.Entrants {
		lead := h.MeanLead(result.Comparison{Subject: e.Name, Rivals: []string{yardstick}})
		c.Bars = addBar(c.Bars, present.Bar{Label: e.Label, Value: lead, Text: present.Ratio(lead, false), Accent: e.Kiln})
	}
	slices.Reverse(c.Bars)
	return c
}

// timeChart shows the times of a heat's one race.
func timeChart(title string, h result.Heat) present.Chart {
	c := present.Chart{Title: title, Note: "Time of one call. Shorter is faster."}
	for _, e := range h.Entrants {
		s := h.Races[0].Scores[e.Name]
		c.Bars = addBar(c.Bars, present.Bar{Label: e.Label, Value: s.Median(), Spread: s.Spread(), Text: present.Time(s.Median()), Accent: e.Kiln})
	}
	if len(c.Bars) > 0 {
		c.Max = 4 * c.Bars[len(c.Bars)/2].Value // the slowest would flatten all others
	}
	return c
}

// addBar keeps bars in ascending order, and leaves out an entrant that was not timed.
func addBar(bars []present.Bar, bar present.Bar) []present.Bar {
	if math.IsNaN(bar.Value) {
		return bars
	}
	i, _ := slices.BinarySearchFunc(bars, bar, func(a, b present.Bar) int { return cmp.Compare(a.Value, b.Value) })
	return slices.Insert(bars, i, bar)
}
