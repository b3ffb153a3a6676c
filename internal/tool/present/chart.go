package present

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// A Chart is a list of horizontal bars that start at zero.
type Chart struct {
	Title string
	Note  string // the unit, and whether longer or shorter is better
	Bars  []Bar
	// Max, if set, is where the axis ends. A longer bar is drawn broken off, so that it does not flatten the others.
	Max float64
}

// A Bar is one contestant's figure.
type Bar struct {
	Label  string
	Value  float64 // NaN draws no bar, and Text can say why
	Spread float64 // as a fraction of Value, drawn as a whisker
	Text   string  // the figure, as it is to be read
	Accent bool    // in colour, among grey ones
}

// A chart paints its own background, so it is legible even where a site's theme differs from the system's.
const chartStyle = `<style>
.chart{font:13px -apple-system,BlinkMacSystemFont,"Segoe UI",Helvetica,Arial,sans-serif;--paper:#fff;--ink:#1f2328;--faint:#59636e;--bar:#a5afba;--accent:#d9590f}
@media (prefers-color-scheme:dark){.chart{--paper:#0d1117;--ink:#f0f6fc;--faint:#9198a1;--bar:#59636e;--accent:#f0883e}}
.chart text{fill:var(--ink)}.chart .faint{fill:var(--faint)}.chart .strong{font-weight:600}
.chart .paper{fill:var(--paper)}.chart .bar{fill:var(--bar)}.chart .accent{fill:var(--accent)}.chart line{stroke:var(--ink)}
</style>
`

// SVG returns a file of fixed width, for an image in Markdown, in the reader's light or dark colours.
func (c Chart) SVG() string {
	const (
		total, margin, gap = 800, 16, 8
		top, pitch         = 64, 22
		letter             = 7.4 // a generous mean width, since the reader's font is not known
	)
	var labels, texts float64
	for _, bar := range c.Bars {
		labels = max(labels, letter*float64(width(Plain(bar.Label))))
		texts = max(texts, letter*float64(width(Plain(bar.Text))))
	}
	along := axis{start: margin + labels + gap, limit: c.limit()}
	along.length = max(total/4, total-along.start-gap-texts-margin)
	height := top + pitch*len(c.Bars) + margin/2

	var d drawing
	d.open(c, fmt.Sprintf(`width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`, total, height))
	d.add(`<rect class="paper" width="100%%" height="100%%" rx="6"/>`)
	d.add(`<text class="strong" x="%d" y="28" font-size="16">%s</text>`, margin, markup(c.Title))
	d.text("faint", along.at(margin), 47, "start", c.Note)
	for i, bar := range c.Bars {
		y := top + i*pitch
		d.text(bar.class(), along.at(along.start-gap), y+12, "end", bar.Label)
		end := d.bar(bar, along, y, 15)
		d.text(bar.class(), along.at(end+gap), y+12, "start", bar.Text)
	}
	return d.close()
}

// Inline returns an element for a page, without the title and note. It fills the width
// that it is given and keeps the size of its text, so each label stands above its bar.
func (c Chart) Inline() string {
	const pitch = 36
	along := axis{length: 100, unit: "%", limit: c.limit()}
	var d drawing
	d.open(c, fmt.Sprintf(`width="100%%" height="%d"`, pitch*len(c.Bars)))
	for i, bar := range c.Bars {
		y := i * pitch
		d.text(bar.class(), along.at(0), y+14, "start", bar.Label)
		d.text(bar.class(), along.at(100), y+14, "end", bar.Text)
		d.bar(bar, along, y+19, 10)
	}
	return d.close()
}

// limit returns the value at the end of the axis.
func (c Chart) limit() float64 {
	var longest float64
	for _, bar := range c.Bars {
		if bar.drawn() {
			longest = max(longest, bar.Value+bar.margin())
		}
	}
	if c.Max > 0 {
		return min(longest, c.Max)
	}
	return longest
}

func (b Bar) drawn() bool { return b.Value > 0 && !math.IsInf(b.Value, 0) }

func (b Bar) margin() float64 {
	if b.Spread > 0 {
		return b.Value * b.Spread
	}
	return 0
}

func (b Bar) class() string {
	switch {
	case math.IsNaN(b.Value):
		return "faint"
	case b.Accent:
		return "strong"
	}
	return "plain"
}

// An axis places the values from zero to its limit.
type axis struct {
	start, length float64
	unit          string
	limit         float64
}

func (a axis) place(value float64) float64 {
	return a.start + a.length*min(max(value/a.limit, 0), 1)
}

func (a axis) at(place float64) string { return fmt.Sprintf("%.1f%s", place, a.unit) }

// A drawing is the source of an SVG element.
type drawing struct{ strings.Builder }

func (d *drawing) add(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

func (d *drawing) open(c Chart, size string) {
	d.add(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" aria-label="%s" %s>`, markup(c.Title), size)
	d.WriteString(chartStyle)
}

func (d *drawing) close() string { return d.String() + "</svg>\n" }

func (d *drawing) text(class, x string, y int, anchor, text string) {
	d.add(`<text class="%s" x="%s" y="%d" text-anchor="%s">%s</text>`, class, x, y, anchor, markup(text))
}

// bar returns the place where what it draws ends.
func (d *drawing) bar(b Bar, along axis, y, height int) (end float64) {
	if !b.drawn() {
		return along.start
	}
	class := "bar"
	if b.Accent {
		class = "accent"
	}
	const sliver = 0.003 // of the axis: the shortest bar that can be seen
	length := max(along.place(b.Value)-along.start, sliver*along.length)
	d.add(`<rect class="%s" x="%s" y="%d" width="%s" height="%d" rx="2"/>`, class, along.at(along.start), y, along.at(length), height)

	end = along.place(b.Value + b.margin())
	switch {
	case b.Value > along.limit:
		for _, share := range []float64{0.94, 0.96} {
			d.add(`<rect class="paper" x="%s" y="%d" width="3" height="%d"/>`, along.at(along.place(share*along.limit)), y, height)
		}
	case b.margin() > 0:
		d.add(`<line x1="%s" x2="%s" y1="%.1f" y2="%.1[3]f"/>`, along.at(along.place(b.Value-b.margin())), along.at(end), float64(y)+float64(height)/2)
	}
	return end
}

func markup(text string) string { return html.EscapeString(Plain(text)) }
