package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Tracker deals with the required fields and the defaults of a struct.
// It numbers those fields as [schema.Node.Tracked] does.
type Tracker struct {
	// Require notes the required keys that have not been seen.
	Require func(state *call.Decoding, i int, seen []bool, keys []string)

	required []string
	// defaults has an entry for each tracked field, which is nil if it has no default.
	defaults []*Default
}

// NewTracker returns nil for a struct that has no such fields.
func NewTracker(n *schema.Node) *Tracker {
	t := &Tracker{Require: (*call.Decoding).Require}
	for _, f := range n.Tracked() {
		t.defaults = append(t.defaults, DefaultOf(f))
		if f.Required {
			t.required = append(t.required, f.Key)
		}
	}
	if t.defaults == nil {
		return nil
	}
	return t
}

var seenSlot arena.Slot

// Tracking returns the operation that reads a struct, given a function that also marks the tracked
// fields which it meets. t may be nil, and seen then is too. wasStruct tells a struct from null or a mismatch.
func (c *Compiler[E, K, D]) Tracking(t *Tracker, members func(d *D, i int, p mem.Ptr, seen []bool) int, wasStruct func(*D, int) bool) Decoder[D] {
	if t == nil {
		return Reader(func(d *D, i int, p mem.Ptr) int { return members(d, i, p, nil) })
	}
	return Reader(func(d *D, start int, p mem.Ptr) int {
		state := c.Decoding(d)
		space := arena.Open[bool](&state.Arena, &seenSlot)
		seen := space.Scratch(&state.Arena, len(t.defaults))
		end := members(d, start, p, seen)
		if wasStruct(d, start) {
			t.finish(state, start, p, seen)
		}
		space.Discard(len(seen))
		return end
	})
}

// finish deals with the fields that the struct at i, decoded into p, did not have.
func (t *Tracker) finish(state *call.Decoding, i int, p mem.Ptr, seen []bool) {
	t.Require(state, i, seen, t.required)
	for n, fallback := range t.defaults {
		if fallback != nil && !seen[n] {
			fallback.Apply(p)
		}
	}
}

// A Default is the value of a field that the input lacks.
type Default struct {
	path  Path
	field *mem.Type
	value reflect.Value // of the field's type, or that of its target
}

// DefaultOf returns nil for a field that has none.
func DefaultOf(f *schema.Field) *Default {
	if f.Default == nil {
		return nil
	}
	return &Default{PathOf(f.Path), TypeOf(f.Node), reflect.ValueOf(f.Default).Convert(schema.ReflectType(f.Node.Target().Type))}
}

// Apply sets the field of the struct at p, unless it has a value or lies behind a nil pointer.
func (d *Default) Apply(p mem.Ptr) {
	p = d.path.Find(p)
	if p.IsNil() {
		return
	}
	field := d.field.Value(p)
	if !field.IsZero() {
		return
	}
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(d.value.Type()))
	}
	reflect.Indirect(field).Set(d.value)
}
