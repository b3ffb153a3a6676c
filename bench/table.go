package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// A table is a header and the rows below it. The first column holds labels, the others figures.
type table [][]string

// print writes t as Markdown that also lines up in a terminal, unless t has no rows.
func (t table) print(out io.Writer) {
	if len(t) < 2 {
		return
	}
	widths := make([]int, len(t[0]))
	for _, row := range t {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell), len("--:"))
		}
	}
	rule := []string{strings.Repeat("-", widths[0])}
	for _, width := range widths[1:] {
		rule = append(rule, strings.Repeat("-", width-1)+":")
	}

	fmt.Fprintln(out)
	for _, row := range slices.Concat(t[:1], table{rule}, t[1:]) {
		fmt.Fprintf(out, "| %-*s |", widths[0], row[0])
		for i := 1; i < len(row); i++ {
			fmt.Fprintf(out, " %*s |", widths[i], row[i])
		}
		fmt.Fprintln(out)
	}
}
