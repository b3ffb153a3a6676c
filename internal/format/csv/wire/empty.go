package wire

import (
	"errors"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file keeps nothing apart from an empty value: nil from a pointer to "", and absent from null.
//
// Nothing is an empty cell, and an empty value is one in quotes. But "" also stands for nothing in a tracked field,
// where it holds off the default, and as all that keeps an empty record from being skipped. There an empty value is
// a quoted apostrophe, which is how a spreadsheet spells empty text.

const (
	quotedNothing   = `""`
	quotedEmptyText = `"'"`
)

// An emptiness says what an empty cell stands for.
type emptiness uint8

const (
	nothing emptiness = iota
	emptyValue
	null
)

// ReadEmptyCells finds what the empty cells of the row at hand stand for, in the fields that can tell.
func (r *Row) ReadEmptyCells() {
	if r.nullable != nil { // this much is inlined
		r.readEmptyCells()
	}
}

func (r *Row) readEmptyCells() {
	for _, k := range r.nullable {
		column, c := &r.columns[k], r.cell(k)
		column.emptiness = nothing
		text, isQuoted := r.table.Bytes(c), c.Quoted && !r.table.QuotesAll
		if r.options.Null != "" && !isQuoted && string(text) == r.options.Null {
			c.End = c.Start
			if column.IsOpt {
				column.emptiness = null
			}
			continue
		}
		if !isQuoted || !column.KeepsEmpty && !column.IsMarker {
			continue
		}
		mark := quotedNothing
		// The row is this cell in quotes, and then only separators.
		isAlone := column.index == 0 && len(r.table.Text) == len(text)+len(quotedNothing)+len(r.table.Cells)-1
		if column.Tracked || isAlone {
			mark = quotedEmptyText
		}
		if string(text) == mark[1:len(mark)-1] && (column.Decode == schema.NoMethod || takes(column.Field, []byte{})) {
			c.End, column.emptiness = c.Start, emptyValue
		}
	}
}

// Holds reports whether a field's cell stands for more than nothing, so that the structs which lead to the field are there.
func (r *Row) Holds(k int) bool { return r.Filled(k) || r.columns[k].emptiness != nothing }

// IsNull reports whether the cell of an Opt has the text for null.
func (r *Row) IsNull(k int) bool { return r.columns[k].emptiness == null }

// lastIsEmpty reports whether the cell that has just been written has neither text nor quotes.
func (w *Writer) lastIsEmpty() bool {
	last := w.at - 1
	return last == w.start || w.buf[last-1] == w.options.Separator
}

// Present follows the cell of a field that is required or has a default. If that is empty, it gets quotes.
func (w *Writer) Present() {
	if w.lastIsEmpty() && !w.options.Verbatim {
		w.insert(w.at-1, quotedNothing)
	}
}

// Keep follows the cell of a value that must not read back as nothing, even if it is empty.
func (w *Writer) Keep(k int) {
	if w.lastIsEmpty() {
		w.markEmpty(k, w.at-1)
	}
}

func (w *Writer) markEmpty(k, at int) {
	switch {
	case w.options.Verbatim:
	case w.fields[k].Tracked:
		w.insert(at, quotedEmptyText)
	default:
		w.insert(at, quotedNothing)
		w.startsWithValue = w.startsWithValue || at == w.start
	}
}

func (w *Writer) insert(at int, text string) {
	w.reserve(len(text))
	w.at = len(slices.Insert(w.buf[:w.at], at, []byte(text)...))
}

var errNull = errors.New("a null Opt would read back as absent; set Options.Null to the text that stands for it")

// Null writes an Opt that is null.
func (w *Writer) Null(k int) {
	if w.options.Null == "" && !w.options.Verbatim {
		w.Fail(k, kiln.KindUnsupported, errNull)
		return
	}
	w.Empty()
	w.insert(w.at-1, w.options.Null)
}

var errBlankGroup = errors.New("a pointer to a struct whose cells are all empty would read back as nil; make it nil, or hold the struct directly")

// KeepGroup follows a row, and has it show that the struct with the fields from one up to another is there.
// If their cells are all empty, that of the field marker gets quotes. Where none can take them, marker is -1.
func (w *Writer) KeepGroup(from, to, marker int) {
	place := 0
	for k, c := range w.cells() {
		switch text := string(w.buf[c.Start:c.End]); {
		case k < from || k >= to:
		case text != "" && (text != quotedNothing || !w.fields[k].Tracked):
			return
		case k == marker:
			place = c.Start
		}
	}
	if marker >= 0 {
		w.markEmpty(marker, place)
	} else if !w.options.Verbatim {
		w.Fail(from, kiln.KindUnsupported, errBlankGroup)
	}
}
