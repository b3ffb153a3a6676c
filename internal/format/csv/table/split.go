package table

import (
	"bytes"
	"io"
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
