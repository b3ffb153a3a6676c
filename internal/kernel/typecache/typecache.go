// Package typecache maps Go types to what has been compiled for them, with no lock for readers.
package typecache

import (
	"reflect"
	"sync/atomic"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// A Table is an open-addressed hash table. The zero value is empty. Get may be
// called at any time, but calls of Put must not overlap each other.
type Table[V any] struct {
	slots atomic.Pointer[[]atomic.Pointer[entry[V]]]
	count int
}

type entry[V any] struct {
	id    uintptr
	typ   reflect.Type // keeps the type, and so its id, alive
	value *V
}

// firstSlot spreads addresses, which are aligned, by Fibonacci hashing. size is a power of two.
func firstSlot(id uintptr, size int) int { return int(uint64(id)*0x9e3779b97f4a7c15>>33) & (size - 1) }

// Get returns the value of t, or nil.
func (c *Table[V]) Get(t reflect.Type) *V {
	p := c.slots.Load()
	if p == nil {
		return nil
	}
	slots, id := *p, mem.TypeID(t)
	for n := firstSlot(id, len(slots)); ; n = (n + 1) & (len(slots) - 1) {
		e := slots[n].Load()
		if e == nil { // two thirds of the slots are empty, so the search ends
			return nil
		}
		if e.id == id {
			return e.value
		}
	}
}

// Put adds a type that the table does not hold yet.
func (c *Table[V]) Put(t reflect.Type, value *V) {
	var slots []atomic.Pointer[entry[V]]
	if p := c.slots.Load(); p != nil {
		slots = *p
	}
	c.count++
	if 3*c.count > len(slots) {
		larger := make([]atomic.Pointer[entry[V]], max(32, 2*len(slots)))
		for n := range slots {
			if e := slots[n].Load(); e != nil {
				insert(larger, e)
			}
		}
		c.slots.Store(&larger) // a reader that still has the old slots finds all that they held
		slots = larger
	}
	insert(slots, &entry[V]{mem.TypeID(t), t, value})
}

func insert[V any](slots []atomic.Pointer[entry[V]], e *entry[V]) {
	n := firstSlot(e.id, len(slots))
	for slots[n].Load() != nil {
		n = (n + 1) & (len(slots) - 1)
	}
	slots[n].Store(e)
}
