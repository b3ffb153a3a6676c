// Package roundtrip tells whether a value has survived being written and read back.
package roundtrip

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// The changes that lose no data.
const (
	NilForEmpty = "treats nil and empty slices or maps as the same"
	OtherZone   = "keeps a time's instant but not its zone"
	OtherNumber = "gives a number in an interface another Go type"
)

// Compare returns an error that names the first place where got lacks data of want.
// If there is none, it lists the harmless ways in which they differ.
func Compare(want, got any) (changes []string, loss error) {
	c := comparer{changes: map[string]bool{}, entered: map[visit]bool{}}
	d := c.compare(reflect.ValueOf(&want).Elem(), reflect.ValueOf(&got).Elem())
	if d != nil {
		return nil, d
	}
	return slices.Sorted(maps.Keys(c.changes)), nil
}

type comparer struct {
	changes map[string]bool
	entered map[visit]bool // so that a cycle ends
}

type visit struct {
	want, got uintptr
	typ       reflect.Type
}

// compare takes two addressable values of one type.
func (c *comparer) compare(want, got reflect.Value) *difference {
	d := c.compareParts(want, got)
	if d != nil && writesAlike(want, got) {
		return nil
	}
	return d
}

func (c *comparer) compareParts(want, got reflect.Value) *difference {
	switch want.Kind() {
	case reflect.Pointer:
		return c.comparePointers(want, got)
	case reflect.Interface:
		return c.compareHeld(want, got)
	case reflect.Struct:
		return c.compareStructs(want, got)
	case reflect.Slice, reflect.Array:
		return c.compareElements(want, got)
	case reflect.Map:
		return c.compareMaps(want, got)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return nil // these are not data
	}
	if want.Equal(got) || want.CanFloat() && math.IsNaN(want.Float()) && math.IsNaN(got.Float()) {
		return nil
	}
	return differ(want, got)
}

func (c *comparer) comparePointers(want, got reflect.Value) *difference {
	if want.IsNil() != got.IsNil() {
		return differ(want, got)
	}
	v := visit{want.Pointer(), got.Pointer(), want.Type()}
	if want.IsNil() || c.entered[v] {
		return nil
	}
	c.entered[v] = true
	defer delete(c.entered, v)
	return c.compare(want.Elem(), got.Elem())
}

func (c *comparer) compareHeld(want, got reflect.Value) *difference {
	switch {
	case want.IsNil() && got.IsNil():
		return nil
	case want.IsNil() || got.IsNil():
		return differ(want, got)
	}
	want, got = want.Elem(), got.Elem()
	if want.Type() == got.Type() {
		return c.compare(addressable(want), addressable(got))
	}
	if a, b := exactNumber(want), exactNumber(got); a != nil && b != nil && a.Cmp(b) == 0 {
		c.changes[OtherNumber] = true
		return nil
	}
	return &difference{want: fmt.Sprintf("%s (%v)", spell(want), want.Type()), got: fmt.Sprintf("%s (%v)", spell(got), got.Type())}
}

var timeType = reflect.TypeFor[time.Time]()

func (c *comparer) compareStructs(want, got reflect.Value) *difference {
	switch t := want.Type(); {
	case t.ConvertibleTo(timeType):
		return c.compareTimes(want.Convert(timeType), got.Convert(timeType))
	case schema.IsOpt(schema.Reflect(t)):
		return c.compareOpts(want, got)
	}
	for i := range want.NumField() {
		if d := c.compare(unlocked(want.Field(i)), unlocked(got.Field(i))); d != nil {
			return d.within(place.Step{Key: want.Type().Field(i).Name, IsKey: true})
		}
	}
	return nil
}

func (c *comparer) compareTimes(want, got reflect.Value) *difference {
	a, b := want.Interface().(time.Time), got.Interface().(time.Time)
	if !a.Equal(b) {
		return &difference{want: a.Format(time.RFC3339Nano), got: b.Format(time.RFC3339Nano)}
	}
	_, wantOffset := a.Zone()
	if _, gotOffset := b.Zone(); gotOffset != wantOffset {
		c.changes[OtherZone] = true
	}
	return nil
}

func (c *comparer) compareOpts(want, got reflect.Value) *difference {
	a, wantState := optional.Open(want.Addr().Interface())
	b, gotState := optional.Open(got.Addr().Interface())
	if *wantState != *gotState {
		names := [...]string{optional.Absent: "absent", optional.Null: "null", optional.Present: "a value"}
		return &difference{want: names[*wantState], got: names[*gotState]}
	}
	return c.compare(reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem())
}

func (c *comparer) compareElements(want, got reflect.Value) *difference {
	if want.Len() != got.Len() {
		return differ(want, got)
	}
	if want.Kind() == reflect.Slice && want.IsNil() != got.IsNil() {
		c.changes[NilForEmpty] = true
	}
	for i := range want.Len() {
		if d := c.compare(want.Index(i), got.Index(i)); d != nil {
			return d.within(place.Step{Index: i})
		}
	}
	return nil
}

func (c *comparer) compareMaps(want, got reflect.Value) *difference {
	if want.Len() != got.Len() {
		return differ(want, got)
	}
	if want.IsNil() != got.IsNil() {
		c.changes[NilForEmpty] = true
	}
	var first *difference // by key, so that every run reports the same one
	for key, entry := range want.Seq2() {
		d := &difference{want: spell(entry), got: "nothing"}
		if other := c.lookUp(got, key); other.IsValid() {
			d = c.compare(addressable(entry), addressable(other))
		}
		if d == nil {
			continue
		}
		if name := fmt.Sprint(key); first == nil || name < first.steps[len(first.steps)-1].Key {
			first = d.within(place.Step{Key: name, IsKey: true})
		}
	}
	return first
}

// lookUp also finds a key that == would not, such as a time or a pointer.
func (c *comparer) lookUp(m, key reflect.Value) reflect.Value {
	entry := m.MapIndex(key)
	if entry.IsValid() || schema.IsScalar(key.Kind()) {
		return entry
	}
	for other, entry := range m.Seq2() {
		if c.compare(addressable(key), addressable(other)) == nil {
			return entry
		}
	}
	return entry
}

// writesAlike reports whether two values of a type that writes itself mean
// the same although their insides differ, as two big numbers may.
func writesAlike(want, got reflect.Value) bool {
	if schema.IsOpt(schema.Reflect(want.Type())) {
		return false // it writes null when it is absent, too
	}
	switch want.Addr().Interface().(type) {
	case json.Marshaler, encoding.TextMarshaler:
		a, errWant := json.Marshal(want.Addr().Interface())
		b, errGot := json.Marshal(got.Addr().Interface())
		return errWant == nil && errGot == nil && bytes.Equal(a, b)
	}
	return false
}

// exactNumber returns nil for what is no number.
func exactNumber(v reflect.Value) *big.Rat {
	switch {
	case v.CanInt():
		return new(big.Rat).SetInt64(v.Int())
	case v.CanUint():
		return new(big.Rat).SetUint64(v.Uint())
	case v.CanFloat():
		return new(big.Rat).SetFloat64(v.Float())
	}
	return nil
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// unlocked lets an unexported field be used like any other, since a type's own methods may keep data there.
func unlocked(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// A difference is a place where data is lost.
type difference struct {
	steps     []place.Step // from the place outwards
	want, got string
}

func differ(want, got reflect.Value) *difference {
	return &difference{want: spell(want), got: spell(got)}
}

func (d *difference) within(step place.Step) *difference {
	d.steps = append(d.steps, step)
	return d
}

func (d *difference) Error() string {
	steps := slices.Clone(d.steps)
	slices.Reverse(steps)
	text := d.want + " comes back as " + d.got
	if len(steps) > 0 {
		text += " at " + place.Path(steps)
	}
	return text
}

// spell describes a value in a few words.
func spell(v reflect.Value) string {
	const longest = 40
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "nil"
		} else if v.Kind() == reflect.Pointer && v.Elem().Kind() == reflect.Pointer {
			return "a pointer"
		}
		return spell(v.Elem())
	case reflect.Slice, reflect.Array:
		return fmt.Sprint("a list of ", v.Len())
	case reflect.Map:
		return fmt.Sprint("a map of ", v.Len())
	case reflect.Struct:
		return "a struct"
	case reflect.String:
		if text := []rune(v.String()); len(text) > longest {
			return fmt.Sprintf("%q…", string(text[:longest]))
		}
		return fmt.Sprintf("%q", v.String())
	}
	return fmt.Sprint(v)
}
