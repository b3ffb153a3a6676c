// Package arena batches the allocations of one call. Strings and small slices
// are cut from blocks that the call's result keeps and, unless Share is set, no other call does;
// working space is kept from call to call.
package arena

import "sync/atomic"

// BlockSize is the most that one retained string or slice can keep alive beyond itself.
const BlockSize = 4096

// mostKept bounds the working space, in bytes, that an arena keeps between calls.
const mostKept = 8 << 20

// An Arena serves one call at a time. The zero value is ready.
//
// Its bookkeeping is in numbers rather than pointers where it can be: while the
// collector is marking, each pointer written costs as much as a short string.
type Arena struct {
	Text
	// Input is the length of the call's input, if it has one.
	Input int

	stores   []Store // by slot number
	used     []int32 // the numbers of those that the current call has touched
	interned *[internSlots]string
	kept     int // bytes of working space in all stores
}

// A Store is an arena's space for one Go type.
type Store interface {
	// EndCall lets go of all that belongs to the call's result.
	EndCall(*Arena)
}

// A Slot finds the store of one type in any arena, without a look-up by type.
// The zero value is ready.
type Slot struct{ number atomic.Int32 }

var lastSlot atomic.Int32

// Find returns the slot's store, or nil if there is none yet.
func (a *Arena) Find(s *Slot) Store {
	if n := int(s.number.Load()); n < len(a.stores) {
		return a.stores[n]
	}
	return nil
}

// Install makes store the one that Find returns.
func (a *Arena) Install(s *Slot, store Store) {
	if s.number.Load() == 0 {
		s.number.CompareAndSwap(0, lastSlot.Add(1))
	}
	n := int(s.number.Load())
	if n >= len(a.stores) {
		a.stores = append(a.stores, make([]Store, n+1-len(a.stores))...)
	}
	a.stores[n] = store
}

// Touch has the EndCall of the slot's store called when this call ends.
func (a *Arena) Touch(s *Slot) { a.used = append(a.used, s.number.Load()) }

// Touched reports whether this call has used a store.
func (a *Arena) Touched() bool { return len(a.used) > 0 || a.kept > mostKept }

// Keep records that a store's working space has grown by size bytes.
func (a *Arena) Keep(size int) { a.kept += size }

// EndCall makes the arena ready for another call.
func (a *Arena) EndCall() {
	if !a.Share {
		a.Text.endCall()
	}
	for _, n := range a.used {
		a.stores[n].EndCall(a)
	}
	a.used = a.used[:0]
	if a.kept > mostKept {
		a.stores, a.used, a.kept = nil, nil, 0
	}
}
