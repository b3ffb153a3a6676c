package engine

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/arena"
	"github.com/kiln/kiln/internal/call"
	"github.com/kiln/kiln/internal/omit"
	"github.com/kiln/kiln/internal/schema"
)

// A FieldEncoder finds, tests and writes one field of a struct.
type FieldEncoder[E, K any] struct {
	Embedded []schema.Step
	Index    int
	Omit     func(reflect.Value) bool // nil if the field is never left out
	Encode   *Encode[E, K]
}

// NewFieldEncoder returns the encoder of a field whose value is written by encode.
func NewFieldEncoder[E, K any](f *schema.Field, encode *Encode[E, K]) FieldEncoder[E, K] {
	return FieldEncoder[E, K]{f.Embedded(), f.Declared().Index, omit.Test(f), encode}
}

// FieldOf returns a field of v, or the zero Value if an embedded pointer on the way is nil.
func FieldOf(v reflect.Value, embedded []schema.Step, index int) reflect.Value {
	for n := range embedded {
		if v = reflect.Indirect(v.Field(embedded[n].Index)); !v.IsValid() {
			return v
		}
	}
	return v.Field(index)
}

// A FieldDecoder reads into the field, or the embedded struct that leads to it, at an index.
type FieldDecoder[D any] struct {
	Index  int
	Decode *Decode[D]
}

// FieldDecoder builds the way to a field from the inside out, allocating embedded pointers.
func (c *Compiler[E, K, D]) FieldDecoder(f *schema.Field, decode *Decode[D]) FieldDecoder[D] {
	inner := FieldDecoder[D]{f.Declared().Index, decode}
	for _, step := range slices.Backward(f.Embedded()) {
		decode := c.embeddedDecoder(step, inner, f.Node.Rules().NullBehindNil)
		inner = FieldDecoder[D]{step.Index, &decode}
	}
	return inner
}

func (c *Compiler[E, K, D]) embeddedDecoder(step schema.Step, inner FieldDecoder[D], nullStays bool) Decode[D] {
	if step.Type.Kind() != reflect.Pointer {
		return func(d *D, i int, v reflect.Value) int { return (*inner.Decode)(d, i, v.Field(inner.Index)) }
	}
	target := schema.ReflectType(step.Type.Elem())
	return func(d *D, i int, v reflect.Value) int {
		if v.IsNil() {
			if end, null := c.SkipNull(d, i); null && nullStays {
				return end
			}
			state := c.Decoding(d)
			if !step.Exported {
				state.NoteUnsettable(i, target)
				return c.Skip(d, i)
			}
			if v.Set(reflect.New(target)); !state.Charge(int(target.Size())) {
				i = state.OutOfMemory(i)
			}
		}
		return (*inner.Decode)(d, i, v.Elem().Field(inner.Index))
	}
}

// without returns a struct's node with nothing that writes some key.
func without(n *schema.Node, key string) *schema.Node {
	hasKey := func(f schema.Field) bool { return f.Key == key }
	if !slices.ContainsFunc(n.Fields, hasKey) && n.Unknown == nil {
		return n
	}
	less := *n
	less.Fields, less.Reserved = slices.DeleteFunc(slices.Clone(n.Fields), hasKey), key
	return &less
}

// TakenKeys returns the keys that a struct's unknown members must not have.
func TakenKeys(n *schema.Node) []string {
	if n.Reserved == "" {
		return n.Keys()
	}
	return append(n.Keys(), n.Reserved)
}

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
