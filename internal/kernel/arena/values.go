package arena

import "reflect"

// Values is working space for the reflection engine: a slice of one type, all zero between uses.
type Values struct {
	slice reflect.Value // addressable, with its length at its capacity
	stack *stack

	// Add has used this many elements of slice, after all of those in chunks.
	used, chunked int
	chunks        []reflect.Value
}

func (*Values) endCall(*Arena) {}

// openValues returns working space of a slice type. It must be ended by Close, Abandon or Discard, innermost first.
func openValues(a *Arena, slot *Slot, sliceType reflect.Type) *Values {
	s := a.enter(slot)
	v, _ := s.levels[s.open].(*Values)
	if v == nil {
		v = &Values{slice: reflect.New(sliceType).Elem(), stack: s}
		s.levels[s.open] = v
	}
	s.open++
	return v
}

// At returns element n. Asking for a new one may move the others.
func (v *Values) At(a *Arena, n int) reflect.Value {
	if had := v.slice.Len(); n >= had {
		v.slice.Grow(max(n+1-had, had+1))
		v.slice.SetLen(v.slice.Cap())
		a.kept += (v.slice.Len() - had) * int(v.slice.Type().Elem().Size())
	}
	return v.slice.Index(n)
}

// Add returns the next element of a slice, as a [List] gathers it. It may move the others.
func (v *Values) Add(a *Arena) reflect.Value {
	if v.used == v.slice.Len() && v.used > 0 {
		if length := a.nextChunk(v.used, v.chunked+v.used, int(v.slice.Type().Elem().Size())); length > 0 {
			v.chunks = append(v.chunks, v.slice.Slice(0, v.used))
			v.chunked, v.used = v.chunked+v.used, 0
			v.slice.Set(reflect.MakeSlice(v.slice.Type(), length, length))
		}
	}
	v.used++
	return v.At(a, v.used-1)
}

// Close makes a slice with no capacity hold the elements that were added, and ends their use.
func (v *Values) Close(slice reflect.Value) {
	slice.Grow(v.chunked + v.used)
	slice.SetLen(v.chunked + v.used)
	rest := slice
	for _, chunk := range v.chunks {
		rest = rest.Slice(reflect.Copy(rest, chunk), rest.Len())
	}
	reflect.Copy(rest, v.slice)
	v.Abandon()
}

// Abandon ends the use of the elements that were added.
func (v *Values) Abandon() {
	v.Discard(v.used)
	v.chunks, v.chunked, v.used = nil, 0, 0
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
