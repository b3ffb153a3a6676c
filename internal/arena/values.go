package arena

import "reflect"

// Values is working space for the reflection engine: a slice of one type, all zero between uses.
type Values struct {
	slice reflect.Value // addressable, with its length at its capacity
	stack *stack
}

func (*Values) endCall(*Arena) {}

// openValues returns working space of a slice type. It must be ended by Discard, innermost first.
func openValues(a *Arena, slot *Slot, sliceType reflect.Type) *Values {
	s := a.enter(slot)
	v, _ := s.levels[s.open].(*Values)
	if v == nil {
		v = &Values{reflect.New(sliceType).Elem(), s}
		s.levels[s.open] = v
	}
	s.open++
	return v
}

// At returns element n. Asking for a new one may move the others.
func (v *Values) At(a *Arena, n int) reflect.Value {
	if had := v.slice.Len(); n >= had {
		v.slice.Grow(n + 1 - had)
		v.slice.SetLen(v.slice.Cap())
		a.kept += (v.slice.Len() - had) * int(v.slice.Type().Elem().Size())
	}
	return v.slice.Index(n)
}

// CopyTo makes a slice with no capacity hold the first n elements.
func (v *Values) CopyTo(slice reflect.Value, n int) {
	slice.Grow(n)
	slice.SetLen(n)
	reflect.Copy(slice, v.slice)
}

// Discard ends the use of the first n elements.
func (v *Values) Discard(n int) {
	v.slice.SetLen(n)
	v.slice.Clear()
	v.slice.SetLen(v.slice.Cap())
	v.stack.open--
}

// A Temporary hands out variables of one type from working space.
type Temporary struct {
	slot      Slot
	sliceType reflect.Type
}

// NewTemporary returns the source of variables of type t.
func NewTemporary(t reflect.Type) *Temporary { return &Temporary{sliceType: reflect.SliceOf(t)} }

// Open returns space for any number of variables.
func (t *Temporary) Open(a *Arena) *Values { return openValues(a, &t.slot, t.sliceType) }
