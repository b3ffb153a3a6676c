package main

import (
	"fmt"
	"strings"

	"github.com/kiln/kiln/internal/tool/present"
)

const chartFolder = "charts"

// A draft is one section's Markdown, and its charts by their paths from the page.
type draft struct {
	text   strings.Builder
	charts map[string]present.Chart
}

func (d *draft) paragraph(markdown string) {
	if markdown = strings.TrimSpace(markdown); markdown != "" {
		d.text.WriteString(markdown + "\n\n")
	}
}

func (d *draft) table(t present.Table) { d.paragraph(t.Markdown()) }

// folded hides tables until the reader asks for them.
func (d *draft) folded(summary string, tables ...present.Table) {
	d.paragraph("<details><summary>" + summary + "</summary>")
	for _, t := range tables {
		d.table(t)
	}
	d.paragraph("</details>")
}

func (d *draft) chart(name string, c present.Chart) {
	if d.charts == nil {
		d.charts = map[string]present.Chart{}
	}
	file := chartFolder + "/" + name + ".svg"
	d.charts[file] = c
	d.paragraph(fmt.Sprintf("![%s](%s)", present.Escape(c.Title), file))
}

const endMark = "<!-- end -->"

func startMark(name string) string { return "<!-- make bench: " + name + " -->" }

// replaceSection puts a body between a section's marks, and leaves the rest of the page as it is.
func replaceSection(page, name, body string) (string, error) {
	before, rest, started := strings.Cut(page, startMark(name))
	old, after, ended := strings.Cut(rest, endMark)
	if !started || !ended || strings.Contains(old, "<!-- make bench:") {
		return "", fmt.Errorf("%s lacks %s, or the %s after it", pageName, startMark(name), endMark)
	}
	return before + startMark(name) + "\n\n" + body + endMark + after, nil
}
