// Package table reads CSV as rows of text. It finds a file's separator
// and header, and knows nothing of Go types but their names for columns.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// Lookahead is how far ahead, in bytes, rows are looked at to settle a doubt.
const Lookahead = 64 << 10

// Options are those that concern the text of rows.
type Options struct {
	Separator  byte // 0 if it is to be found
	Charset    charset.Encoding
	HasCharset bool
	MaxBytes   int64
	Null       string

	SkipLines, SkipFooter int

	NoHeader, IgnoreHeader, KeepEmptyRows, Strict, Verbatim bool
	LazyQuotes, AllowShortRows, AllRowsAreData              bool
}

// A Reader reads one row at a time. How the input is split into reads changes nothing.
type Reader struct {
	// Row is the one that Next has read.
	Row
	// Header has the names of the columns, unless they count by position, and HeaderRow is where it stood.
	Header    []string
	HeaderRow Row
	// QuotesAll says that the file's writer quotes every cell, so that quotes mean nothing.
	QuotesAll bool
	// Native says that the table starts just as Kiln would have written it, so that needless quotes are Kiln's marks.
	Native bool

	options Options
	syntax  syntax
	source  io.Reader
	in      input
	// passed is how much of in.data the rows since the last catchUp have taken. It spares each a write barrier.
	passed   int
	line     int   // of the next row
	offset   int64 // likewise
	maxBytes int

	mark int64 // the length of the byte order mark
	// unended is the text of the last row, once it has been read, if it lacks a line break.
	unended     []byte
	headerNames []string // also where columns count by position

	padded bool // spaces follow the separators, and are no part of the cells
	// A row has from minWidth to width cells.
	minWidth, width int
	// trailing is the greater number of cells in a file whose rows all end in spare separators.
	// It is -1 in any other, and 0 until a row has shown which.
	trailing int
	// usual is the number of cells in the last row that left the columns beyond minWidth empty, or 0.
	usual     int
	watch     watch
	following following
}

// Init sets the reader up for a stream or, if that is nil, for data.
func (r *Reader) Init(source io.Reader, data []byte, o Options) {
	*r = Reader{
		options: o, source: source, in: input{data: slices.Clip(data)}, line: 1, maxBytes: int(min(o.MaxBytes, math.MaxInt/2)),
		syntax: syntax{separator: o.Separator, strict: o.Strict, lazy: o.LazyQuotes},
	}
}

// Separator returns the separator, once Start has found it.
func (r *Reader) Separator() byte { return r.syntax.separator }

// Left returns the number of bytes that are known to follow the row.
func (r *Reader) Left() int { return len(r.in.data) - r.passed }

func (r *Reader) catchUp() { r.in.data, r.passed = r.in.data[r.passed:], 0 }

// KeepPrivate must be called before a user's code sees the input: see [stream.Buffer.KeepPrivate].
func (r *Reader) KeepPrivate() {
	if r.in.buffer != nil {
		r.in.buffer.KeepPrivate()
	}
}

// Next reads the next row that is not to be skipped. At a clean end it returns io.EOF.
// goOn says whether another can be read after an error.
func (r *Reader) Next() (goOn bool, err error) {
	for afterBlank := false; ; {
		if r.options.SkipFooter > 0 && r.atFooter() {
			r.in.release()
			return false, io.EOF
		}
		if err := r.read(); err != nil {
			return false, err
		}
		if r.IsBlank(&r.Cells[0]) && r.skips(&r.Row) {
			afterBlank = true
			continue
		}
		r.following.rows--
		if r.watch.names != nil && !r.isSurelyData() {
			if r.repeatsHeader() {
				continue
			}
			if err := r.checkForHeader(afterBlank); err != nil {
				return false, err // the columns below it may be others
			}
			if err := r.checkForTotal(); err != nil {
				return true, err
			}
		}
		if len(r.Cells) == r.width && r.minWidth == r.width && r.trailing != 0 {
			return true, nil
		}
		return true, r.checkWidth()
	}
}

// read consumes a row, whatever it holds.
func (r *Reader) read() error {
	row, text := &r.Row, r.in.data[r.passed:]
	row.Line, row.Offset = r.line, r.offset
	// A row of fewer bytes than maxCells cannot pass that limit, so the fast path checks for none.
	if !r.syntax.splitFast(text[:min(len(text), r.maxBytes, maxCells)], row) {
		r.catchUp()
		if !r.in.has(0) && r.in.err == io.EOF {
			r.in.release()
			return io.EOF
		}
		if problem := r.syntax.split(&r.in, 0, r.maxBytes, row); problem != noFlaw {
			return r.describe(problem)
		}
		if row.size == len(row.Text) {
			r.unended = row.Text
		}
	}
	r.passed, r.offset = r.passed+row.size, r.offset+int64(row.size)
	r.line++
	if row.breaks {
		r.line += countBreaks(row.Text)
	}
	if r.options.Strict && !r.options.LazyQuotes {
		if at := row.bareQuote(); at >= 0 {
			return r.malformed(row, at, errors.New("a quote stands in a cell that is not quoted; set Options.LazyQuotes if it is text"))
		}
	}
	if row.nonASCII {
		if err := r.checkText(row); err != nil {
			return err
		}
	}
	if r.padded {
		row.trim()
	}
	return nil
}

// skips reports whether a row holds no record. Kiln marks a record of empty cells with quotes.
func (r *Reader) skips(row *Row) bool {
	if r.options.Strict || r.options.KeepEmptyRows {
		if len(row.Text) == 0 {
			return r.width != 1 || !r.options.KeepEmptyRows
		}
		if r.options.Strict || r.width > 0 && len(row.Cells) >= r.minWidth {
			return false
		}
	}
	return row.allBlank(0) && (r.QuotesAll || bytes.IndexByte(row.Text, '"') < 0)
}

// Ahead yields the rows that end within the Lookahead after the one at hand, and consumes none.
// It gives the row at hand a Text of its own, and so outdates slices of the old one.
func (r *Reader) Ahead() iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		r.catchUp()
		r.Text = bytes.Clone(r.Text)
		var row Row
		for from := 0; from < Lookahead && r.in.has(from) && r.syntax.split(&r.in, from, Lookahead-from, &row) == noFlaw; {
			from += row.size
			if !r.skips(&row) && !yield(&row) {
				return
			}
		}
	}
}

// describe returns the error for a flaw of the row at hand.
func (r *Reader) describe(problem flaw) error {
	row, end := &r.Row, len(r.Text)
	switch problem {
	case unclosed:
		return r.malformed(row, end, r.truncated(errors.New("the input ends within the quotes of this cell, which are never closed")))
	case afterQuote:
		advice := "double a quote within a cell, or set Options.LazyQuotes"
		if r.syntax.lazy {
			advice = "Options.LazyQuotes needs the whole cell on one line, and a quote at its end"
		}
		return r.malformed(row, end, fmt.Errorf("text follows the quote that closes a cell, where the separator %q should; %s", r.syntax.separator, advice))
	case tooLong:
		return row.Place(&kiln.Error{Kind: kiln.KindLimit, Err: errors.New("csv: " + limit.Bytes(r.options.MaxBytes) + ", or a quote is never closed")}, 0)
	case tooWide:
		return row.Place(&kiln.Error{Kind: kiln.KindLimit, Err: fmt.Errorf("csv: the row has more than %d cells", maxCells)}, 0)
	}
	switch bad, ok := r.in.err.(*charset.Error); {
	case !ok:
		return r.in.err
	case bad.Cut:
		return r.malformed(row, end, r.truncated(bad))
	case r.mark > 0:
		return r.malformed(row, end, bad)
	default:
		return r.malformed(row, end, fmt.Errorf("%w; Options.Charset may name the wrong one", bad))
	}
}

// malformed returns an error about a position in a row, or about the whole input if row is nil.
func (r *Reader) malformed(row *Row, at int, cause error) error {
	err := &kiln.Error{Kind: kiln.KindSyntax, Line: 1, Column: 1, Err: fmt.Errorf("csv: %w", cause)}
	if row == nil {
		return err
	}
	return row.Place(err, at)
}

// Need has every row checked for at least so many cells, and returns the number of
// columns. Where no row has shown that, it is the number needed.
func (r *Reader) Need(cells int) (columns int) {
	r.minWidth = max(r.minWidth, cells)
	if r.width == 0 {
		r.width = cells
	}
	return r.width
}

// checkWidth refuses a row whose cells may stand in the wrong columns (RFC 4180, section 2.4).
// Their number is all that shows a separator that lacks its quotes.
func (r *Reader) checkWidth() error {
	count := len(r.Cells)
	if r.minWidth < r.width && count >= r.minWidth && r.isShifted() {
		return r.malformed(&r.Row, r.Cells[r.minWidth].Start, fmt.Errorf("the row %s has %d cells where others have %d, and fills a column that has no name: %s",
			excerpt.Quote(r.Text), count, r.usual, r.needsQuotes()))
	}
	if count == r.width && r.trailing == 0 {
		r.trailing = -1 // so a later row that is too wide has been shifted
	}
	if (r.minWidth <= count || r.options.AllowShortRows) && count <= r.width {
		return nil
	}
	if count > r.width && !r.options.Strict && r.allBlank(r.width) {
		if r.trailing == 0 {
			r.trailing = r.commonWidth()
		}
		if count == r.trailing {
			return nil
		}
	}
	model := "the header has"
	if r.options.NoHeader {
		model = "the first row has"
	}
	at, advice := len(r.Text), "it may be cut off; set Options.SkipFooter if it is a note below the table, or Options.AllowShortRows if it is data"
	if count > r.width {
		at, advice = r.Cells[r.width].Start, r.needsQuotes()+", unless Options.Separator should be another; if the row is only a note, Options.SkipFooter leaves it out"
	}
	cells := "cells"
	if count == 1 {
		cells = "cell"
	}
	cause := fmt.Errorf("the row %s has %d %s where %s %d: %s", excerpt.Quote(r.Text), count, cells, model, r.width, advice)
	if count < r.width && r.unended != nil {
		cause = r.truncated(cause)
	}
	return r.malformed(&r.Row, at, cause)
}

func (r *Reader) needsQuotes() string {
	return fmt.Sprintf("a cell that holds %q needs quotes", r.syntax.separator)
}

// isShifted reports whether the row fills an unnamed column at the end, and has more cells than the nearest
// row that does not. A note in such a column adds none, since its writer gives the other rows an empty cell.
func (r *Reader) isShifted() bool {
	if r.allBlank(r.minWidth) {
		r.usual = len(r.Cells)
		return false
	}
	if r.usual == 0 {
		r.usual = r.width
		for row := range r.Ahead() {
			if len(row.Cells) >= r.minWidth && row.allBlank(r.minWidth) {
				r.usual = len(row.Cells)
				break
			}
		}
	}
	return len(r.Cells) > r.usual
}

// commonWidth returns the width of the row at hand if all those ahead have it too, and else -1.
// A lone row that is too wide has more likely had its cells shifted than a separator added.
func (r *Reader) commonWidth() int {
	for row := range r.Ahead() {
		// A note below the table shows nothing, and neither does the header of a joined one.
		if len(row.Cells) != len(r.Cells) && len(row.Cells) >= r.minWidth && !bytes.Equal(row.Text, r.HeaderRow.Text) {
			return -1
		}
	}
	return len(r.Cells)
}

// following counts the rows that are known to follow, so that the last ones can be held back.
type following struct {
	rows int
	end  int64 // the offset after them
	row  Row   // working space
}

// atFooter reports whether no more rows are left than Options.SkipFooter leaves out.
func (r *Reader) atFooter() bool {
	r.catchUp()
	f := &r.following
	f.rows = max(f.rows, 0)
	for f.rows <= r.options.SkipFooter {
		from := int(max(f.end-r.offset, 0))
		if !r.in.has(from) {
			return r.in.err == io.EOF
		}
		if from > r.maxBytes { // no footer is that long, and a run of empty lines must not fill the memory
			return false
		}
		wellFormed := r.syntax.split(&r.in, from, r.maxBytes, &f.row) == noFlaw
		size := f.row.size
		if !wellFormed { // a note need not be CSV
			_, size = r.in.line(from, r.maxBytes)
		}
		if !wellFormed || !r.skips(&f.row) {
			f.rows++
		}
		f.end = r.offset + int64(from+size)
	}
	return false
}
