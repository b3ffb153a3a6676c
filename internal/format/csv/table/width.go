package table

import (
	"bytes"
	"fmt"

	"github.com/kiln/kiln/internal/kernel/excerpt"
)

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
