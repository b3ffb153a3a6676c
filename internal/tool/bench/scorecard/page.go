package scorecard

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"sync"

	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/present"
)

//go:embed page.html
var pageSource string

// pageTemplate is parsed on first use, which spares the tool's other commands.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"plain":  present.Plain,
		"inline": func(c present.Chart) template.HTML { return template.HTML(c.Inline()) }, // a chart escapes its own text
	}).Parse(pageSource))
})

// A page is what the template shows.
type page struct {
	*trial.Report
	Data     string
	Findings []finding
	Charts   []present.Chart
	Tables   []titledTable
	NotTimed []trial.Contestant
	Notes    []string
	Legend   []string
}

type titledTable struct {
	Title string
	present.Table
}

// HTML writes the report as one page, which has no scripts and loads nothing.
func HTML(w io.Writer, r *trial.Report) error {
	p := page{Report: r, Data: samplesPhrase(r.Samples), Findings: findings(r), NotTimed: notTimed(r), Legend: legend}
	p.Notes = slices.Concat(encodingNotes(r), changeNotes(r))
	var further []present.Chart // of the races that flags ask for
	for _, race := range r.Races {
		p.Tables = append(p.Tables, titledTable{tableHeading(race), raceTable(r, race)})
		if race.Parallel || race.Direction == trial.ReadDecode {
			further = append(further, timeChart(r, race))
		} else {
			p.Charts = append(p.Charts, timeChart(r, race))
		}
	}
	if len(r.Races) > 0 {
		p.Charts = append(p.Charts,
			sizeChart(r, "Size", func(c trial.Contestant) float64 { return c.Size }),
			sizeChart(r, "Size with gzip", func(c trial.Contestant) float64 { return c.GzippedSize }))
	}
	p.Charts = append(p.Charts, further...)
	return pageTemplate().Execute(w, p)
}

// outlier is how many times the baseline's figure a bar may show before it is broken off.
const outlier = 2

func timeChart(r *trial.Report, race trial.Race) present.Chart {
	chart := present.Chart{Title: heading(race), Note: "Time for one value, and speed against " + race.Baseline + ". Shorter is better."}
	if baseline, ok := race.Score(trial.Baseline); ok { // a faster baseline would cut most bars short
		chart.Max = outlier * baseline.Time
	}
	for _, s := range race.Scores {
		c := r.Contestant(s.Name)
		bar := present.Bar{Label: markedName(c), Value: s.Time, Spread: s.Spread, Text: present.Time(s.Time), Accent: c.Kiln}
		if s.Name != race.Baseline {
			bar.Text += " · " + speed(s)
		}
		chart.Bars = append(chart.Bars, bar)
	}
	return chart
}

func sizeChart(r *trial.Report, title string, size func(trial.Contestant) float64) present.Chart {
	chart := present.Chart{Title: title, Note: "Bytes for one value. Shorter is better.", Max: outlier * size(r.Contestant(trial.Baseline))}
	for _, c := range bySize(r, size) {
		chart.Bars = append(chart.Bars, present.Bar{Label: c.Name, Value: size(c), Text: present.Bytes(size(c)), Accent: c.Kiln})
	}
	return chart
}

// A finding is a headline figure of the page.
type finding struct{ Topic, Figure, Meaning string }

// findings answers two questions: what changing only the import gains, and what is best of all.
func findings(r *trial.Report) (all []finding) {
	var best []finding
	for _, race := range r.Races {
		if race.Parallel || race.Direction == trial.ReadDecode {
			continue
		}
		if s, ok := race.Score(trial.KilnJSON); ok && race.Baseline == trial.Baseline {
			all = append(all, against(finding{Topic: heading(race) + " JSON with Kiln"}, s))
		}
		best = append(best, fastest(race))
	}
	return slices.Concat(all, best, smallest(r))
}

func against(f finding, s trial.Score) finding {
	switch {
	case s.Tie:
		f.Figure, f.Meaning = "A tie", "with "+trial.Baseline
	case s.Speedup < 1:
		f.Figure, f.Meaning = present.Ratio(1/s.Speedup, false)+" slower", "than "+trial.Baseline
	default:
		f.Figure, f.Meaning = present.Ratio(s.Speedup, false), "as fast as "+trial.Baseline+", in the same format"
	}
	return f
}

func fastest(race trial.Race) finding {
	winners := placed(race, 1)
	f := finding{"Fastest to " + string(race.Direction), present.Time(race.Scores[0].Time), winners[0]}
	if len(winners) > 1 {
		f.Meaning += ", tied with " + list(winners[1:])
	}
	return f
}

func smallest(r *trial.Report) []finding {
	sized := bySize(r, func(c trial.Contestant) float64 { return c.Size })
	if len(sized) == 0 {
		return nil
	}
	var winners []string
	for _, c := range sized {
		if c.Size == sized[0].Size {
			winners = append(winners, c.Name)
		}
	}
	f := finding{"Smallest message", present.Bytes(sized[0].Size), list(winners)}
	if baseline := r.Contestant(trial.Baseline); baseline.Status == trial.Timed && !slices.Contains(winners, trial.Baseline) {
		f.Meaning += fmt.Sprintf(": %.0f%% of the JSON", 100*sized[0].Size/baseline.Size)
	}
	return []finding{f}
}

// bySize returns the timed contestants, the smallest first.
func bySize(r *trial.Report, size func(trial.Contestant) float64) []trial.Contestant {
	timed := slices.DeleteFunc(slices.Clone(r.Contestants), func(c trial.Contestant) bool { return c.Status != trial.Timed })
	slices.SortStableFunc(timed, func(a, b trial.Contestant) int { return cmp.Compare(size(a), size(b)) })
	return timed
}
