package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file keeps the data file: the tables of each section, under its name.

// figures is the text of that file.
type figures string

func heading(section string) string { return "\n# " + section + "\n" }

// cut returns a section's text, with all that stands before and after it.
func (f figures) cut(section string) (before, text, after string, err error) {
	before, text, found := strings.Cut(string(f), heading(section))
	if !found {
		return "", "", "", fmt.Errorf("%s has no line # %s", dataName, section)
	}
	if end := strings.Index(text, "\n# "); end >= 0 {
		text, after = text[:end], text[end:]
	}
	return before + heading(section), text, after, nil
}

// with returns the figures with another text for one section.
func (f figures) with(section, text string) (figures, error) {
	before, _, after, err := f.cut(section)
	return figures(before + "\n" + strings.TrimSpace(text) + "\n" + after), err
}

// A cell names one figure.
type cell struct {
	section string
	// table is the start of the table's first heading, and row those of the row's first cells, with bars between them.
	table, row, column string
}

// number returns the figure that a cell starts with.
func (f figures) number(c cell) (float64, error) {
	_, text, _, err := f.cut(c.section)
	if err != nil {
		return 0, err
	}
	for table := range strings.SplitSeq(text, "\n\n") {
		rows := strings.Split(strings.TrimSpace(table), "\n")
		header := cellsOf(rows[0])
		column := slices.Index(header, c.column)
		if column < 0 || !strings.HasPrefix(header[0], c.table) {
			continue
		}
		for _, row := range rows[1:] {
			if cells := cellsOf(row); startsWith(cells, strings.Split(c.row, "|")) {
				first, _, _ := strings.Cut(cells[column], " ")
				return strconv.ParseFloat(strings.Trim(first, "*×"), 64)
			}
		}
	}
	return 0, fmt.Errorf("%s has no figure for %+v", dataName, c)
}

func cellsOf(row string) []string {
	cells := strings.Split(strings.Trim(row, "|"), "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// startsWith lets a label go without what follows it in brackets.
func startsWith(cells, labels []string) bool {
	return len(cells) >= len(labels) && slices.EqualFunc(cells[:len(labels)], labels, func(cell, label string) bool {
		return cell == label || strings.HasPrefix(cell, label+" (")
	})
}
