package table

import (
	"bytes"
	"fmt"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// skipTitles consumes the lines above a header, and refuses to drop one that could be data.
func (r *Reader) skipTitles(names *Names, header guess) error {
	var row Row
	headerLine := r.line + countBreaks(r.in.data[:max(header.from, 0)])
	for left := header.from; left > 0; {
		text, size := r.in.line(0, maxHeader)
		line := Row{Text: text, Line: r.line, Offset: r.offset}
		if err := r.checkText(&line); err != nil {
			return err
		}
		if header.matched > 0 && !isBlankLine(line.Text) && r.try(header.separator, 0, &row) {
			row.Line, row.Offset = r.line, r.offset
			size = min(max(size, row.size), left)
			named := names.Bind(r.names(&row), false).matched
			isData := couldBeData(&row, names, header, r.hasBlankLine(left))
			switch {
			case isData && named == 0 && 2*header.matched < len(names.Keys):
				// The table starts here, and what seemed to be its header is data that happens to hold a field's name.
				return nil
			case isData, 2*named >= len(names.Keys) && r.headsRows(&row, header.separator, left):
				return r.malformed(&row, 0, fmt.Errorf("the row %s looks like part of a table, but stands above the header on line %d; if all above that is a preamble, set Options.SkipLines to %d",
					excerpt.Quote(row.Text), headerLine, headerLine-1))
			}
		}
		r.skip(size)
		left -= size
	}
	return nil
}

// couldBeData reports whether a row above the header would fit below it, as when a sort has moved the header down.
// isApart says that an empty line stands between the two.
func couldBeData(row *Row, names *Names, header guess, isApart bool) bool {
	if len(row.Cells) < header.filled || !row.allBlank(header.width) {
		return false
	}
	hasNumber := false
	for field, column := range header.Columns {
		kind := names.kinds[field]
		if kind != Number && kind != Date || uint(column) >= uint(len(row.Cells)) || row.IsBlank(&row.Cells[column]) {
			continue
		}
		text := row.Trimmed(column)
		if !cell.HasDigit(text) {
			return false
		}
		hasNumber = hasNumber || kind == Number && cell.IsNumber(text)
	}
	switch filled := row.filled(); {
	case header.width == 1:
		return !isApart
	case filled == 1: // which is how a spreadsheet saves a title
		return false
	default:
		return !isApart || hasNumber || filled >= header.filled
	}
}

// headsRows reports whether the first unread row is followed, before end, by another of its width.
func (r *Reader) headsRows(first *Row, separator byte, end int) bool {
	var next Row
	return len(first.Cells) > 1 && first.size < end && r.try(separator, first.size, &next) && len(next.Cells) == len(first.Cells) && next.filled() > 0
}

// hasBlankLine reports whether a line without text starts in the unread input before end.
func (r *Reader) hasBlankLine(end int) bool {
	for from := 0; from < end; {
		line, size := r.in.line(from, maxHeader)
		if isBlankLine(line) {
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
