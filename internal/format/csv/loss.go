package csv

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file keeps or refuses what a row's cells alone would lose, for generated code and the engine alike.

// A hollowGroup is a pointer to a struct that may leave all its cells empty, as a nil one does.
type hollowGroup struct {
	schema.Group
	// witness is the field whose cell then gets quotes, or -1.
	witness int
}

func (t *Type) findHollowGroups() {
	for _, g := range t.Groups {
		hollow, isAlwaysFilled := hollowGroup{g, -1}, false
		for k := g.To - 1; k >= g.From; k-- {
			c, f := &t.Columns[k], &t.fields[k]
			if slices.ContainsFunc(c.Embedded()[len(g.Path):], func(s schema.Step) bool { return s.Type.Kind() == reflect.Pointer }) {
				continue // it belongs to a group within this one
			}
			isText := f.Class == wire.String || f.Class == wire.Text || f.Encode != schema.NoMethod
			isAlwaysFilled = isAlwaysFilled || !isText && !f.Wrapped && !c.OmitEmpty && !c.OmitZero
			if !f.KeepsEmpty && !f.Tracked { // in which quotes mean nothing yet
				hollow.witness = k
			}
		}
		if isAlwaysFilled {
			continue
		}
		if hollow.witness >= 0 {
			t.fields[hollow.witness].IsWitness = true
		}
		t.hollow = append(t.hollow, hollow)
	}
}

// fieldAt returns the field at the end of a path, or the zero Value if a pointer on the way is nil.
func fieldAt(row reflect.Value, path []schema.Step) reflect.Value {
	return engine.FieldOf(row, path[:len(path)-1], path[len(path)-1].Index)
}

// preventLoss follows the cells of a row's fields.
func (e *Encoder) preventLoss(t *Type, row reflect.Value) {
	for _, g := range t.hollow {
		if pointer := fieldAt(row, g.Path); pointer.IsValid() && !pointer.IsNil() {
			wire.KeepGroup(&e.out, g.From, g.To, g.witness)
		}
	}
	for _, path := range t.Private {
		if v, step := fieldAt(row, path), path[len(path)-1]; v.IsValid() && !v.IsZero() {
			wire.Fail(&e.out, len(t.fields), kiln.KindUnsupported, fmt.Errorf(
				`the unexported field %s of %v would be lost, since no column calls its JSON methods; make the type a named field of the row, or tag %[1]s csv:"-"`, step.Name, step.Owner))
		}
	}
}
