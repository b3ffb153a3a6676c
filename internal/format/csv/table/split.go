package table

import (
	"bytes"
	"io"
	"math/bits"
	"slices"

	"github.com/kiln/kiln/internal/kernel/simd"
)

// This file cuts rows into cells. Beyond RFC 4180, section 2, it takes any line end, spaces
// around a quoted cell, and a quote within one that is not quoted.

// A syntax says how rows are cut into cells.
type syntax struct {
	separator byte
	// strict refuses spaces around quotes, and takes a carriage return alone for text.
	strict bool
	// lazy takes a quote within a quoted cell for text, unless the cell could end there.
	lazy bool
}

// A flaw is why a row could not be cut into cells. The row's Text then ends at the place.
type flaw uint8

const (
	noFlaw     flaw = iota
	unclosed        // the input ends within quotes
	afterQuote      // text follows a closing quote
	tooLong
	tooWide
	unreadable // the input has an error
)

// maxCells bounds the memory that a row of nothing but separators takes.
const maxCells = 1 << 18

// split cuts the row at in.data[from], which may take maxBytes bytes before its line break.
func (s syntax) split(in *input, from, maxBytes int, row *Row) flaw {
	text := in.data[from:]
	if s.splitFast(text[:min(len(text), maxBytes, maxCells)], row) {
		return noFlaw
	}
	w := walker{syntax: s, in: in, from: from, maxBytes: maxBytes}
	row.Cells, row.breaks, row.nonASCII = row.Cells[:0], true, true
	end, problem := w.row(row)
	row.Text, row.size = in.data[from:from+end], w.at
	return problem
}

// A walker cuts any row into cells, a byte at a time, and reads more input as it needs.
type walker struct {
	syntax
	in                 *input
	from, maxBytes, at int
	// stopped is why peek has no byte.
	stopped flaw
}

const noByte = -1

// peek returns the byte at some distance from the one at hand.
func (w *walker) peek(ahead int) int {
	switch i := w.from + w.at + ahead; {
	case w.at > w.maxBytes:
		w.stopped = tooLong
	case i < len(w.in.data) || w.in.has(i):
		return int(w.in.data[i])
	case w.in.err != io.EOF:
		w.stopped = unreadable
	}
	return noByte
}

// lineBreak returns the length of the line break at hand, or 0.
func (w *walker) lineBreak() int {
	switch w.peek(0) {
	case '\n':
		return 1
	case '\r':
		if next := w.peek(1); next == '\n' {
			return 2
		} else if next == noByte || !w.strict {
			return 1
		}
	}
	return 0
}

func (w *walker) atCellEnd() bool {
	c := w.peek(0)
	return c == int(w.separator) || c <= '\r' && (c == noByte || w.lineBreak() > 0)
}

func (w *walker) skipSpaces() {
	for !w.strict && w.separator != ' ' && w.peek(0) == ' ' {
		w.at++
	}
}

// skipPadding follows a closing quote. Some banks put a tab there, which keeps a spreadsheet from changing the cell.
func (w *walker) skipPadding() {
	for c := w.peek(0); !w.strict && c != int(w.separator) && (c == ' ' || c == '\t'); c = w.peek(0) {
		w.at++
	}
}

// row returns where the row's text ends, or the place of its flaw.
func (w *walker) row(row *Row) (end int, problem flaw) {
	for ; len(row.Cells) < maxCells; w.at++ {
		c := Cell{Start: w.at}
		w.skipSpaces()
		if w.peek(0) == '"' {
			if !w.quoted(&c) && w.stopped == noFlaw {
				return c.Start - 1, unclosed
			}
			w.skipPadding()
			if !w.atCellEnd() && !(w.lazy && w.closeLazily(&c)) {
				return c.End, afterQuote
			}
		} else {
			for !w.atCellEnd() {
				w.at++
			}
			c.End = w.at
		}
		row.Cells = append(row.Cells, c)
		if w.peek(0) != int(w.separator) {
			end = w.at
			w.at += w.lineBreak()
			return end, w.stopped
		}
	}
	return w.at, tooWide
}

// quoted passes a cell from its opening quote, and reports whether it has a closing one.
func (w *walker) quoted(c *Cell) bool {
	w.at++
	c.Start, c.Quoted = w.at, true
	for ; ; w.at++ {
		switch w.peek(0) {
		case noByte:
			return false
		case '"':
			c.End = w.at
			w.at++
			if w.peek(0) != '"' {
				return true
			}
			c.Doubled = true
		}
	}
}

// closeLazily goes on after a stray quote, up to a quote at which the cell can end, and reports whether there is one.
// It stays within the line, so that a quote that is never closed cannot swallow the rows below.
func (w *walker) closeLazily(c *Cell) bool {
	if bytes.ContainsAny(w.in.data[w.from+c.Start:w.from+c.End], "\r\n") {
		return false
	}
	for w.peek(0) != noByte && w.lineBreak() == 0 {
		at, isQuote := w.at, w.peek(0) == '"'
		w.at++
		if !isQuote {
			continue
		}
		w.skipPadding()
		if w.atCellEnd() {
			c.End, c.Doubled = at, true
			return true
		}
	}
	return false
}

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
