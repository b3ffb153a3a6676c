package csv

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file serves generated code and the engine alike with what a row's cells alone
// would lose: pointers to empty structs, unexported data, and the map tagged unknown.

// A blankGroup is a pointer to a struct that may leave all its cells empty, as a nil one does.
type blankGroup struct {
	schema.Group
	path engine.Path
	// marker is the field whose cell then gets quotes, or -1.
	marker int
}

// A privateField is an unexported one that only its struct's JSON methods keep.
type privateField struct {
	schema.Step
	path engine.Path
	typ  *mem.Type
}

func (t *Type) findLosses() {
	for _, steps := range t.Private {
		last := steps[len(steps)-1]
		t.private = append(t.private, privateField{last, engine.PathOf(steps), mem.TypeOf(schema.ReflectType(last.Type))})
	}
	for _, g := range t.Groups {
		blank, isAlwaysFilled := blankGroup{g, engine.PathOf(g.Path), -1}, false
		for k := g.To - 1; k >= g.From; k-- {
			c, f := &t.Columns[k], &t.fields[k]
			if slices.ContainsFunc(c.Embedded()[len(g.Path):], func(s schema.Step) bool { return s.Type.Kind() == reflect.Pointer }) {
				continue // it belongs to a group within this one
			}
			isText := f.Class == wire.String || f.Class == wire.Text || f.Encode != schema.NoMethod
			isAlwaysFilled = isAlwaysFilled || !isText && !f.Wrapped && !c.OmitEmpty && !c.OmitZero
			if !f.KeepsEmpty && !f.Tracked { // in which quotes mean nothing yet
				blank.marker = k
			}
		}
		if isAlwaysFilled {
			continue
		}
		if blank.marker >= 0 {
			t.fields[blank.marker].IsMarker = true
		}
		t.blankGroups = append(t.blankGroups, blank)
	}
}

// preventLoss follows the cells of a row's fields.
func (e *Encoder) preventLoss(t *Type, row mem.Ptr) {
	for _, g := range t.blankGroups {
		if pointer := g.path.Find(row); !pointer.IsNil() && !pointer.Deref().IsNil() {
			e.out.KeepGroup(g.From, g.To, g.marker)
		}
	}
	for _, f := range t.private {
		if p := f.path.Find(row); !p.IsNil() && !f.typ.Value(p).IsZero() {
			e.out.Fail(len(t.fields), kiln.KindUnsupported, fmt.Errorf(
				`the unexported field %s of %v would be lost, since no column calls its JSON methods; make the type a named field of the row, or tag %[1]s csv:"-"`, f.Name, f.Owner))
		}
	}
}

// An unknownMap is the field that keeps the columns which no other takes.
type unknownMap struct {
	path engine.Path
	typ  *mem.Type
}

// of returns a row's map, which is nil if it lies behind a nil pointer.
func (u *unknownMap) of(row mem.Ptr) reflect.Value {
	if p := u.path.Find(row); !p.IsNil() {
		return u.typ.Value(p)
	}
	return reflect.Zero(u.typ.Reflect)
}

// readUnknown gives a row a new map of the columns that no field takes.
func (d *Decoder) readUnknown(t *Type, row mem.Ptr) {
	if len(d.extra) == 0 || makeField(&d.row, &t.unknown.path, row).IsNil() {
		return
	}
	m := t.unknown.of(row)
	present, _ := slices.BinarySearch(d.extra, len(d.table.Cells)) // a row may be far shorter than a header that ends in blanks
	m.Set(reflect.MakeMapWithSize(m.Type(), present))
	d.row.Charge(present * int(m.Type().Key().Size()+m.Type().Elem().Size()))
	for _, column := range d.extra[:present] {
		name := d.table.Header[column]
		if d.table.IsUnnamed(column) && d.table.IsBlank(&d.table.Cells[column]) {
			continue
		}
		key, text := reflect.ValueOf(name).Convert(m.Type().Key()), reflect.ValueOf(d.row.ColumnText(column))
		switch earlier := m.MapIndex(key); {
		case !d.row.Charge(text.Len()):
			return
		case earlier.IsValid() && !earlier.Equal(text):
			d.row.NoteColumn(column, &wire.Field{Key: name, Type: m.Type()}, kiln.KindDuplicateKey, errors.New("cannot be kept, since an earlier column has that name and other text"))
		case text.Type().AssignableTo(m.Type().Elem()):
			m.SetMapIndex(key, text)
		}
	}
}

// unknownKeys returns the sorted keys of all the rows' maps, but for those that a field has.
func (t *Type) unknownKeys(rows []mem.Ptr) []string {
	keys := map[string]bool{}
	for _, row := range rows {
		for key := range t.unknown.of(row).Seq() {
			keys[key.String()] = true
		}
	}
	for _, key := range t.names.Keys {
		delete(keys, key)
	}
	return slices.Sorted(maps.Keys(keys))
}

// writeUnknown writes a cell for each of the header's further columns.
func (e *Encoder) writeUnknown(t *Type, row mem.Ptr) {
	k, m := len(t.fields), t.unknown.of(row)
	for key := range m.Seq() {
		if t.names.IsAlias(key.String()) {
			e.out.Fail(k, kiln.KindUnsupported, fmt.Errorf("the unknown column %q has a former key of a field; set the field, and delete the entry", key.String()))
		} else if _, found := slices.BinarySearch(e.extra, key.String()); !found && !slices.Contains(t.names.Keys, key.String()) {
			e.out.Fail(k, kiln.KindUnsupported, errors.New("the map of unknown columns has a key that the header lacks"))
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
		case value.Kind() == reflect.String:
			e.out.String(k, value.String())
		case schema.IsScalar(value.Kind()):
			scalars[value.Kind()].encode(&e.out, k, mem.Of(addressable(value)))
		default:
			e.out.Fail(k, kiln.KindUnsupported, fmt.Errorf("the %v under the key %q does not fit a cell", value.Type(), excerpt.Of(name)))
		}
	}
}
