package engine

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Tracker deals with the required fields and the defaults of a struct.
type Tracker struct {
	// Slots has, for each member, its index among the tracked fields, or -1.
	Slots []int
	// Require notes the required keys that have not been seen.
	Require  func(state *call.Decoding, i int, seen []bool, keys []string)
	fields   []*schema.Field
	required []string
}

// NewTracker returns nil for a struct that has no such fields.
func NewTracker(n *schema.Node) *Tracker {
	t := &Tracker{Require: (*call.Decoding).Require, fields: n.Tracked()}
	if len(t.fields) == 0 {
		return nil
	}
	for f := range n.Members() {
		t.Slots = append(t.Slots, slices.Index(t.fields, f))
		if f.Required {
			t.required = append(t.required, f.Key)
		}
	}
	return t
}

// Tracking returns the decoder of a struct, given one that also marks the tracked fields it meets.
func Tracking[D any](t *Tracker, members func(d *D, i int, v reflect.Value, seen []bool) int, wasStruct func(*D, int) bool, state func(*D) *call.Decoding) Decode[D] {
	if t == nil {
		return func(d *D, i int, v reflect.Value) int { return members(d, i, v, nil) }
	}
	return func(d *D, start int, v reflect.Value) int {
		a := &state(d).Arena
		space := arena.Open[bool](a, &seenSlot)
		seen := space.Scratch(a, len(t.fields))
		end := members(d, start, v, seen)
		if wasStruct(d, start) {
			t.finish(state(d), start, v, seen)
		}
		space.Discard(len(seen))
		return end
	}
}

var seenSlot arena.Slot

// finish deals with the fields that the struct at i, decoded into v, did not have.
func (t *Tracker) finish(state *call.Decoding, i int, v reflect.Value, seen []bool) {
	t.Require(state, i, seen, t.required)
	for n, f := range t.fields {
		if f.Default == nil || seen[n] {
			continue
		}
		if field := FieldOf(v, f.Embedded(), f.Declared().Index); field.IsValid() && field.IsZero() {
			setDefault(field, f.Default)
		}
	}
}

func setDefault(v reflect.Value, value any) {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch value := value.(type) {
	case bool:
		v.SetBool(value)
	case int64:
		v.SetInt(value)
	case uint64:
		v.SetUint(value)
	case float64:
		v.SetFloat(value)
	case string:
		v.SetString(value)
	}
}
