package wire

import (
	"bytes"
	"iter"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/csv/table"
)

// HeaderCell writes a cell of the header.
func (w *Writer) HeaderCell(name string) {
	null := w.options.Null
	w.options.Null = "" // a name is never null, and needless quotes would make the header look like another writer's
	w.String(0, name)
	w.options.Null = null
	w.Present() // or an empty one would pass for a trailing separator
}

// EndHeader is EndRow for the header. names has its names, if a record could be mistaken for a header by having some of them.
func (w *Writer) EndHeader(cells int, names *table.NameSet) *kiln.Error {
	w.header = w.header[:0]
	if cells > 1 && !w.options.Verbatim {
		w.header, w.names = append(w.header, w.buf[w.start:w.at]...), names
	}
	w.quoteSeparators = false
	if w.fault != nil {
		fault, _ := w.dropRow()
		return fault
	}
	w.breakLine()
	return nil
}

// EndRow ends a row of so many cells, and marks with quotes a record that a reader would take for something else.
// After a fault it drops the row, and returns the fault and its field.
func (w *Writer) EndRow(cells int) (fault *kiln.Error, field int) {
	if w.fault != nil {
		return w.dropRow()
	}
	switch row := w.buf[w.start:w.at]; {
	case w.options.Verbatim:
	case len(row) == cells: // nothing but separators, which a reader skips
		w.insert(w.start, quotedNothing)
	case w.startsWithValue && len(row) == cells+len(quotedNothing): // which would look like that mark
		w.insert(w.start+1, "'")
	case w.quoteSeparators || cells == 1: // neither the first row of all nor a list is checked
	case w.names != nil || row[0] == w.options.Separator || row[0] == '"' || table.MayBeTotal(row) || bytes.Equal(row, w.header):
		w.markRecord()
	}
	w.quoteSeparators, w.startsWithValue = false, false
	w.breakLine()
	return nil, 0
}

func (w *Writer) dropRow() (fault *kiln.Error, field int) {
	fault = w.fault
	w.at, w.fault, w.quoteSeparators, w.startsWithValue = w.start, nil, false, false
	return fault, w.field
}

// breakLine turns the last separator into the end of the line.
func (w *Writer) breakLine() {
	if w.options.CRLF {
		w.reserve(1)
		w.buf[w.at-1] = '\r'
		w.at++
	}
	w.buf[w.at-1], w.start = '\n', w.at
}

// markRecord quotes a label for a total, or else a cell of a row that has a column's name. Either shows that the row is data.
func (w *Writer) markRecord() {
	suspect := bytes.Equal(w.buf[w.start:w.at], w.header)
	var bare table.Cell // the first that can take quotes and mean the same
	for _, c := range w.cells() {
		text := w.buf[c.Start:c.End]
		if len(text) == 0 || string(text) == quotedNothing {
			continue
		}
		if c.Quoted {
			text = text[1 : len(text)-1]
		} else if bare.End == 0 && string(text) != "'" && string(text) != w.options.Null {
			bare = c
			suspect = suspect || table.IsTotal(text)
		}
		suspect = suspect || w.names != nil && w.names.Has(text)
		if suspect && bare.End > 0 || !suspect && w.names == nil {
			break
		}
	}
	if suspect && bare.End > 0 {
		w.insert(bare.End, `"`)
		w.insert(bare.Start, `"`)
	}
}

// cells yields the cells of the row that is being written, each with its quotes.
func (w *Writer) cells() iter.Seq2[int, table.Cell] {
	return func(yield func(int, table.Cell) bool) {
		k, start, inQuotes := 0, w.start, false
		for i := start; i < w.at; i++ {
			switch c := w.buf[i]; {
			case c == '"':
				inQuotes = !inQuotes
			case c == w.options.Separator && !inQuotes:
				if !yield(k, table.Cell{Start: start, End: i, Quoted: w.buf[start] == '"'}) {
					return
				}
				k, start = k+1, i+1
			}
		}
	}
}
