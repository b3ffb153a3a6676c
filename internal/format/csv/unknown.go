package csv

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file serves the map that is tagged unknown, for generated code and the engine alike.

// unknownOf returns a row's map, or the zero Value if it lies behind a nil pointer.
func (t *Type) unknownOf(row reflect.Value) reflect.Value {
	return engine.FieldOf(row, t.row.Unknown.Embedded(), t.row.Unknown.Declared().Index)
}

// readUnknown gives a row a new map of the columns that no field takes.
func (d *Decoder) readUnknown(t *Type, row reflect.Value) {
	if len(d.extra) == 0 || !embed(&d.row, row, t.row.Unknown.Embedded()) {
		return
	}
	m := t.unknownOf(row)
	present, _ := slices.BinarySearch(d.extra, len(d.table.Cells)) // a row may be far shorter than a header that ends in blanks
	m.Set(reflect.MakeMapWithSize(m.Type(), present))
	wire.Charge(&d.row, present*int(m.Type().Key().Size()+m.Type().Elem().Size()))
	for _, column := range d.extra[:present] {
		name := d.table.Header[column]
		if d.table.IsUnnamed(column) && d.table.IsBlank(&d.table.Cells[column]) {
			continue
		}
		key, text := reflect.ValueOf(name).Convert(m.Type().Key()), reflect.ValueOf(wire.ColumnText(&d.row, column))
		switch earlier := m.MapIndex(key); {
		case !wire.Charge(&d.row, text.Len()):
			return
		case earlier.IsValid() && !earlier.Equal(text):
			wire.NoteColumn(&d.row, column, &wire.Field{Key: name, Type: m.Type()}, kiln.KindDuplicateKey, errors.New("cannot be kept, since an earlier column has that name and other text"))
		case text.Type().AssignableTo(m.Type().Elem()):
			m.SetMapIndex(key, text)
		}
	}
}

// unknownKeys returns the sorted keys of all the rows' maps, but for those that a field has.
func (t *Type) unknownKeys(rows []reflect.Value) (keys []string) {
	seen := map[string]bool{}
	for _, key := range t.names.Keys {
		seen[key] = true
	}
	for _, row := range rows {
		if m := t.unknownOf(row); m.IsValid() {
			for key := range m.Seq() {
				if !seen[key.String()] {
					seen[key.String()], keys = true, append(keys, key.String())
				}
			}
		}
	}
	slices.Sort(keys)
	return keys
}

// writeUnknown writes a cell for each of the header's further columns.
func (e *Encoder) writeUnknown(t *Type, row reflect.Value) {
	k, m := len(t.fields), t.unknownOf(row)
	if !m.IsValid() {
		m = reflect.Zero(schema.ReflectType(t.row.Unknown.Node.Type))
	}
	for key := range m.Seq() {
		if _, found := slices.BinarySearchFunc(e.extra, key.String(), strings.Compare); !found && !slices.Contains(t.names.Keys, key.String()) {
			wire.Fail(&e.out, k, kiln.KindUnsupported, errors.New("the map of unknown columns has a key that the header lacks"))
		}
	}
	for _, name := range e.extra {
		value := m.MapIndex(reflect.ValueOf(name).Convert(m.Type().Key()))
		if value.Kind() == reflect.Interface {
			value = value.Elem()
		}
		switch {
		case !value.IsValid():
			e.out.Empty()
		case schema.IsScalar(value.Kind()):
			encodeScalar(&e.out, k, value)
		default:
			wire.Fail(&e.out, k, kiln.KindUnsupported, fmt.Errorf("the %v under the key %q does not fit a cell", value.Type(), excerpt.Of(name)))
		}
	}
}
