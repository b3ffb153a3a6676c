package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Map moves the entries of any map between it and variables, on which the operations of its keys and values run.
// Only package reflect can reach into a map of unknown type, so families have typed code for the commonest ones.
type Map struct {
	*mem.Type
	Key, Elem *mem.Type
	// EntrySize is what an entry counts against MaxMemory.
	EntrySize int

	keys, values *arena.ValueSlot
	// reuses says that one pair of variables serves for all entries that are read: no user's method sees them.
	reuses bool
}

// MapOf compiles a node of that kind.
func MapOf(n *schema.Node) *Map {
	t := schema.ReflectType(n.Type)
	keyHasMethod := n.KeyDecoder != schema.NoMethod || n.Key != nil && n.Key.HoldsUnmarshaler()
	return &Map{
		Type:      mem.TypeOf(t),
		Key:       mem.TypeOf(t.Key()),
		Elem:      mem.TypeOf(t.Elem()),
		EntrySize: int(t.Key().Size() + t.Elem().Size()),
		keys:      arena.NewValueSlot(reflect.SliceOf(t.Key())),
		values:    arena.NewValueSlot(reflect.SliceOf(t.Elem())),
		reuses:    !keyHasMethod && !n.Elem.HoldsUnmarshaler(),
	}
}

// Each calls visit with a copy of each entry, which lasts until it returns.
func (m *Map) Each(a *arena.Arena, v reflect.Value, visit func(key reflect.Value, value mem.Ptr)) {
	keys, values := m.keys.Open(a), m.values.Open(a)
	key, value := m.Key.Value(keys.Scratch(a, 1).Index(0, m.Key.Size)), values.Scratch(a, 1).Index(0, m.Elem.Size)
	for entries := v.MapRange(); entries.Next(); {
		key.SetIterKey(entries)
		m.Elem.Value(value).SetIterValue(entries)
		visit(key, value)
	}
	keys.Discard(1)
	values.Discard(1)
}

// Gathered holds copies of a map's values, so that they can be written in another order.
type Gathered struct {
	Len   int
	array mem.Ptr
	size  int
	space *arena.Values
}

// Gather copies the values of the entries whose keys admit takes. Discard must follow.
func (m *Map) Gather(a *arena.Arena, v reflect.Value, admit func(key reflect.Value) bool) Gathered {
	keys, room := m.keys.Open(a), v.Len()
	key := m.Key.Value(keys.Scratch(a, 1).Index(0, m.Key.Size))
	g := Gathered{size: m.Elem.Size, space: m.values.Open(a)}
	g.array = g.space.Scratch(a, room)
	// The bound holds even if a key's method adds to the map.
	for entries := v.MapRange(); g.Len < room && entries.Next(); {
		key.SetIterKey(entries)
		if admit(key) {
			m.Elem.Value(g.At(g.Len)).SetIterValue(entries)
			g.Len++
		}
	}
	keys.Discard(1)
	return g
}

// At returns the nth value that was admitted.
func (g *Gathered) At(n int) mem.Ptr { return g.array.Index(n, g.size) }

// Discard ends the use of the values.
func (g *Gathered) Discard() { g.space.Discard(g.Len) }

// Fill adds at least one entry to a map that is not nil. read is given a key and a value that are zero.
// It reports whether they are to be stored, and whether another entry follows.
func (m *Map) Fill(a *arena.Arena, v reflect.Value, read func(key, value reflect.Value) (store, more bool)) {
	if !m.reuses {
		for more := true; more; {
			more = readEntry(v, m.Key.Value(m.Key.New()), m.Elem.Value(m.Elem.New()), read)
		}
		return
	}
	keys, values := m.keys.Open(a), m.values.Open(a)
	key, value := m.Key.Value(keys.Scratch(a, 1).Index(0, m.Key.Size)), m.Elem.Value(values.Scratch(a, 1).Index(0, m.Elem.Size))
	for readEntry(v, key, value, read) {
		key.SetZero()
		value.SetZero()
	}
	keys.Discard(1)
	values.Discard(1)
}

func readEntry(m, key, value reflect.Value, read func(key, value reflect.Value) (store, more bool)) bool {
	store, more := read(key, value)
	if store {
		m.SetMapIndex(key, value)
	}
	return more
}

// Merge sets value to what a map has for a key, if anything, so that it is read over that.
func Merge(m, key, value reflect.Value) {
	if held := m.MapIndex(key); held.IsValid() {
		value.Set(held)
	}
}

// AddUnknown is Fill for the one member at i, and the map at p that keeps a struct's unknown members. That may be nil.
func (m *Map) AddUnknown(state *call.Decoding, i int, p mem.Ptr, read func(key, value reflect.Value) (store bool)) {
	v := m.Value(p)
	if v.IsNil() {
		v.Set(reflect.MakeMap(m.Reflect))
		state.ChargeMap(i, m.EntrySize, true)
	}
	m.Fill(&state.Arena, v, func(key, value reflect.Value) (store, more bool) { return read(key, value), false })
}

// Collections has a family's typed code for common slices and maps, by their unnamed types.
type Collections[E, K, D any] map[reflect.Type]Collection[E, K, D]

// A Collection is the pair of operations for one of those.
type Collection[E, K, D any] struct {
	Encoder Encoder[E, K]
	Decoder Decoder[D]
}

// Find returns the code for a slice or a map whose own methods have been ruled out.
// Its elements are of predeclared types, which have none.
func (all Collections[E, K, D]) Find(n *schema.Node) (found Collection[E, K, D], ok bool) {
	switch t := schema.ReflectType(n.Type); {
	case n.Style != (schema.Style{}):
	case n.Kind == reflect.Slice:
		found, ok = all[reflect.SliceOf(t.Elem())]
	case n.Kind == reflect.Map:
		found, ok = all[reflect.MapOf(t.Key(), t.Elem())]
	}
	return found, ok
}
