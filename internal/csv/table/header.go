package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/csv/cell"
)

// This file finds the header among any titles, and reads it.

// mostTitleLines is how many lines are tried as the header.
const mostTitleLines = 50

// A guess is a line that may be the header.
type guess struct {
	Binding
	from, width, filled int
	separator           byte
}

// findHeader consumes the lines above the one that names the most fields, and takes its separator.
// If none names any, it leaves the first line with text for the error to show.
func (r *Reader) findHeader(names *Names) error {
	var row Row
	best := guess{from: -1}
	for from, lines := 0, 0; from < Window && lines < mostTitleLines && r.in.has(from); {
		length, size := r.in.line(from, mostHeader)
		if line := r.in.data[from : from+length]; !isBlankLine(line) || len(names.Keys) == 0 && isLoneEmptyName(line) {
			if lines++; best.from < 0 {
				best.from = from
			}
			for _, separator := range r.candidates() {
				if !r.try(separator, from, &row) {
					continue
				}
				size = max(size, row.size) // a line within a quoted cell is no header
				g := guess{names.Bind(r.names(&row), false), from, len(row.Cells), row.filled(), separator}
				if g.matched == 0 && best.width > 0 && row.bareQuote() >= 0 {
					continue
				}
				if g.matched > best.matched || g.matched == best.matched && g.width > best.width && (g.matched > 0 || from == best.from) {
					best = g
				}
			}
			if 2*best.matched > len(names.Keys) || len(names.Keys) == 0 {
				break
			}
		}
		from += size
	}
	if best.matched == 0 && r.in.err != nil && r.in.err != io.EOF && len(names.Keys) > 0 {
		r.Row = Row{Text: r.in.data, Line: r.line, Offset: r.offset}
		return r.describe(unreadable)
	}
	r.syntax.separator = cmp.Or(r.syntax.separator, best.separator)
	return r.skipTitles(names, best)
}

// skipTitles refuses to drop what looks like data, as when a sort has moved the header down.
func (r *Reader) skipTitles(names *Names, header guess) error {
	var row Row
	isWeak := 2*header.matched <= header.width && 2*header.matched <= max(len(names.Keys), 2)
	for left := header.from; left > 0; {
		if header.matched > 0 && header.width > 1 && r.try(header.separator, 0, &row) && len(row.Cells) == header.width {
			row.Line, row.Offset = r.line, r.offset
			isApart, isFull := r.hasBlankLine(left), row.filled() >= header.filled
			switch hasNumber, hasMisfit := numbersIn(&row, names, header.Columns); {
			case isWeak && isFull && !(isApart && header.matched == len(names.Keys)):
				// The table starts here, and what seemed to be its header is data that happens to hold a field's name.
				return nil
			case hasMisfit || row.filled() < 2:
			case hasNumber && (!isApart || isFull && header.matched >= 3), isFull && !isApart && header.matched >= 2:
				return r.malformed(&row, 0, fmt.Errorf("the row %s looks like data, but stands above the header; move it down, or remove it if it is a title", Excerpt(row.Text)))
			}
		}
		_, size := r.in.line(0, mostHeader)
		r.skip(size)
		left -= size
	}
	return nil
}

// hasBlankLine reports whether a line without text starts in the unread input before end.
func (r *Reader) hasBlankLine(end int) bool {
	for from := 0; from < end; {
		length, size := r.in.line(from, mostHeader)
		if isBlankLine(r.in.data[from : from+length]) {
			return true
		}
		from += size
	}
	return false
}

// isBlankLine reports whether a line has only empty cells, whichever its separator is.
func isBlankLine(line []byte) bool {
	for text := range bytes.FieldsFuncSeq(line, func(c rune) bool { return c == ' ' || isUsualSeparator(c) }) {
		if string(text) != `""` {
			return false
		}
	}
	return true
}

// isLoneEmptyName reports whether a line is the header of a table whose only column is called "".
func isLoneEmptyName(line []byte) bool { return string(line) == `""` }

// numbersIn reports whether a row has a number under a numeric field, and whether it has anything else under one.
func numbersIn(row *Row, names *Names, columns []int) (hasNumber, hasMisfit bool) {
	for field, column := range columns {
		if column == NoColumn || !names.numeric[field] || row.IsBlank(&row.Cells[column]) {
			continue
		}
		text := bytes.TrimLeft(row.Bytes(&row.Cells[column]), " +-.")
		isNumber := len(text) > 0 && isDigit(text[0])
		hasNumber, hasMisfit = hasNumber || isNumber, hasMisfit || !isNumber
	}
	return hasNumber, hasMisfit
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// names returns a row's cells as the names of columns.
func (r *Reader) names(row *Row) []string {
	names := make([]string, len(row.Cells))
	var space [64]byte
	for i := range names {
		names[i] = string(row.Append(space[:0], &row.Cells[i]))
		if !r.options.Verbatim && strings.HasPrefix(names[i], "'") && cell.NeedsEscape(names[i]) {
			names[i] = names[i][1:]
		}
	}
	return names
}

// readHeader takes the first row with text. anyNames says that the type has no fields, only a map.
func (r *Reader) readHeader(anyNames bool) error {
	for {
		if err := r.read(); err != nil {
			return err
		}
		if len(r.Text) > 0 && (r.options.Strict || !r.allBlank(0) || anyNames && isLoneEmptyName(r.Text)) {
			break
		}
	}
	r.least, r.width = len(r.Cells), len(r.Cells)
	if !r.options.Strict {
		if r.padded = r.isPadded(); r.padded {
			r.trim()
		}
		r.QuotesAll = slices.ContainsFunc(r.Cells, r.isQuotedNeedlessly)
		for r.isUnnamed(&r.Cells[r.least-1]) {
			r.least--
		}
	}
	r.HeaderRow = r.Row
	r.HeaderRow.Text, r.HeaderRow.Cells = bytes.Clone(r.Text), slices.Clone(r.Cells)
	if !r.options.IgnoreHeader {
		r.Header = r.names(&r.Row)
	}
	return nil
}

// isUnnamed reports whether a cell of the header is left blank. Kiln puts the name "" in quotes.
func (r *Reader) isUnnamed(c *Cell) bool { return r.IsBlank(c) && (!c.Quoted || r.QuotesAll) }

// isQuotedNeedlessly is false for every name that Kiln quotes.
func (r *Reader) isQuotedNeedlessly(c Cell) bool {
	text := r.Bytes(&c)
	first, _ := utf8.DecodeRune(text)
	return c.Quoted && unicode.IsLetter(first) && !bytes.ContainsAny(text, "\"\r\n="+Separators+string(r.syntax.separator))
}

// NoMatch words the finding of a header that names no field.
func (r *Reader) NoMatch(names *Names) error {
	text := r.HeaderRow.Text
	if bytes.HasPrefix(text, []byte("PK\x03\x04")) {
		return errors.New("the input is a zip archive, perhaps a spreadsheet; save it as CSV")
	}
	advice := "if it is data, set Options.NoHeader"
	if r.width == 1 && len(names.Keys) > 1 {
		advice = "set Options.Separator or Options.NoHeader if either applies"
	}
	return fmt.Errorf("the header %s matches none of the fields %s; %s", Excerpt(text), Excerpt([]byte(strings.Join(names.Keys, ", "))), advice)
}
