package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/mem"
)

// This file looks among the rows of data for another header: a repetition, as where exports
// have been joined, or a rival, which shows that a title may have been taken for the header.

// rivalRows is how many rows below the header are tried as its rival.
const rivalRows = 10

// A verdict is what becomes of a row that has the text of the header.
type verdict uint8

const (
	kept verdict = iota // as data
	skipped
	refused
)

// A watch is what rows are compared with. The zero value lets them all pass.
type watch struct {
	names    *Names
	matched  int     // fields that the header names
	sure     bool    // the header is nothing that a title is likely to be
	rows     int     // that are still to be tried as its rival
	repeated verdict // for a repetition without a byte order mark
}

// watchHeader follows readHeader.
func (r *Reader) watchHeader(names *Names) error {
	header := r.Header
	if r.options.IgnoreHeader {
		header = r.names(&r.Row)
	}
	binding := names.Bind(header, false)
	r.watch = watch{names: names, matched: binding.matched}
	if r.options.Verbatim { // under which Kiln's own rows can look like anything
		return nil
	}
	fields := len(names.Keys)
	r.watch.sure = binding.matched == r.filled() || r.width >= fields && slices.Equal(header[:fields], names.Keys)
	if fields > 0 {
		r.watch.rows = rivalRows
	}
	if r.options.IgnoreHeader {
		for field := range min(fields, r.width) {
			binding.Columns[field] = field
		}
	}
	switch _, noData := numbersIn(&r.Row, names, binding.Columns); {
	case r.width == 1: // where a list of words may well hold the header's
	case !r.QuotesAll && !slices.ContainsFunc(r.Cells, func(c Cell) bool { return !c.Quoted }): // so Kiln could not mark such a row as data
	case noData:
		r.watch.repeated = skipped
	default:
		r.watch.repeated = refused
	}
	if r.options.IgnoreHeader && binding.matched == 0 {
		return r.checkIgnored(names)
	}
	return nil
}

// checkIgnored refuses to skip a title in place of the header, which would then be read as a row.
// A field for numbers needs no such check, since it refuses its column's name.
func (r *Reader) checkIgnored(names *Names) error {
	if len(names.Keys) < 2 || slices.Contains(names.numeric, true) || r.IsBlank(&r.Cells[0]) || !r.allBlank(1) {
		return nil
	}
	for row := range r.Ahead() {
		if row.filled() > 1 {
			return r.malformed(&r.Row, 0, fmt.Errorf("the first row %s looks like a title, but Options.IgnoreHeader skips only one row; remove the title, or name the other columns", Excerpt(r.Text)))
		}
	}
	return nil
}

// mayRepeatHeader is a quick test for repetition.
func (r *Reader) mayRepeatHeader() bool {
	more := len(r.Text) - len(r.HeaderRow.Text)
	return more == 0 || more == len(ByteOrderMark)
}

// repetition returns kept for any row that is not the header again.
func (r *Reader) repetition() verdict {
	switch text, marked := bytes.CutPrefix(r.Text, []byte(ByteOrderMark)); {
	case r.watch.names == nil || r.options.Verbatim || !HasCellsOf(text, r.HeaderRow.Text, r.syntax.separator):
		return kept
	case !bytes.Equal(text, r.HeaderRow.Text) && r.watch.repeated != kept: // the columns below it may be in another order
		return refused
	case marked && bytes.Equal(text, r.HeaderRow.Text):
		return skipped
	}
	return r.watch.repeated
}

// HasCellsOf reports whether a row is spelt with the header's cells, in any order and any ASCII case.
func HasCellsOf(row, header []byte, separator byte) bool {
	if len(row) != len(header) {
		return false
	}
	excess := 0 // turns most rows away before any is split
	for i := range row {
		excess += int(row[i]|0x20) - int(header[i]|0x20)
	}
	cells := func(text []byte) []string {
		return slices.Sorted(strings.SplitSeq(strings.ToLower(string(text)), string(separator)))
	}
	return excess == 0 && slices.Equal(cells(row), cells(header))
}

func (r *Reader) refuseRepetition() error {
	if !bytes.HasSuffix(r.Text, r.HeaderRow.Text) {
		return r.malformed(&r.Row, 0, fmt.Errorf("the row %s repeats the header in another order or case; read the tables apart, or set Options.Verbatim if it is data", Excerpt(r.Text)))
	}
	return r.malformed(&r.Row, 0, fmt.Errorf("the row %s repeats the header; remove it, or set Options.Verbatim if it is data", Excerpt(r.Text)))
}

// checkForRival refuses a row that names as many fields as the header does. Data can hold a field's name
// by chance, so that counts only if it holds several, or stands as a header does below a title:
// after a blank line, or reaching into columns that the line above leaves blank.
func (r *Reader) checkForRival(afterBlank bool) error {
	w := &r.watch
	w.rows--
	needed := max(w.matched, 1)
	if standsOut := afterBlank || !r.allBlank(r.least); !standsOut {
		if w.sure || w.matched == 1 {
			return nil
		}
		needed = max(needed, 2)
	}
	if !r.namesFields(needed) {
		return nil
	}
	return r.malformed(&r.Row, 0, fmt.Errorf("the header could be %s on line %d, or this row, %s; remove the title if there is one, or else set Options.Verbatim",
		Excerpt(r.HeaderRow.Text), r.HeaderRow.Line, Excerpt(r.Text)))
}

// namesFields reports whether the row has the names of at least so many fields.
func (r *Reader) namesFields(needed int) bool {
	names := r.watch.names
	if len(r.Cells) == 1 { // a title of one cell has not shown the separator
		return names.Bind(strings.FieldsFunc(string(r.Bytes(&r.Cells[0])), isUsualSeparator), false).matched >= needed
	}
	spare := len(r.Cells) - needed
	for i := 0; i < len(r.Cells) && spare >= 0; i++ { // which turns most rows away after a cell or two
		if names.folded[fold(mem.String(r.Bytes(&r.Cells[i])))] == nil {
			spare--
		}
	}
	return spare >= 0 && names.Bind(r.names(&r.Row), false).matched >= needed
}
