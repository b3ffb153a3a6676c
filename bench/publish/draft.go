package main

import (
	"strings"

	"github.com/kiln/kiln/internal/tool/present"
)

const chartFolder = "charts"

// A draft is one section's tables, and its charts by their paths from the data file.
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

func (d *draft) chart(name string, c present.Chart) {
	if d.charts == nil {
		d.charts = map[string]present.Chart{}
	}
	d.charts[chartFolder+"/"+name+".svg"] = c
}
