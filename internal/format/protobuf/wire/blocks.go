package wire

import (
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file cuts messages, the targets of pointers and short slices from blocks, which no two calls share.
//
// A value that is kept holds its block, and so all that its neighbours there point to. An arena bounds that by moving a slice
// out of its block afterwards, which cannot be done to a pointer's target. But here the end of a value's input is known before
// it is read. So a block serves only the values whose input lies within one epoch, and a kept value holds no other epoch's memory.

const (
	// epochSize is in bytes of input.
	epochSize = 32 << 10
	// longValue is the input beyond which a value starts no epoch, and gets memory of its own.
	longValue = epochSize / 4
	// shortInput is that of a call in which only the elements of a list are worth a block.
	shortInput = 512
)

// A Slot finds what a call keeps for one Go type, without a look-up by type. The zero value is ready.
type Slot struct {
	number atomic.Int32
	// These serve MayHaveUnknown and Extended.
	unknown, extensions atomic.Pointer[mem.Word]
}

var lastSlot atomic.Int32

// blocks is a decoder's part of this.
type blocks struct {
	// horizon is the end of the epoch.
	horizon int
	// expected is the number of elements in a list that has just got its room.
	expected int
	calls    uint64
	shelves  []shelf // by slot number
	stocked  []int32 // the numbers of those that have a block
}

// A shelf holds the block of one type. It is a *typedShelf or an *untypedShelf.
type shelf interface{ dropBlock() }

// A ledger counts the values of a shelf.
type ledger struct {
	used, length int // of the block
	horizon      int // of its epoch
	// total counts the values that the call with some number has made room for.
	total int
	call  uint64
}

func (b *blocks) start() {
	b.horizon, b.expected = epochSize, 0
	b.calls++
}

func (b *blocks) finish() {
	for _, number := range b.stocked {
		b.shelves[number].dropBlock()
	}
	b.stocked = b.stocked[:0]
}

// shelfOf returns nil if the decoder has not met the slot yet.
func (b *blocks) shelfOf(slot *Slot) shelf {
	if n := uint(slot.number.Load()); n < uint(len(b.shelves)) {
		return b.shelves[n]
	}
	return nil
}

func (b *blocks) addShelf(slot *Slot, s shelf) {
	if slot.number.Load() == 0 {
		// Where two goroutines race, one number wins and the other is never used.
		slot.number.CompareAndSwap(0, lastSlot.Add(1))
	}
	n := int(slot.number.Load())
	if n >= len(b.shelves) {
		b.shelves = append(b.shelves, make([]shelf, n+1-len(b.shelves))...)
	}
	b.shelves[n] = s
}

// has reports whether the block can take n values whose input goes on to end.
func (g *ledger) has(b *blocks, n, end int) bool {
	return n <= g.length-g.used && end <= g.horizon && g.horizon == b.horizon
}

// nextBlock returns the length of a new block for n values of some size, whose input lies from start to end.
// If that is n they get memory of their own. Otherwise the ledger is that of the new block, from which they have been cut.
func (d *Decoder) nextBlock(g *ledger, slot *Slot, n, size, start, end int) int {
	const blockRoom = arena.BlockSize - 8 // the allocator adds a word to a large block that holds pointers
	if g.call != d.calls {
		g.call, g.total = d.calls, 0
	}
	spare := max(d.expected-1, 0)
	d.expected = 0
	if end > d.horizon {
		if end-start > longValue {
			return n
		}
		d.horizon = start + epochSize
	}
	if g.total > 0 {
		spare = max(spare, arena.Likely(g.total, end, len(d.data)-end))
	}
	spare = min(spare, blockRoom/max(size, 1)-n)
	if spare < n {
		g.total += n
		return n
	}
	if g.length == 0 {
		d.stocked = append(d.stocked, slot.number.Load())
	}
	g.used, g.length, g.horizon = n, n+spare, d.horizon
	g.total += g.length
	return g.length
}

// What is generic is compiled again for each of a program's types, so it does as little as it can.

type typedShelf[T any] struct {
	ledger
	block []T
}

func (s *typedShelf[T]) dropBlock() { s.block, s.used, s.length = nil, 0, 0 }

// New returns a zero T for the value whose input lies from start to end. If that passes MaxMemory, the next primitive fails.
// It spells out Allow, shelfOf and has, which the compiler cannot inline into another package's instance.
func New[T any](d *Decoder, start, end int, slot *Slot) *T {
	a := &d.call.Arena
	a.Budget -= int64(mem.SizeOf[T]())
	if a.Budget < int64(a.Used) {
		d.outOfMemory(start)
	}
	if n := uint(slot.number.Load()); n < uint(len(d.shelves)) {
		if s, _ := d.shelves[n].(*typedShelf[T]); s != nil && uint(s.used) < uint(len(s.block)) && end <= s.horizon && s.horizon == d.horizon {
			d.expected = 0
			s.used++
			return &s.block[s.used-1]
		}
	}
	if d.expected <= 1 && len(d.data) <= shortInput {
		return new(T)
	}
	return &cut[T](d, 1, start, end, slot)[0]
}

// cut returns n zero values, with no spare capacity.
func cut[T any](d *Decoder, n, start, end int, slot *Slot) []T {
	s, _ := d.shelfOf(slot).(*typedShelf[T])
	if s == nil {
		s = new(typedShelf[T])
		d.addShelf(slot, s)
	}
	if s.has(&d.blocks, n, end) {
		s.used += n
		return s.block[s.used-n : s.used : s.used]
	}
	block := make([]T, d.nextBlock(&s.ledger, slot, n, mem.SizeOf[T](), start, end))
	if len(block) > n {
		s.block = block
	}
	return block[:n:n]
}

// A Supply is a Slot for a type that is known only at run time.
type Supply struct {
	slot        Slot
	elem, slice *mem.Type
}

var supplies sync.Map // by reflect.Type

// SupplyOf returns the supply of a type.
func SupplyOf(t reflect.Type) *Supply {
	s, _ := supplies.LoadOrStore(t, &Supply{elem: mem.TypeOf(t), slice: mem.TypeOf(reflect.SliceOf(t))})
	return s.(*Supply)
}

type untypedShelf struct {
	ledger
	slice *mem.Type
	block mem.Ptr // a variable of that type
}

func (s *untypedShelf) dropBlock() {
	s.slice.SetEmpty(s.block)
	s.used, s.length = 0, 0
}

// take returns the shelf whose block now ends with n new values, or nil if those are to have memory of their own.
func (s *Supply) take(d *Decoder, n, start, end int) *untypedShelf {
	own, _ := d.shelfOf(&s.slot).(*untypedShelf)
	if own == nil {
		own = &untypedShelf{slice: s.slice, block: s.slice.New()}
		d.addShelf(&s.slot, own)
	}
	if own.has(&d.blocks, n, end) {
		d.expected = 0
		own.used += n
		return own
	}
	length := d.nextBlock(&own.ledger, &s.slot, n, s.elem.Size, start, end)
	if length == n {
		return nil
	}
	s.slice.Make(own.block, length)
	return own
}

// New is the function [New].
func (s *Supply) New(d *Decoder, start, end int) mem.Ptr {
	d.Allow(start, s.elem.Size)
	if own := s.take(d, 1, start, end); own != nil {
		return own.block.Elements().Index(own.used-1, s.elem.Size)
	}
	return s.elem.New()
}
