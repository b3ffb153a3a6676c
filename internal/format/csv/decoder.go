package csv

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// A Decoder reads one table.
type Decoder struct {
	config   *Config
	table    table.Reader
	row      wire.Row
	isStream bool
	started  bool
	err      error // what ended the table
	records  int64

	// bound is the type whose fields have been given columns, and extra are the columns that are left.
	bound *Type
	extra []int
	// unnamed are the columns without a name, which must be empty if unknown ones are not allowed.
	unnamed    []int
	duplicates []table.Duplicate
	// headerErr says how the header falls short of that type. Every row comes with it.
	headerErr *kiln.Error
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader, c *Config) *Decoder {
	d := &Decoder{config: c, isStream: true}
	d.table.Init(r, nil, c.Table)
	return d
}

func (c *Config) decoderOf(data []byte) *Decoder {
	d := &Decoder{config: c}
	d.table.Init(nil, data, c.Table)
	return d
}

// destination returns the type of v, if rows can be decoded into it.
func (c *Config) destination(v any) (*Type, error) {
	if pointer := reflect.ValueOf(v); pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return nil, usage(engine.NeedsPointer(v))
	}
	t := c.Type(reflect.TypeOf(v))
	typ := t.typ
	for t.many && typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	if err := cmp.Or(c.err, t.decodeErr); err != nil || typ.Kind() != reflect.Array {
		return t, err
	}
	return nil, usage(errors.New("cannot decode into an array; pass a pointer to a slice"))
}

// Unmarshal decodes a whole table into the target of v.
func (c *Config) Unmarshal(data []byte, v any) error {
	t, err := c.destination(v)
	if err == nil && !t.many {
		err = c.decoderOf(data).expectOneRow(t)
	}
	if err != nil {
		return err
	}
	return c.decoderOf(data).decode(t, v)
}

func (d *Decoder) expectOneRow(t *Type) error {
	for err := d.bind(t); ; d.records++ {
		if err == nil {
			_, err = d.table.Next()
		}
		switch {
		case err == io.EOF && d.records == 1:
			return nil
		case err == io.EOF:
			return &kiln.Error{Kind: kiln.KindTypeMismatch, Type: t.typ.Elem(), Err: errors.New("csv: a struct takes a table of exactly one row; decode any other into a slice")}
		case err != nil:
			return err
		}
	}
}

// InputOffset returns the bytes of input up to the line break of the last row that has been read with one.
func (d *Decoder) InputOffset() int64 { return d.table.InputOffset() }

// Decode reads the next row into the target of v, or all the rest if that is a slice.
func (d *Decoder) Decode(v any) error {
	t := d.bound
	if t == nil || t.typ != reflect.TypeOf(v) || reflect.ValueOf(v).IsNil() {
		var err error
		if t, err = d.config.destination(v); err != nil {
			return err
		}
	}
	return d.decode(t, v)
}

func (d *Decoder) decode(t *Type, pointer any) error {
	if t.many {
		return d.decodeAll(t, reflect.ValueOf(pointer))
	}
	if err := d.next(t); err != nil {
		return err
	}
	if !t.direct {
		pointer = d.fill(reflect.ValueOf(pointer).Elem()).Addr().Interface()
	}
	fault := d.decodeRow(t, pointer)
	d.row.EndCall()
	if fault == nil {
		return nil
	}
	if fault.Kind == kiln.KindLimit {
		d.err = fault
	}
	return fault
}

// next reads a row's text. After an error, d.err says whether the table has ended.
func (d *Decoder) next(t *Type) error {
	if d.bound != t && d.err == nil {
		d.err = d.bind(t)
	}
	if d.err != nil {
		return d.err
	}
	goOn, err := d.table.Next()
	if err == nil {
		d.records++
		return nil
	}
	if !goOn {
		d.err = err
	}
	if err == io.EOF && d.records == 0 && d.headerErr != nil {
		return d.headerErr
	}
	if own, ok := err.(*kiln.Error); ok && d.isStream {
		d.records++
		own.Record = d.records
	}
	return err
}

// fill goes through pointers, and gives targets to those that are nil.
func (d *Decoder) fill(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Pointer {
		if v.IsNil() {
			d.row.Charge(int(v.Type().Elem().Size()))
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = v.Elem()
	}
	return v
}

func (d *Decoder) decodeRow(t *Type, pointer any) *kiln.Error {
	for _, duplicate := range d.duplicates {
		if duplicate.Column >= len(d.table.Cells) {
			break
		}
		d.row.CheckDuplicate(duplicate.Field, duplicate.Column)
	}
	d.row.ReadEmptyCells()
	for _, k := range t.required {
		d.row.Require(k)
	}
	t.code.Decode(&d.row, pointer)
	if t.unknown != nil {
		d.readUnknown(t, mem.Target(pointer))
	}
	for _, column := range d.unnamed {
		if column >= len(d.table.Cells) {
			break
		}
		if !d.table.IsBlank(&d.table.Cells[column]) {
			d.row.NoteColumn(column, &wire.Field{Type: t.rowType.Reflect}, kiln.KindUnknownField, errors.New("stands in a column that has no name"))
		}
	}
	fault := d.row.TakeFault()
	if d.headerErr != nil && (fault == nil || fault.Kind != kiln.KindLimit) {
		fault = new(*d.headerErr)
	}
	if fault != nil && d.isStream {
		fault.Record = d.records
	}
	return fault
}

// decodeAll fills a new slice, so that malformed input leaves the old one as it was.
func (d *Decoder) decodeAll(t *Type, pointer reflect.Value) error {
	defer d.row.EndCall()
	typ := pointer.Type()
	for typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	rows := reflect.New(typ).Elem()
	var first error
	for index := 0; ; index++ {
		err := d.next(t)
		if d.err == io.EOF {
			if err != io.EOF { // the header's, which has had no row to come with
				first = err
			} else if index == 0 && d.isStream {
				return io.EOF
			}
			break
		}
		if err != nil {
			return err
		}
		if !d.grow(rows) {
			d.err = d.row.TakeFault()
			return d.err
		}
		fault := d.decodeRow(t, t.rowType.Pointer(mem.Of(d.fill(rows.Index(index)))))
		if fault != nil && fault.Kind == kiln.KindLimit {
			d.err = fault
			return fault
		}
		if fault != nil && first == nil {
			first = fault
			d.row.Mute()
			if d.headerErr == nil {
				(&stream.Trail{Record: fault.Record, Steps: []place.Step{{Index: index}}}).Mark(fault)
			}
		}
	}
	if rows.IsNil() {
		rows = reflect.MakeSlice(typ, 0, 0)
	}
	d.fill(pointer).Set(rows)
	return first
}

// grow adds an element, unless that passes MaxMemory. Where it needs room, it expects
// the input that is left to be like what has been read, but only so far.
func (d *Decoder) grow(rows reflect.Value) bool {
	// Each element counts twice, for the smaller slices that growth leaves behind.
	size := int(rows.Type().Elem().Size())
	if !d.row.Charge(2 * size) {
		return false
	}
	length := rows.Len()
	if length == rows.Cap() {
		more := length
		if read := d.table.Offset + int64(len(d.table.Text)); !d.isStream {
			expected := float64(d.table.Left()) / float64(read+1) * float64(length+1)
			more = int(min(1.05*expected, float64(8*length+16)))
		}
		affordable := d.row.Budget() / int64(max(2*size, 1))
		rows.Grow(1 + int(min(int64(more), affordable)))
	}
	rows.SetLen(length + 1)
	return true
}

// Values returns the rows of a stream.
func Values[T any](c *Config, r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		record := new(T)
		t, err := c.destination(record)
		if err != nil {
			yield(zero, err)
			return
		}
		for d := NewDecoder(r, c); d.err == nil; {
			if err := d.decode(t, record); err == io.EOF || !yield(*record, err) {
				return
			}
			if t.callsUser { // whose method may have kept the address
				record = new(T)
			} else {
				*record = zero
			}
		}
	}
}
