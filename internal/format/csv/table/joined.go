package table

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// This file watches the rows below the header for another header, as where files have been joined or a
// title has been taken for the header. Kiln's writer marks a record that looks like one with needless quotes.

// A watch is what rows are compared with. The zero value lets them all pass.
type watch struct {
	names   *Names
	matched int // fields that the header names
	// typed are the columns of the fields that are not text, and probe is one that rarely starts with a letter, or NoColumn.
	typed []int
	probe int
	// labels has the header's names, and folded has them by column. They are made when a row first needs them.
	labels *NameSet
	folded []string
	// start is the offset of the first row.
	start int64
	sums  sums
}

// startWatch follows the header, or takes its place.
func (r *Reader) startWatch(names *Names) error {
	if r.options.AllRowsAreData {
		return nil
	}
	w := &r.watch
	*w = watch{names: names, probe: NoColumn, start: r.offset, sums: sums{end: r.offset}}
	if r.options.NoHeader {
		return nil
	}
	binding := names.Bind(r.headerNames, false)
	w.matched = binding.matched
	for field, column := range binding.Columns {
		if r.options.IgnoreHeader {
			column = field
		}
		kind := names.kinds[field]
		if kind == Text || column == NoColumn {
			continue
		}
		w.typed = append(w.typed, column)
		if w.probe == NoColumn && kind != Bool {
			w.probe = column
		}
	}
	if r.options.IgnoreHeader && w.matched == 0 {
		return r.checkIgnored(names)
	}
	return nil
}

// checkIgnored refuses to skip a title in place of the header, which would then be read as a row.
// A field that is not text needs no such check, since it refuses its column's name.
func (r *Reader) checkIgnored(names *Names) error {
	if len(names.Keys) < 2 || !names.AllText() || r.IsBlank(&r.Cells[0]) || !r.allBlank(1) {
		return nil
	}
	for row := range r.Ahead() {
		if row.filled() > 1 {
			return r.malformed(&r.Row, 0, fmt.Errorf("the first row %s looks like a title, but Options.IgnoreHeader skips only one row; set Options.SkipLines, or Options.AllRowsAreData if it is the header", excerpt.Quote(r.Text)))
		}
	}
	return nil
}

// isSurelyData is the quick test that spares most rows the others. A digit or a sign where a
// number belongs rules out a header, and the first cell must not look like the label of a total.
func (r *Reader) isSurelyData() bool {
	probe := r.watch.probe
	if uint(probe) >= uint(len(r.Cells)) || len(r.Text) == len(r.HeaderRow.Text) {
		return false
	}
	first, c := r.Bytes(&r.Cells[0]), &r.Cells[probe]
	return c.Start < c.End && r.Text[c.Start] <= '9' && len(first) > 0 && (first[0] <= '9' || !MayBeTotal(first) && !mayEndWithTotal(first))
}

// repeatsHeader reports whether the row is the header again, byte for byte.
func (r *Reader) repeatsHeader() bool {
	text, marked := bytes.CutPrefix(r.Text, []byte(ByteOrderMark))
	if r.options.NoHeader || !bytes.Equal(text, r.HeaderRow.Text) {
		return false
	}
	// A list of words may well hold its header's, and a row that needs all its quotes cannot be marked.
	return marked || !r.Native || r.width > 1 && !r.isMarked()
}

// isMarked reports whether a row has the quotes by which Kiln's writer says that it is data, or could not have been given them.
func (r *Reader) isMarked() bool {
	bare, needless := 0, 0
	for i := range r.Cells {
		switch c := &r.Cells[i]; {
		case c.Start == c.End:
		case !c.Quoted:
			bare++
		case !r.needsItsQuotes(r.Bytes(c)):
			needless++
		}
	}
	if bare == 0 {
		return needless <= 1 // more are the habit of another writer
	}
	return needless > 0
}

// needsItsQuotes reports whether Kiln's writer quotes some text wherever it stands.
func (r *Reader) needsItsQuotes(text []byte) bool {
	first, _ := utf8.DecodeRune(text)
	return bytes.ContainsAny(text, "\"\r\n"+string(r.syntax.separator)) || unicode.IsSpace(first) || first == '\ufeff' || string(text) == `\.` || string(text) == r.options.Null
}

// checkForHeader refuses a row that could be a header. afterBlank says that an empty row precedes it.
func (r *Reader) checkForHeader(afterBlank bool) error {
	native := r.Native && !afterBlank // Kiln writes no empty rows
	switch {
	case bytes.HasPrefix(r.Text, []byte(ByteOrderMark)): // which Kiln would have quoted
	case r.options.NoHeader, native && (r.width == 1 || r.Offset == r.watch.start):
		return nil
	case !r.resemblesHeader(native, afterBlank), native && r.isMarked():
		return nil
	}
	return r.malformed(&r.Row, 0, fmt.Errorf("the row %s looks like the start of another table; read the tables apart, or set Options.SkipLines to %d if all above it is a preamble, or Options.AllRowsAreData if it is data",
		excerpt.Quote(r.Text), r.Line-1))
}

// labels returns the names of the header and of the fields.
func (r *Reader) labels() *NameSet {
	w := &r.watch
	if w.labels == nil {
		w.labels = NewNameSet(w.names.Keys, r.headerNames)
		for _, name := range r.headerNames {
			w.folded = append(w.folded, Fold(name))
		}
	}
	return w.labels
}

// resemblesHeader reports whether a row holds names and no values, and shares enough of them with the header or the fields.
func (r *Reader) resemblesHeader(native, afterBlank bool) bool {
	w := &r.watch
	labels := r.labels()
	if afterBlank && len(r.Cells) == 1 { // a title of one cell has not shown the separator
		return w.names.Bind(strings.FieldsFunc(string(r.Bytes(&r.Cells[0])), isUsualSeparator), false).matched >= max(w.matched, 1)
	}
	if slices.ContainsFunc(w.typed, r.holdsValue) {
		return false
	}
	anywhere, inPlace := 0, 0
	for i := range r.Cells {
		c := &r.Cells[i]
		switch text, isNamed := r.Bytes(c), i < len(w.folded) && w.folded[i] != ""; {
		case labels.Has(text):
			anywhere++
			if isNamed && Fold(string(text)) == w.folded[i] {
				inPlace++
			}
		case isNamed && r.IsBlank(c), cell.HasDigit(text[:min(len(text), 1)]):
			return false
		}
	}
	switch filled := r.filled(); {
	case anywhere == 0:
		return false
	case 2*anywhere > filled, afterBlank && 2*anywhere == filled:
		return true
	case 2*inPlace == filled:
		return !native || r.startsAlike()
	}
	// One name is common enough in data, so it counts only where a header would stand below a title.
	belowTitle := afterBlank || r.Offset == w.start
	return !native && (belowTitle || w.matched > 1) && w.names.Bind(r.names(&r.Row), false).matched >= max(w.matched, 1)
}

// startsAlike reports whether the row's cells all start with a letter, and none with a capital unless
// all do, as the names of a header would. That spares unmarked records such as name,Rome in stored files.
func (r *Reader) startsAlike() bool {
	capitals := 0
	for i := range r.Cells {
		first, _ := utf8.DecodeRune(r.Bytes(&r.Cells[i]))
		if !unicode.IsLetter(first) {
			return false
		}
		if unicode.IsUpper(first) {
			capitals++
		}
	}
	return capitals == 0 || capitals == len(r.Cells)
}

// holdsValue reports whether a field that is not text might take the row's cell in a column.
func (r *Reader) holdsValue(column int) bool {
	if column >= len(r.Cells) {
		return false
	}
	text := r.Trimmed(column)
	if _, isBool := cell.Bool(text); isBool || len(text) == 0 || cell.HasDigit(text) || string(text) == r.options.Null {
		return true
	}
	_, err := strconv.ParseFloat(string(text), 64) // NaN and the infinities
	return err == nil
}
