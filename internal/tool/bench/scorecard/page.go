package scorecard

import (
	_ "embed"
	"html/template"
	"io"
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
	Changes  []string
	Legend   []string
}

type titledTable struct {
	Title string
	present.Table
}

// HTML writes the report as one page, which has no scripts and loads nothing.
func HTML(w io.Writer, r *trial.Report) error {
	p := page{Report: r, Data: samplesPhrase(r.Samples), Findings: findings(r), NotTimed: notTimed(r), Changes: changeNotes(r), Legend: legend}
	var further []present.Chart // of the races that flags ask for
	for _, race := range r.Races {
		p.Tables = append(p.Tables, titledTable{heading(race), raceTable(r, race)})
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
	chart := present.Chart{Title: heading(race), Note: "Time for one value. Shorter is better."}
	if baseline, ok := race.Score(trial.Baseline); ok {
		chart.Max, chart.Note = outlier*baseline.Time, "Time for one value, and speed against "+trial.Baseline+". Shorter is better."
	}
	for _, s := range race.Scores {
		bar := present.Bar{Label: s.Name, Value: s.Time, Spread: s.Spread, Text: present.Time(s.Time), Accent: r.Contestant(s.Name).Kiln}
		if s.Speedup > 0 && s.Name != trial.Baseline {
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
