package present

import (
	"slices"
	"strings"
)

// A Table has labels in its first columns, aligned left, and figures in the rest, aligned right.
type Table struct {
	Header []string
	Rows   [][]Cell // a row may be shorter than the header
	Labels int      // how many columns hold labels; 0 means 1
}

// A Cell is plain text.
type Cell struct {
	Text   string
	Strong bool // bold, where the output has that
}

// Cells makes a row of ordinary cells.
func Cells(texts ...string) []Cell {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}

// Add appends a row of ordinary cells.
func (t *Table) Add(texts ...string) { t.Rows = append(t.Rows, Cells(texts...)) }

// IsLabel reports whether a column holds labels.
func (t Table) IsLabel(column int) bool { return column < max(1, t.Labels) }

// Text lays t out for a terminal.
func (t Table) Text() string {
	var b strings.Builder
	for _, row := range t.aligned(0, func(c Cell) string { return Plain(c.Text) }) {
		b.WriteString(strings.TrimRight(strings.Join(row, "  "), " ") + "\n")
	}
	return b.String()
}

// Markdown lays t out as GitHub reads it. The source lines up too.
func (t Table) Markdown() string {
	rows := t.aligned(len("--:"), func(c Cell) string {
		if c.Strong && c.Text != "" {
			return "**" + Escape(c.Text) + "**"
		}
		return Escape(c.Text)
	})
	var rule []string
	for column, heading := range rows[0] {
		end := ":"
		if t.IsLabel(column) {
			end = "-"
		}
		rule = append(rule, strings.Repeat("-", width(heading)-1)+end)
	}
	var b strings.Builder
	for _, row := range slices.Insert(rows, 1, rule) {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return b.String()
}

// aligned spells the header and the rows, and pads each column to one width.
func (t Table) aligned(minWidth int, spell func(Cell) string) [][]string {
	widths := slices.Repeat([]int{minWidth}, len(t.Header))
	var rows [][]string
	for _, cells := range slices.Concat([][]Cell{Cells(t.Header...)}, t.Rows) {
		row := make([]string, len(t.Header))
		for column, cell := range cells {
			row[column] = spell(cell)
			widths[column] = max(widths[column], width(row[column]))
		}
		rows = append(rows, row)
	}
	for _, row := range rows {
		for column, text := range row {
			if padding := strings.Repeat(" ", widths[column]-width(text)); t.IsLabel(column) {
				row[column] = text + padding
			} else {
				row[column] = padding + text
			}
		}
	}
	return rows
}
