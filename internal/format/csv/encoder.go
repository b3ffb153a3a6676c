package csv

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// pieceSize is the output from which an Encoder sends it on.
const pieceSize = 32 << 10

// An Encoder writes one table.
type Encoder struct {
	w      io.Writer
	config *Config
	out    wire.Writer
	err    error // the writer's

	last *Type // of the last call, to spare the next a look-up
	// header is the type whose keys name the columns, and extra the columns after those. It is nil until there is output.
	header *Type
	extra  []string
	rows   int64
}

// Init has the encoder start a table, for w.
func (e *Encoder) Init(w io.Writer, c *Config) {
	e.w, e.config, e.err, e.last, e.header, e.extra, e.rows = w, c, nil, nil, nil, nil, 0
	e.out.Reset(c.Writing)
}

var encoders = sync.Pool{New: func() any { return new(Encoder) }}

// whole has use take the whole table for v, unless that cannot be encoded.
func (c *Config) whole(v any, use func(output []byte) error) error {
	e := encoders.Get().(*Encoder)
	e.Init(nil, c)
	err := e.encode(v)
	if err == nil {
		err = use(e.out.Output())
	}
	if e.out.Capacity() <= call.MaxKept {
		encoders.Put(e)
	}
	return err
}

// Append appends the table for v.
func (c *Config) Append(dst []byte, v any) ([]byte, error) {
	err := c.whole(v, func(output []byte) error {
		dst = call.Append(dst, output)
		return nil
	})
	return dst, err
}

// Write writes the table for v in one call.
func (c *Config) Write(w io.Writer, v any) error {
	return c.whole(v, func(output []byte) error { return call.Write(w, output) })
}

// Encode adds a row, or a slice of them, or after an error nothing.
func (e *Encoder) Encode(v any) error {
	if e.err != nil {
		return e.err
	}
	if err := e.encode(v); err != nil || len(e.out.Output()) < pieceSize {
		return err
	}
	return e.Flush()
}

// Flush sends on what has been encoded.
func (e *Encoder) Flush() error {
	if output := e.out.Output(); e.err == nil && len(output) > 0 {
		e.err = call.Write(e.w, output)
		e.out.Drain(call.MaxKept)
	}
	return e.err
}

// EncodeSeq adds items as rows, and flushes. The rows before one that fails are written.
func EncodeSeq[T any](e *Encoder, items iter.Seq[T]) error {
	item, isPointer := new(T), reflect.TypeFor[T]().Kind() == reflect.Pointer
	for *item = range items {
		var row any = item
		if isPointer { // which generated code takes as it is
			row = *item
		}
		if err := e.Encode(row); err != nil {
			return cmp.Or(e.Flush(), err)
		}
	}
	if e.header == nil && !e.config.Type(reflect.TypeFor[T]()).many {
		if err := e.Encode([]T{}); err != nil {
			return err
		}
	}
	return e.Flush()
}

func (e *Encoder) encode(v any) error {
	t := e.last
	if typ := reflect.TypeOf(v); t == nil || t.typ != typ {
		if typ == nil {
			return usage(errors.New("cannot encode nil"))
		}
		t = e.config.Type(typ)
		if err := cmp.Or(e.config.err, t.encodeErr); err != nil {
			return err
		}
		if e.header != nil && !slices.Equal(t.names.Keys, e.header.names.Keys) {
			return usage(fmt.Errorf("%v has other columns than the rows before it", t.row.Type))
		}
		e.last = t
		e.out.SetFields(t.fields)
	}
	value := reflect.ValueOf(v)
	if t.direct && e.rows > 0 && !value.IsNil() {
		return e.writeRow(t, v, -1)
	}
	length, header, rows := len(e.out.Output()), e.header, e.rows
	err := e.writeAll(t, value)
	if err != nil {
		e.out.Truncate(length)
		e.header, e.rows = header, rows
	}
	return err
}

// writeAll writes the rows in v, after the header if that is due.
func (e *Encoder) writeAll(t *Type, v reflect.Value) error {
	if v = indirect(v); !v.IsValid() {
		return usage(errors.New("cannot encode nil"))
	}
	if v.Kind() != reflect.Slice {
		v = addressable(v)
	}
	count, at := 1, func(int) reflect.Value { return v }
	if t.many {
		count, at = v.Len(), func(i int) reflect.Value { return indirect(v.Index(i)) }
	}
	starts := e.header == nil
	if starts {
		if err := e.writeHeader(t, count, at); err != nil {
			return err
		}
	}
	for i := range count {
		row, index := at(i), i
		if !t.many {
			index = -1
		}
		if !row.IsValid() {
			return &kiln.Error{Kind: kiln.KindUnsupported, Type: v.Type().Elem(), Path: path(index, ""), Err: errors.New("csv: a row cannot be nil")}
		}
		if e.rows == 0 && e.config.Table.NoHeader && !e.config.Writing.Verbatim {
			e.out.QuoteSeparators()
		}
		if err := e.writeRow(t, t.rowType.Pointer(mem.Of(row)), index); err != nil {
			return err
		}
	}
	if starts && (e.config.ByteOrderMark || e.mayPassForUTF16()) {
		e.out.AddByteOrderMark()
	}
	return nil
}

// mayPassForUTF16 reports whether NULs at the start of the output could make a reader take it for that.
func (e *Encoder) mayPassForUTF16() bool {
	return !e.config.Table.Verbatim && !e.config.Table.Strict && table.StartsWithNUL(e.out.Output())
}

// addressable returns v, or else a copy.
func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	variable := reflect.New(v.Type()).Elem()
	variable.Set(v)
	return variable
}

func indirect(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	return v
}

func (e *Encoder) writeHeader(t *Type, count int, at func(int) reflect.Value) error {
	e.header, e.extra = t, nil
	if e.config.Table.NoHeader {
		return nil
	}
	if t.unknown != nil && !e.config.Table.IgnoreHeader {
		var rows []mem.Ptr
		for i := range count {
			if row := at(i); row.IsValid() {
				rows = append(rows, mem.Of(row))
			}
		}
		e.extra = t.unknownKeys(rows)
	}
	if len(t.fields) == 0 && len(e.extra) > 0 && !e.config.Writing.Verbatim { // so no name shows the separator
		e.out.QuoteSeparators()
	}
	columns := len(t.fields) + len(e.extra)
	for _, keys := range [][]string{t.names.Keys, e.extra} {
		if columns == 1 && len(keys) == 1 && table.SeparatorIn(keys[0]) != 0 && !e.config.Table.Verbatim && !e.config.Table.Strict {
			return &kiln.Error{Kind: kiln.KindUnsupported, Err: fmt.Errorf("csv: the only column cannot be called %q, which would be read as naming the separator", keys[0])}
		}
		for _, key := range keys {
			e.out.HeaderCell(key)
		}
	}
	if columns > 0 {
		labels := t.labels
		if labels != nil && len(e.extra) > 0 {
			labels = table.NewNameSet(t.names.Keys, e.extra)
		}
		if fault := e.out.EndHeader(columns, labels); fault != nil {
			return fault
		}
	}
	return nil
}

// writeRow writes the target of pointer, which has an index in a slice, or -1.
func (e *Encoder) writeRow(t *Type, pointer any, index int) error {
	t.code.Encode(&e.out, pointer)
	if t.blankGroups != nil || t.private != nil {
		e.preventLoss(t, mem.Target(pointer))
	}
	if t.unknown != nil {
		e.writeUnknown(t, mem.Target(pointer))
	} else {
		for range e.extra {
			e.out.Empty()
		}
	}
	columns := len(t.fields) + len(e.extra)
	if columns == 0 {
		e.out.Fail(0, kiln.KindUnsupported, errors.New("the row has no columns"))
	}
	fault, k := e.out.EndRow(columns)
	if fault == nil {
		e.rows++
		return nil
	}
	fault.Type, fault.Path = t.rowType.Reflect, path(index, "")
	if k < len(t.fields) {
		fault.Type, fault.Path = t.fields[k].Type, path(index, t.fields[k].Key)
	}
	if e.w != nil {
		fault.Record = e.rows + 1
	}
	return fault
}

// path leads to a row, unless its index is -1, and to a field, unless its key is empty.
func path(index int, key string) string {
	var steps []place.Step
	if index >= 0 {
		steps = append(steps, place.Step{Index: index})
	}
	if key != "" {
		steps = append(steps, place.Step{Key: key, IsKey: true})
	}
	return place.Path(steps)
}
