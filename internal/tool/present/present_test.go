package present

import (
	"encoding/xml"
	"math"
	"slices"
	"testing"
)

func TestUnits(t *testing.T) {
	nan := math.NaN()
	for _, c := range [][2]string{
		{Number(9.996), "10.0"}, {Number(9876.5), "9876"}, {Number(math.Inf(1)), None},
		{Count(0.004), "0"}, {Count(2.01), "2"}, {Count(2.5), "2.5"}, {Count(1204.4), "1204"}, {Count(nan), None},
		{Time(87.12), "87.1 ns"}, {Time(999.7), "1.00 µs"}, {Time(2.5e12), "2500 s"}, {Time(nan), None},
		{Bytes(0), "0 B"}, {Bytes(999.4), "999 B"}, {Bytes(1204), "1.20 kB"}, {Bytes(nan), None},
		{Spread(0.034), "±3%"}, {Spread(nan), None},
		{Ratio(2.314, false), "2.31×"}, {Ratio(1.04, true), "1.04× (tie)"}, {Ratio(0.0042, false), "0.0042×"}, {Ratio(nan, false), None},
		{Plain("a\x1b[2J\n\u202eé 日\xff"), `a\x1b[2J\n\u202eé 日` + "\ufffd"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestTable(t *testing.T) {
	table := Table{Header: []string{"name", "time", "n"}, Rows: [][]Cell{{{Text: "kiln", Strong: true}, {Text: "1 µs"}, {Text: "2"}}}}
	table.Add("a|<b>\n", "10 ms")
	const text = `name      time  n
kiln      1 µs  2
a|<b>\n  10 ms
`
	const markdown = `| name        |  time |   n |
| ----------- | ----: | --: |
| **kiln**    |  1 µs |   2 |
| a\|\<b\>\\n | 10 ms |     |
`
	if got := table.Text(); got != text {
		t.Errorf("as text:\n%s", got)
	}
	if got := table.Markdown(); got != markdown {
		t.Errorf("as Markdown:\n%s", got)
	}
}

type picture struct {
	Label string   `xml:"aria-label,attr"`
	Texts []string `xml:"text"`
	Rects []struct {
		Class string `xml:"class,attr"`
		Width string `xml:"width,attr"`
	} `xml:"rect"`
	Lines []struct {
		From string `xml:"x1,attr"`
		To   string `xml:"x2,attr"`
	} `xml:"line"`
}

func parse(t *testing.T, svg string) (p picture) {
	t.Helper()
	if err := xml.Unmarshal([]byte(svg), &p); err != nil {
		t.Fatalf("%v in:\n%s", err, svg)
	}
	return p
}

func TestBarsAreToScale(t *testing.T) {
	p := parse(t, Chart{Max: 200, Bars: []Bar{
		{Value: 50, Accent: true}, {Value: 100, Spread: 0.1}, {Value: math.NaN()}, {Value: 0}, {Value: 9000, Spread: 0.1},
	}}.Inline())
	var got []string
	for _, r := range p.Rects {
		got = append(got, r.Class+" "+r.Width)
	}
	if want := []string{"accent 25.0%", "bar 50.0%", "bar 100.0%", "paper 3", "paper 3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(p.Lines) != 1 || p.Lines[0].From != "45.0%" || p.Lines[0].To != "55.0%" {
		t.Errorf("the whiskers are %v", p.Lines)
	}
}

func TestChartKeepsTextAsText(t *testing.T) {
	const text, shown = "\"><script>&%d\x00", `"><script>&%d\x00`
	c := Chart{Title: text, Note: text, Bars: []Bar{{Label: text, Value: 1, Text: text}}}
	for svg, count := range map[string]int{c.SVG(): 4, c.Inline(): 2} {
		if p := parse(t, svg); p.Label != shown || !slices.Equal(p.Texts, slices.Repeat([]string{shown}, count)) {
			t.Errorf("got %+v", p)
		}
	}
}
