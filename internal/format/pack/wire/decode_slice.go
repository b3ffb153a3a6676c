package wire

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// DecodeSlice reads an array into a slice, in the room that it has. Without a slot,
// elements never move once they are read: see schema.Node.HoldsUnmarshaler.
func DecodeSlice[E any](d *Decoder, start int, p *[]E, slot *arena.Slot, elem Reader[E]) int {
	if *p == nil && d.isBare(start) {
		return bareSlice(d, start, p)
	}
	mark, epoch, isCut := d.unproven, d.call.Arena.Epoch(), cap(*p) == 0 && slot != nil
	i, s := beginSlice(d, start, p, slot, elem)
	if len(s) == 0 {
		return i
	}
	for n := 0; n < len(s) && !d.call.Stopped; n++ {
		i = elem(d, i, &s[n])
	}
	// The elements have used up a block. A slice that stayed in it would keep all of that alive.
	if isCut && d.call.Arena.Epoch() != epoch {
		*p = arena.Detach(s)
	}
	return d.endSlice(i, mark)
}

// isBare reports whether the value at i is null or an empty array, in one byte. It may miss one.
func (d *Decoder) isBare(i int) bool {
	return i < d.fastEnd && d.bare[mem.Load8(d.words, i)] && d.call.Depth > 0
}

// bareSlice reads such a value into a slice that is nil.
func bareSlice[E any](d *Decoder, i int, p *[]E) int {
	if mem.Load8(d.words, i) != d.null {
		*p = []E{}
	}
	return i + 1
}

// beginSlice returns the elements that are still to be read. If there are any, endSlice must follow.
func beginSlice[E any](d *Decoder, start int, p *[]E, slot *arena.Slot, elem Reader[E]) (next int, elements []E) {
	if d.isFast(start) && d.call.Depth > 0 && *p == nil && slot != nil {
		lead := d.lead(start)
		if n, i := d.length(start, lead); lead.Class == format.ArrayLead && n > 0 && d.holds(i, n) && d.trust(int(n), mem.SizeOf[E]()) {
			d.call.Depth--
			if d.call.Arena.TakeSingle() {
				elements = make([]E, n)
			} else {
				elements = arena.Cut[E](&d.call.Arena, slot, int(n), len(d.buf)-i)
			}
			*p = elements
			return i, elements
		}
	}
	return beginAnySlice(d, start, p, slot, elem)
}

func beginAnySlice[E any](d *Decoder, start int, p *[]E, slot *arena.Slot, elem Reader[E]) (next int, elements []E) {
	i, count := Open(d, start, format.Array)
	kept := KeptElements(d, reflect.TypeFor[E]().Kind(), len(*p), cap(*p))
	switch {
	case count == WasNull:
		*p = nil
		return i, nil
	case count == WasOther:
		return i, nil
	case count == Indefinite:
		return appendElements(d, i, p, kept, elem), nil
	case count == 0:
		if *p == nil || !KeepsCapacity(d) {
			*p = []E{}
		}
		*p = (*p)[:0]
		d.call.Depth++
		return i, nil
	}
	if _, ok := Reserve(d, start, i, count, count, mem.SizeOf[E]()); !ok {
		return d.call.End, nil
	}
	if count > cap(*p) && ForgetsElements(d, reflect.TypeFor[E]()) {
		*p = nil
	}
	if cap(*p) == 0 && slot != nil {
		*p = arena.Cut[E](&d.call.Arena, slot, count, len(d.buf)-i)
	} else {
		clear((*p)[min(kept, count):min(cap(*p), count)])
		*p = slices.Grow((*p)[:0], count)[:count]
	}
	return i, *p
}

// KeptElements returns how many elements of a slice are read over what they hold. The others
// start from zero, or a member that the input lacks would keep the value of some earlier element.
func KeptElements(d *Decoder, elem reflect.Kind, length, capacity int) int {
	switch mode := &d.options.Mode; {
	case mode.FreshElements:
		return 0
	case mode.ReusesSlices:
		return capacity
	case elem == reflect.Interface: // which may hold pointers to decode into, as []any{&a, &b} does
		return length
	}
	return 0
}

// KeptArrayElements is KeptElements for a Go array, whose pointers are followed as those in a struct are.
func KeptArrayElements(d *Decoder, elem reflect.Kind, length int) int {
	if !d.options.Mode.ReusesSlices && elem == reflect.Pointer {
		return length
	}
	return KeptElements(d, elem, length, length)
}

func (d *Decoder) endSlice(i, mark int) int {
	Unreserve(d, mark)
	d.call.Depth++
	return i
}

func appendElements[E any](d *Decoder, i int, p *[]E, kept int, elem Reader[E]) int {
	s, left := (*p)[:0], Indefinite
	if s == nil {
		s = []E{}
	}
	for n, more := 0, true; ; n++ {
		if i, more = Next(d, i, &left); !more {
			break
		}
		if !d.call.ChargeAppended(n, mem.SizeOf[E]()) {
			i = d.call.OutOfMemory(i)
			break
		}
		s = call.Extend(s)
		if n >= kept {
			clear(s[n:])
		}
		i = elem(d, i, &s[n])
	}
	*p = s
	return i
}

// arrayHead returns the size of the head at i, if that is the shortest one of
// an array of a length below 256, and may be opened. Otherwise it returns 0.
func (d *Decoder) arrayHead(i int, length uint8) int {
	head := d.format.Arrays[length]
	// The top byte of head is its size, and the shift drops the bytes beyond that.
	if i+4 > len(d.buf) || d.call.Depth == 0 || (mem.Load32(d.buf, i)^head)<<((32-8*(head>>24))&31) != 0 {
		return 0
	}
	return int(head >> 24)
}

// DecodeArray reads an array into a Go array, given as a slice. Missing elements become zero.
func DecodeArray[E any](d *Decoder, start int, array []E, elem Reader[E]) int {
	kept := KeptArrayElements(d, reflect.TypeFor[E]().Kind(), len(array))
	if size := d.arrayHead(start, uint8(len(array))); size > 0 && len(array) < 256 {
		i := start + size
		d.call.Depth--
		for n := 0; n < len(array) && !d.call.Stopped; n++ {
			if n >= kept {
				array[n] = *new(E)
			}
			i = elem(d, i, &array[n])
		}
		d.call.Depth++
		return i
	}
	i, left := Open(d, start, format.Array)
	if left < Indefinite {
		return i
	}
	for n, more := 0, true; ; n++ {
		switch i, more = Next(d, i, &left); {
		case !more:
			if n < len(array) && !d.call.Stopped && !KeepsArrayTail(d) {
				clear(array[n:])
			}
			return i
		case n < len(array):
			if n >= kept {
				array[n] = *new(E)
			}
			i = elem(d, i, &array[n])
		default:
			i = SkipExtra(d, start, i, len(array))
		}
	}
}

// SkipExtra skips an element for which the Go array at start has no room, which is an error.
func SkipExtra(d *Decoder, start, i, length int) int {
	switch {
	case d.options.Mode.DropsSurplus:
	case d.call.Fault == nil:
		d.call.Refuse(start, fmt.Errorf("an array has more elements than the %d of its Go type", length))
	default:
		d.call.Refuse(start, nil)
	}
	return d.skip(i)
}

// What follows reads the commonest elements without a call through a function value.

var stringsSlot, intsSlot, int64sSlot, float64sSlot arena.Slot

// Strings reads a slice of strings.
func (d *Decoder) Strings(start int, p *[]string) int {
	if *p == nil && d.isBare(start) {
		return bareSlice(d, start, p)
	}
	mark, epoch, isCut := d.unproven, d.call.Arena.Epoch(), cap(*p) == 0
	i, s := beginSlice(d, start, p, &stringsSlot, (*Decoder).String)
	if len(s) == 0 {
		return i
	}
	// The loop needs no test of Stopped, since String then returns at once.
	for n := range s {
		i = d.String(i, &s[n])
	}
	if isCut && d.call.Arena.Epoch() != epoch {
		*p = arena.Detach(s)
	}
	return d.endSlice(i, mark)
}

// Ints reads a slice of int.
func (d *Decoder) Ints(start int, p *[]int) int {
	if *p == nil && d.isBare(start) {
		return bareSlice(d, start, p)
	}
	mark := d.unproven
	i, s := beginSlice(d, start, p, &intsSlot, (*Decoder).Int)
	if len(s) == 0 {
		return i
	}
	for n := range s {
		i = d.Int(i, &s[n])
	}
	return d.endSlice(i, mark)
}

// Int64s reads a slice of int64.
func (d *Decoder) Int64s(start int, p *[]int64) int {
	if *p == nil && d.isBare(start) {
		return bareSlice(d, start, p)
	}
	mark := d.unproven
	i, s := beginSlice(d, start, p, &int64sSlot, (*Decoder).Int64)
	if len(s) == 0 {
		return i
	}
	for n := range s {
		i = d.Int64(i, &s[n])
	}
	return d.endSlice(i, mark)
}

// Float64s reads a slice of float64.
func (d *Decoder) Float64s(start int, p *[]float64) int {
	if *p == nil && d.isBare(start) {
		return bareSlice(d, start, p)
	}
	mark := d.unproven
	i, s := beginSlice(d, start, p, &float64sSlot, (*Decoder).Float64)
	if len(s) == 0 {
		return i
	}
	b, lead := d.buf, d.float64
	for n := range s {
		if i+numberSize <= len(b) && mem.Load8(b, i) == lead {
			s[n], i = math.Float64frombits(following(b, i)), i+numberSize
		} else {
			i = d.anyFloat(i, &s[n])
		}
	}
	return d.endSlice(i, mark)
}

// Float64Array reads a Go array of float64, given as a slice.
func (d *Decoder) Float64Array(start int, array []float64) int {
	if !d.isFast(start) || d.call.Depth == 0 {
		return DecodeArray(d, start, array, (*Decoder).Float64)
	}
	b, lead := d.words, d.lead(start)
	count, i := d.length(start, lead)
	if lead.Class != format.ArrayLead || count != uint64(len(array)) || len(array)*numberSize > len(d.buf)-i {
		return DecodeArray(d, start, array, (*Decoder).Float64)
	}
	// The input has room for as many whole numbers as the array, and words is no shorter.
	for n := range array {
		if mem.Load8(b, i) != d.float64 {
			return DecodeArray(d, start, array, (*Decoder).Float64)
		}
		array[n], i = math.Float64frombits(following(b, i)), i+numberSize
	}
	return i
}
