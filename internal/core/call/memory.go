package call

import (
	"errors"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file counts what a call allocates against MaxMemory.
//
// The counts follow from the input and the type alone, not from the room that a pool or the destination
// happens to have. So generated code and the engine, and one call and the next, stop at the same value.

// Charge counts size bytes, and reports whether they are allowed.
func (d *Decoding) Charge(size int) bool {
	d.Arena.Budget -= int64(size)
	return !d.Arena.OverBudget()
}

// Allow is Charge, except that it gives up at the value at i where it reports false.
func (d *Decoding) Allow(i, size int) bool {
	if d.Charge(size) {
		return true
	}
	d.OutOfMemory(i)
	return false
}

// Spend counts a few bytes, and leaves the check to the next Charge or to the end of the call.
func (d *Decoding) Spend(size int) { d.Arena.Budget -= int64(size) }

// Affords is Charge, except that it counts nothing where it reports false.
func (d *Decoding) Affords(size int64) bool {
	if size > d.Arena.Budget-int64(d.Arena.Used) {
		return false
	}
	d.Arena.Budget -= size
	return true
}

// ChargeEach is Charge for count things of one size.
func (d *Decoding) ChargeEach(count, size int) bool {
	if count > 1<<24 && size > 0 && int64(count) > d.Arena.Budget/int64(size) { // the product might overflow
		return false
	}
	d.Arena.Budget -= int64(count) * int64(size)
	return !d.Arena.OverBudget()
}

// ChargeGathered is Charge for element n of a slice that an arena gathers.
// What outgrows a block stands in working space first, and so counts twice.
func (d *Decoding) ChargeGathered(n, size int) bool {
	if int64(n+1)*int64(size) > arena.BlockSize {
		size *= 2
	}
	return d.Charge(size)
}

// Abandons reports whether a slice of count gathered elements is not worth its copy out
// of working space, since it is long and the call has passed MaxMemory.
func (d *Decoding) Abandons(count, size int) bool {
	return d.Stopped && d.Arena.OverBudget() && int64(count)*int64(size) > 1<<20
}

// ChargeAppended is Charge for element n of a slice that grows by [Growth] whenever it is full.
func (d *Decoding) ChargeAppended(n, size int) bool {
	if isFull := n&(n+1) == 0; isFull { // as it is at 0, 1, 3, 7 and so on
		return d.ChargeEach(n+Growth(n), size)
	}
	return !d.Arena.OverBudget()
}

// Growth returns the room to add to a full slice of n elements.
// The smaller steps of append would leave four times the slice's size behind.
func Growth(n int) int { return n + 1 }

// Extend lengthens a slice by one element. Within its capacity that is not zeroed.
func Extend[E any](s []E) []E {
	if len(s) == cap(s) {
		s = slices.Grow(s, Growth(len(s)))
	}
	return s[:len(s)+1]
}

// ExtendValue is [Extend] by reflection, in place.
func ExtendValue(v reflect.Value) {
	n := v.Len()
	if n == v.Cap() {
		v.Grow(Growth(n))
	}
	v.SetLen(n + 1)
}

// The runtime keeps a map's entries in groups, and stores a large key or value apart.
const mapHeader, mapGroup, largestInPlace = 48, 8, 256

// EntryCost returns what an entry of some size takes in a map of count entries. ChargeMap counts the
// first group. Beyond that a map has free slots, and leaves smaller tables or working space behind.
func EntryCost(count, size int) int {
	if count <= mapGroup && size <= largestInPlace {
		return 0
	}
	return 2*size + min(size, largestInPlace) + 3
}

// GrowingEntryCost is EntryCost where the number of entries is not known.
func GrowingEntryCost(size int) int { return EntryCost(mapGroup+1, size) }

// ChargeEntry is Charge for entry n of a map.
func (d *Decoding) ChargeEntry(n, size int) bool { return d.Charge(EntryCost(n+1, size)) }

// ChargeMap is Allow for what the runtime adds to a new map: its header and, unless it stays empty, a first group.
func (d *Decoding) ChargeMap(i, entrySize int, filled bool) bool {
	size := mapHeader
	if filled {
		size += mapGroup * (1 + min(entrySize, largestInPlace))
	}
	return d.Allow(i, size)
}

// AllowText must come before the arena takes new memory for n bytes of text, which it then counts itself.
// It gives up at the value at i if they pass MaxMemory by more than a block. A smaller excess is left
// to the next Charge, since under ShareBlocks the point at which a block runs out depends on earlier calls.
func (d *Decoding) AllowText(i, n int) bool {
	if int64(n)+int64(d.Arena.Used)-arena.BlockSize > d.Arena.Budget {
		d.OutOfMemory(i)
		return false
	}
	return true
}

// AllowMethod must come before an unmarshal method of pointer gets some text for the value at i.
// It counts what the method is taken to keep, and gives up where that or a number is too large.
func (d *Decoding) AllowMethod(i int, pointer any, text []byte) bool {
	size, err := limit.Numeral(pointer, text)
	if err != nil {
		d.Stop(Fault{Kind: kiln.KindLimit, At: i, Value: i, Err: err})
		return false
	}
	return d.Allow(i, size)
}

// Embed makes sure that an embedded pointer is not nil.
func Embed[E any](d *Decoding, i int, p **E) int {
	if *p == nil {
		*p = new(E)
		if !d.Charge(mem.SizeOf[E]()) {
			return d.OutOfMemory(i)
		}
	}
	return i
}

// OutOfMemory gives up at the value for which Charge has failed.
func (d *Decoding) OutOfMemory(i int) int { return d.Stop(d.memoryFault(i)) }

func (d *Decoding) memoryFault(i int) Fault {
	return Fault{Kind: kiln.KindLimit, At: i, Value: i, Err: errors.New(limit.Memory(d.Options.MaxMemory))}
}
