package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode"
)

// This file finds the separator and the width of a table whose columns count by position.

// findSeparator finds the one that gives the first rows a cell for each field.
func (r *Reader) findSeparator(fields int) error {
	if r.syntax.separator != 0 || fields == 1 {
		return nil
	}
	var row Row
	left, widest, width := r.candidates(), byte(','), 0
	for from := 0; len(left) > 1 && from < Lookahead && r.in.has(from); {
		line, size := r.in.line(from, maxHeader)
		if len(bytes.TrimSpace(line)) > 0 {
			fitting := slices.DeleteFunc(slices.Clone(left), func(separator byte) bool {
				ok := r.try(separator, from, &row)
				if ok && len(row.Cells) > width {
					widest, width = separator, len(row.Cells)
				}
				return !ok || len(row.Cells) != fields || row.bareQuote() >= 0
			})
			// Once some have fitted, a row that none fits is malformed, and rules out none.
			if len(fitting) > 0 || len(left) == len(Separators) {
				left = fitting
			}
		}
		from += size
	}
	switch {
	case len(left) == 0 || width == 0:
		r.syntax.separator = widest
	case len(left) == 1 || r.options.Verbatim:
		r.syntax.separator = left[0]
	default:
		return r.malformed(nil, 0, fmt.Errorf("the separator could be %q or %q; set Options.Separator", left[0], left[1]))
	}
	return nil
}

// measure takes the number of columns from the first row, in a file without a header.
func (r *Reader) measure(names *Names) error {
	var row Row
	for from := 0; from < Lookahead && r.in.has(from) && r.syntax.split(&r.in, from, r.maxBytes, &row) == noFlaw; from += row.size {
		if len(row.Text) > 0 && (r.options.KeepEmptyRows && len(row.Cells) > 1 || !r.skips(&row)) {
			r.minWidth, r.width = len(row.Cells), len(row.Cells)
			if r.options.Strict {
				r.Native = true
				return nil
			}
			r.padded, r.QuotesAll = row.isPadded(r.syntax.separator), row.quotesAll(r.options.Null)
			r.Native = !r.padded && !r.QuotesAll
			return r.checkSeparator(names, &row, from)
		}
	}
	return nil
}

// quotesAll reports whether every cell of a row of data is quoted, and one of them needlessly.
func (row *Row) quotesAll(null string) bool {
	isWord := func(c Cell) bool {
		text := row.Bytes(&c)
		return len(text) > 0 && string(text) != null && !bytes.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	return slices.ContainsFunc(row.Cells, isWord) && !slices.ContainsFunc(row.Cells, func(c Cell) bool { return !c.Quoted })
}

// checkSeparator refuses a comma that has been found in a first row, at from, where it may be a decimal one.
func (r *Reader) checkSeparator(names *Names, first *Row, from int) error {
	fields := len(names.Keys)
	if r.options.Separator != 0 || r.syntax.separator != ',' || r.options.Verbatim || fields == 0 {
		return nil
	}
	if len(first.Cells) > fields && names.kinds[fields-1] == Number {
		last, extra := &first.Cells[fields-1], &first.Cells[fields]
		if digits := first.Bytes(extra); !last.Quoted && !extra.Quoted && len(digits) > 0 && len(bytes.Trim(digits, "0123456789")) == 0 {
			return r.malformed(nil, 0, errors.New("the last field's number may have a decimal comma, or an extra column after it; set Options.Separator"))
		}
	}
	var other Row
	for _, separator := range []byte(Separators[1:]) {
		if fields > 1 && r.try(separator, from, &other) && len(other.Cells) > len(first.Cells) && other.bareQuote() < 0 {
			return r.malformed(nil, 0, fmt.Errorf("the separator could be ',' or %q; set Options.Separator", separator))
		}
	}
	return nil
}
