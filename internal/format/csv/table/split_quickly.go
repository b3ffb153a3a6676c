package table

import (
	"math/bits"
	"slices"

	"github.com/kiln/kiln/internal/kernel/simd"
)

// A quoting marks a cell that has been cut with its quotes.
type quoting struct {
	cell    int
	doubled bool
}

// splitFast takes a well-formed row that ends well within text, and declines any other.
// It goes from one delimiter to the next, so no branch depends on the length of a cell.
func (s syntax) splitFast(text []byte, row *Row) bool {
	count, start, inQuotes, nonASCII := 0, 0, false, uint64(0)
	row.quotings = row.quotings[:0]
	row.breaks = false
	// A byte always follows the span, for the look at the one after a quote or a carriage return.
	for base := 0; base+simd.Span < len(text); base += simd.Span {
		// Each byte of the span may end a cell.
		if cap(row.Cells)-count <= simd.Span {
			row.Cells = slices.Grow(row.Cells[:count], 2*simd.Span)
		}
		separators, specials, high := simd.Delimiters((*[simd.Span]byte)(text[base:]), s.separator)
		for cells := row.Cells[:cap(row.Cells)]; ; specials &= specials - 1 {
			before := (specials - 1) &^ specials // the bytes before the next quote or line break, or all
			if !inQuotes {
				for found := separators & before; found != 0; found &= found - 1 {
					end := base + bits.TrailingZeros64(found)
					cells[count] = Cell{Start: start, End: end}
					count, start = count+1, end+1
				}
			}
			separators &^= before
			if specials == 0 {
				break
			}
			i := base + bits.TrailingZeros64(specials)
			switch c, next := text[i], text[i+1]; {
			case c != '"' && !inQuotes: // the end of the row
				cells[count] = Cell{Start: start, End: i}
				row.Cells = row.Cells[:count+1]
				row.Text, row.size, row.nonASCII = text[:i], i+1, nonASCII|high&before != 0
				row.unquote()
				if c == '\r' && next == '\n' {
					row.size++
					return true
				}
				return c == '\n' || !s.strict
			case c != '"':
				row.breaks = true
			case inQuotes:
				inQuotes = false
				if next == '"' {
					row.quotings[len(row.quotings)-1].doubled = true
				} else if next != s.separator && next != '\n' && next != '\r' {
					return false
				}
			case i == start:
				row.quotings = append(row.quotings, quoting{cell: count})
				inQuotes = true
			case text[start] == '"': // the second of a doubled quote
				inQuotes = true
			case text[start] == ' ': // it may open the cell, which the walker decides
				return false
			}
		}
		nonASCII |= high
	}
	return false
}

// unquote moves the bounds of the quoted cells inside their quotes.
func (r *Row) unquote() {
	for _, q := range r.quotings {
		c := &r.Cells[q.cell]
		*c = Cell{c.Start + 1, c.End - 1, true, q.doubled}
	}
}
