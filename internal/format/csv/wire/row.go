// Package wire holds the primitives by which generated code and the engine read and write the cells of a row.
// Generated code reaches them through rt/csv.
//
// A primitive is given the number of its field, k, and returns no error: the first one is recorded.
// One that reads leaves a field as it is if the file has no column for it.
package wire

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// A Field is what the primitives know of a row's field.
type Field struct {
	Key   string
	Type  reflect.Type // behind any pointers
	Class Class
	// Layout is that of a time whose format is one.
	Layout         string
	Intern, NoCopy bool
	Percent        bool
	Methods

	// Tracked says that it is required or has a default, and Wrapped that it may be nil, absent or null.
	Tracked, Wrapped, IsOpt bool
	// KeepsEmpty says that an empty value is not the same as nothing.
	KeepsEmpty bool
	// IsMarker says that quotes in its empty cell show that the struct which holds it is there.
	IsMarker bool
}

// A Class sorts fields by how their cells are read.
type Class uint8

const (
	Other  Class = iota
	String       // for which even spaces are a value
	Text         // for which spaces are a value if they are quoted
	Integer
	Float
	Date
)

// ReadOptions are those that concern the values of cells.
type ReadOptions struct {
	Decimal, DateOrder cell.Convention // Neither if they are to be found
	MaxMemory          int64
	Null               string

	Strict, Verbatim, ZeroCopy, ShareBlocks bool
	// Transient says that the input is a stream, whose buffer will be overwritten.
	Transient bool
}

// A Row reads the cells of the row at hand.
type Row struct {
	table   *table.Reader
	columns []column // by field
	options ReadOptions

	// nullable are the fields whose empty cells may stand for different things.
	nullable []int
	// lacking is the cell of a column that a short row does not reach.
	lacking table.Cell
	// labels are the names of the columns in messages. Each is made once, since trimming a name takes as long as it is.
	labels map[int]string

	// gathered are the fields whose strings are cut from block, which is that of the row on blockLine.
	gathered  []int
	block     string
	blockLine int
	staging   []byte

	arena   arena.Arena
	scratch []byte
	memory  int64 // bytes that may still be allocated
	// surveyed has, for numbers and for dates, the offset before which it is no use to look ahead again.
	surveyed [Date + 1]int64
	fault    *kiln.Error
	// muted says that the call has its first error, so that only a limit is worth noting.
	muted bool
}

// A column is a field's place in the file, and what the file has shown of its conventions.
type column struct {
	index int
	// convention is settled by an option, or by the line given, or is Neither.
	convention cell.Convention
	line       int
	// shown are the conventions that its cells have needed, also those ahead.
	shown cell.Convention
	// currency is that of its amounts, as first seen on currencyLine.
	currency     string
	currencyLine int
	emptiness    emptiness
	// exact says that nothing but the standard spelling is read.
	exact bool
	// gathered says that its string is the row's block[start:end].
	gathered   bool
	start, end int
	*Field
}

// Bind has r read the rows of a table into fields that have the given columns.
func (r *Row) Bind(t *table.Reader, fields []Field, columns []int, o ReadOptions) {
	r.table, r.options, r.memory, r.arena.Share = t, o, o.MaxMemory, o.ShareBlocks
	r.columns, r.gathered, r.nullable, r.surveyed = make([]column, len(fields)), nil, nil, [Date + 1]int64{}
	for k := range fields {
		c := &r.columns[k]
		c.index, c.Field = columns[k], &fields[k]
		if c.index != table.NoColumn && (c.KeepsEmpty || c.IsMarker || o.Null != "") {
			r.nullable = append(r.nullable, k)
		}
		switch c.Class {
		case Integer, Float:
			c.convention = o.Decimal
		case Date:
			c.convention = o.DateOrder
		case String:
			// A row of a stream shares no memory with the next, so it pays to allocate just once.
			c.gathered = o.Transient && !o.ShareBlocks && c.index != table.NoColumn && !c.Intern
			if c.gathered {
				r.gathered = append(r.gathered, k)
			}
		}
		c.exact = o.Strict && c.convention == cell.Neither
		if c.Numeral {
			c.exact = o.Strict && o.Decimal == cell.Neither
			// Stored files have a point in such a column, whatever the option was, so there the cells must show which it is.
			if o.Decimal != cell.Comma || !t.Native {
				c.convention = o.Decimal
			}
		}
		if c.Layout != "" {
			order := cell.LayoutOrder(c.Layout)
			c.exact = c.exact || order == cell.Neither
			if order.IsSingle() {
				c.convention = order
			}
		}
	}
}

// EndCall ends a call of Unmarshal or Decode, so that the next shares no memory with it.
func (r *Row) EndCall() {
	if r.arena.Used > 0 {
		r.arena.EndCall()
	}
	r.memory, r.muted = r.options.MaxMemory, false
}

// Mute spares the rest of a call the cost of errors that it would not return.
func (r *Row) Mute() { r.muted = true }

// TakeFault returns the first fault since it was last called, or nil.
func (r *Row) TakeFault() *kiln.Error {
	fault := r.fault
	if fault != nil { // which spares most rows a write barrier
		r.fault = nil
	}
	return fault
}

// cell returns a field's cell, or nil if the file has no such column.
func (r *Row) cell(k int) *table.Cell {
	switch index := r.columns[k].index; {
	case uint(index) < uint(len(r.table.Cells)):
		return &r.table.Cells[index]
	case index != table.NoColumn:
		return &r.lacking
	}
	return nil
}

// Has reports whether the file has a column for the field.
func (r *Row) Has(k int) bool { return r.cell(k) != nil }

// Filled reports whether the field has a cell that is not empty.
func (r *Row) Filled(k int) bool {
	c := r.cell(k)
	switch {
	case c == nil:
		return false
	case c.Start == c.End:
		return r.columns[k].emptiness == emptyValue && r.columns[k].KeepsEmpty
	case r.columns[k].Class == String:
		return true
	case r.columns[k].Class == Text && !r.columns[k].Numeral || !c.Quoted:
		return !r.table.IsBlank(c)
	}
	return len(bytes.TrimSpace(r.table.Bytes(c))) > 0
}

// Lacks reports whether a field is absent, and so fails to be required or gets its default.
// An empty cell in quotes is present, as null is in other formats.
func (r *Row) Lacks(k int) bool {
	c := r.cell(k)
	return !r.Holds(k) && (c == nil || !c.Quoted || r.table.QuotesAll)
}

// Require notes a field whose column is there, but whose cell is empty.
func (r *Row) Require(k int) {
	if r.Has(k) && r.Lacks(k) {
		r.Note(k, kiln.KindMissingField, errors.New("is empty, but the field is required"))
	}
}

// Note records a fault of a field's cell, unless there is one already. The cause reads on from the cell's text.
func (r *Row) Note(k int, kind kiln.Kind, cause error) {
	r.NoteColumn(r.columns[k].index, r.columns[k].Field, kind, cause)
}

// NoteColumn is Note for any column.
func (r *Row) NoteColumn(index int, f *Field, kind kiln.Kind, cause error) {
	if r.fault != nil || r.muted {
		return
	}
	c := &table.Cell{Start: len(r.table.Text), End: len(r.table.Text)}
	if index < len(r.table.Cells) {
		c = &r.table.Cells[index]
	}
	at := c.Start
	if c.Quoted {
		at--
	}
	// Twice the length of an excerpt is enough, even if all of it is quotes that are doubled.
	start := table.Cell{Start: c.Start, End: min(c.End, c.Start+2*excerpt.MaxText+2), Doubled: c.Doubled}
	r.fault = r.table.Place(&kiln.Error{
		Kind: kind, Type: f.Type, Path: place.Path([]place.Step{{Key: f.Key, IsKey: true}}),
		Err: fmt.Errorf("csv: column %s: %s %w", r.label(index, f), excerpt.Quote(r.table.Append(nil, &start)), cause),
	}, at)
}

func (r *Row) label(index int, f *Field) string {
	if r.table.Header == nil {
		return fmt.Sprintf("%d (%s)", index+1, f.Key)
	}
	if r.labels == nil {
		r.labels = map[int]string{}
	}
	if r.labels[index] == "" {
		r.labels[index] = excerpt.Quote(strings.TrimSpace(r.table.Header[index]))
	}
	return r.labels[index]
}

// refuse notes a cell that does not fit, and names the option for a footer or a placeholder if it looks like one.
func (r *Row) refuse(k int, cause error) {
	if r.fault != nil || r.muted {
		return
	}
	switch c := &r.columns[k]; {
	case r.table.MayBeFooter(c.index):
		cause = fmt.Errorf("%w; if the row is a footer, set Options.SkipFooter", cause)
	case (c.Class != Text || c.Numeral) && r.options.Null == "" && !cell.HasDigit(r.trimmed(k)):
		cause = fmt.Errorf("%w; if it stands for no value, set Options.Null", cause)
	}
	r.Note(k, kiln.KindTypeMismatch, cause)
}

// CheckDuplicate notes a column that repeats a field's, but not its text.
func (r *Row) CheckDuplicate(k, duplicate int) {
	if r.fault != nil || r.muted { // or many short duplicates of one long cell would take quadratic time
		return
	}
	if strings.TrimSpace(r.ColumnText(r.columns[k].index)) != strings.TrimSpace(r.ColumnText(duplicate)) {
		r.NoteColumn(duplicate, r.columns[k].Field, kiln.KindDuplicateKey, fmt.Errorf("differs from column %d, which also matches the field; rename one, or set Options.IgnoreHeader to count columns by position", r.columns[k].index+1))
	}
}

// Budget returns the bytes that may still be allocated.
func (r *Row) Budget() int64 { return r.memory }

// Charge counts bytes against MaxMemory, and notes if they pass it.
func (r *Row) Charge(size int) bool {
	r.memory -= int64(size)
	if r.memory < 0 {
		r.exceedMemory()
	}
	return r.memory >= 0
}

// exceedMemory stands apart so that Charge is inlined.
func (r *Row) exceedMemory() { r.exceed(errors.New(limit.Memory(r.options.MaxMemory))) }

// exceed notes a limit that has been passed, which outranks any other fault.
func (r *Row) exceed(cause error) {
	r.fault = r.table.Place(&kiln.Error{Kind: kiln.KindLimit, Err: fmt.Errorf("csv: %w", cause)}, 0)
}

// Code is the generated code for the row that P points to.
type Code[P any] struct {
	// Fingerprint is that of the type and all it reaches. Code whose type no longer has it is never run.
	Fingerprint uint64
	Encode      func(*Writer, P)
	Decode      func(*Row, P)
}
