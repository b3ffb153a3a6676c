package wire

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/arena"
	"github.com/kiln/kiln/internal/csv/cell"
	"github.com/kiln/kiln/internal/csv/table"
	"github.com/kiln/kiln/internal/limit"
	"github.com/kiln/kiln/internal/place"
)

// A Field is what the primitives know of a row's field.
type Field struct {
	Key   string
	Type  reflect.Type // behind any pointers
	Class Class
	// Layout is that of a time whose format is one.
	Layout         string
	Intern, NoCopy bool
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

	Strict, Verbatim, ZeroCopy, ShareBlocks bool
	// Transient says that the input is a stream, whose buffer will be overwritten.
	Transient bool
}

// A Row reads the cells of the row at hand.
type Row struct {
	table   *table.Reader
	columns []column // by field
	options ReadOptions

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
}

// A column is a field's place in the file, and what the file has shown of its conventions.
type column struct {
	index int
	// convention is settled by an option, or by the line given, or is Neither.
	convention cell.Convention
	line       int
	// shown are the conventions that its cells have needed, also those ahead.
	shown cell.Convention
	// exact says that nothing but the standard spelling is read.
	exact bool
	// gathered says that its string is the row's block[start:end].
	gathered   bool
	start, end int
	*Field
}

// Bind has r read the rows of a table into fields that have the given columns.
func Bind(r *Row, t *table.Reader, fields []Field, columns []int, o ReadOptions) {
	r.table, r.options, r.memory, r.arena.Share = t, o, o.MaxMemory, o.ShareBlocks
	r.columns, r.gathered, r.surveyed = make([]column, len(fields)), nil, [Date + 1]int64{}
	for k := range fields {
		c := &r.columns[k]
		c.index, c.Field = columns[k], &fields[k]
		switch c.Class {
		case Integer, Float:
			c.convention = o.Decimal
		case Date:
			c.convention = o.DateOrder
		case String:
			// A row of a stream shares no memory with the next, so it pays to allocate just once.
			if c.gathered = o.Transient && !o.ShareBlocks && c.index != table.NoColumn && !c.Intern; c.gathered {
				r.gathered = append(r.gathered, k)
			}
		}
		c.exact = o.Strict && c.convention == cell.Neither
		if c.Layout != "" {
			order := cell.LayoutOrder(c.Layout)
			if c.exact = c.exact || order == cell.Neither; order.IsSingle() {
				c.convention = order
			}
		}
	}
}

// EndCall ends a call of Unmarshal or Decode, so that the next shares no memory with it.
func EndCall(r *Row) {
	if r.arena.Used > 0 {
		r.arena.EndCall()
	}
	r.memory = r.options.MaxMemory
}

// TakeFault returns the first fault since it was last called, or nil.
func TakeFault(r *Row) *kiln.Error {
	fault := r.fault
	if fault != nil {
		r.fault = nil
	}
	return fault
}

// cell returns a field's cell, or nil if the file has no such column.
func (r *Row) cell(k int) *table.Cell {
	if index := r.columns[k].index; uint(index) < uint(len(r.table.Cells)) {
		return &r.table.Cells[index]
	}
	return nil
}

// Has reports whether the file has a column for the field.
func Has(r *Row, k int) bool { return r.cell(k) != nil }

// Filled reports whether the field has a cell that is not empty.
func (r *Row) Filled(k int) bool {
	c := r.cell(k)
	switch {
	case c == nil || c.Start == c.End:
		return false
	case r.columns[k].Class == String:
		return true
	case r.columns[k].Class == Text || !c.Quoted:
		return !r.table.IsBlank(c)
	}
	return len(cell.Trim(r.table.Bytes(c))) > 0
}

// Lacks reports whether a field is absent, and so fails to be required or gets its default.
// An empty cell in quotes is present, as null is in other formats.
func (r *Row) Lacks(k int) bool {
	c := r.cell(k)
	return !r.Filled(k) && (c == nil || !c.Quoted || r.table.QuotesAll)
}

// Require notes a field whose column is there, but whose cell is empty.
func Require(r *Row, k int) {
	if Has(r, k) && r.Lacks(k) {
		Note(r, k, kiln.KindMissingField, errors.New("is empty, but the field is required"))
	}
}

// Note records a fault of a field's cell, unless there is one already. The cause reads on from the cell's text.
func Note(r *Row, k int, kind kiln.Kind, cause error) {
	NoteColumn(r, r.columns[k].index, r.columns[k].Field, kind, cause)
}

// NoteColumn is Note for any column.
func NoteColumn(r *Row, index int, f *Field, kind kiln.Kind, cause error) {
	if r.fault != nil {
		return
	}
	c, name := &r.table.Cells[index], fmt.Sprintf("%d (%s)", index+1, f.Key)
	if r.table.Header != nil {
		name = table.Excerpt(cell.Trim([]byte(r.table.Header[index])))
	}
	r.fault = &kiln.Error{
		Kind: kind, Type: f.Type, Path: place.Path([]place.Step{{Key: f.Key, IsKey: true}}),
		Err: fmt.Errorf("csv: column %s: %s %w", name, table.Excerpt(r.table.Append(nil, c)), cause),
	}
	if r.table.Place(r.fault, c.Start); c.Quoted {
		r.table.Place(r.fault, c.Start-1)
	}
}

func (r *Row) refuse(k int, cause error) { Note(r, k, kiln.KindTypeMismatch, cause) }

// Charge counts bytes against MaxMemory, and notes if they pass it.
func Charge(r *Row, size int) bool {
	if r.memory -= int64(size); r.memory < 0 {
		r.fault = r.table.Place(&kiln.Error{Kind: kiln.KindLimit, Err: errors.New("csv: " + limit.Memory(r.options.MaxMemory))}, 0)
	}
	return r.memory >= 0
}
