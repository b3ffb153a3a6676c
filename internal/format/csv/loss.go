package csv

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/csv/wire"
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
