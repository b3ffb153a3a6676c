package wire

import (
	"slices"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/loan"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// DecodeSlice reads an array into a slice. Without a slot, elements are never
// decoded in reused space: see schema.Node.HoldsUnmarshaler.
func DecodeSlice[E any](d *Decoder, i int, p *[]E, slot *arena.Slot, elem func(*Decoder, int, *E) int) int {
	if *p == nil && d.tightEmpty(i) {
		*p = []E{}
		return i + len("[]")
	}
	opened := Filled
	if d.tightBracket(i) {
		i, d.call.Depth = i+1, d.call.Depth-1
	} else {
		i, opened = OpenArray(d, i)
	}
	switch {
	case opened == Empty && d.call.Options.Recycle && *p != nil:
		*p = (*p)[:0]
		return i
	case opened == Empty:
		*p = []E{}
		return i
	case opened == Null:
		*p = nil
		return i
	case opened == Other:
		return i
	case slot == nil || cap(*p) > 0:
		return refillSlice(d, i, p, elem)
	}

	list := arena.Open[E](&d.call.Arena, slot)
	room, n, count := list.Room(&d.call.Arena), 0, 0
	for more := true; more; count++ {
		if !d.call.ChargeGathered(count, mem.SizeOf[E]()) {
			i = d.call.OutOfMemory(i)
			break
		}
		if n == len(room) {
			room, n = list.Grow(&d.call.Arena, room)
		}
		i = elem(d, i, &room[n])
		n++
		if d.tightComma(i) {
			i++
		} else {
			i, more = NextElement(d, i)
		}
	}
	if n == 0 || d.call.Abandons(count, mem.SizeOf[E]()) {
		list.Discard(n)
		return i
	}
	*p = list.Close(&d.call.Arena, n, maxAhead(d, i))
	return i
}

// refillSlice decodes over what the slice holds, even beyond its length, as encoding/json does.
func refillSlice[E any](d *Decoder, i int, p *[]E, elem func(*Decoder, int, *E) int) int {
	s := (*p)[:0]
	for more := true; more; i, more = NextElement(d, i) {
		if !d.call.ChargeAppended(len(s), mem.SizeOf[E]()) {
			i = d.call.OutOfMemory(i)
			break
		}
		s = call.Extend(s)
		if d.mode.Rules.FreshElements {
			clear(s[len(s)-1:])
		}
		i = elem(d, i, &s[len(s)-1])
	}
	if d.call.Stopped {
		s = s[:max(len(s), len(*p))]
	}
	*p = s
	return i
}

// DecodeByteSlice is DecodeSlice for elements of kind uint8, which may also come as base64.
func DecodeByteSlice[E ~uint8](d *Decoder, i int, p *[]E, elem func(*Decoder, int, *E) int) int {
	if IsString(d, i) {
		return d.BytesAs(i, "", p)
	}
	*p = OwnBytes(d, i, *p)
	return DecodeSlice(d, i, p, nil, elem)
}

// OwnBytes returns bytes for the value at i to be decoded over: b itself, unless that may be part of an input.
// Then it copies as many as an array at i can reach, since a null there leaves its element as it was.
func OwnBytes[E ~uint8](d *Decoder, i int, b []E) []E {
	if syntax.At(d.buf, i) != '[' || !loan.Suspects(b) {
		return b
	}
	reach := max(syntax.SkipValue(d.buf, i, d.call.Depth)-i, 0)
	return slices.Clone(b[:min(cap(b), reach)])
}

// Float64Array reads a Go array of float64, given as a slice.
func (d *Decoder) Float64Array(start int, array []float64) int {
	b, i := d.buf, start
	for n, mark := 0, byte('['); n < len(array) && syntax.At(b, i) == mark; n, mark = n+1, ',' {
		f, end, status := num.ParseFloat64(b, i+1)
		if status != num.OK || d.call.Depth == 0 {
			break
		}
		if array[n], i = f, end; n == len(array)-1 && syntax.At(b, i) == ']' {
			return i + 1
		}
	}
	return DecodeArray(d, start, array, (*Decoder).Float64)
}

// DecodeArray reads an array into a Go array, given as a slice. Extra elements
// are skipped, and missing ones become zero.
func DecodeArray[E any](d *Decoder, i int, array []E, elem func(*Decoder, int, *E) int) int {
	opened := Filled
	if d.tightBracket(i) {
		i, d.call.Depth = i+1, d.call.Depth-1
	} else {
		i, opened = OpenArray(d, i)
	}
	if opened == Null || opened == Other {
		return i
	}
	n := 0
	for more := opened == Filled; more; n++ {
		if n < len(array) {
			i = elem(d, i, &array[n])
		} else {
			i = d.skip(i)
		}
		if d.tightComma(i) {
			i++
		} else {
			i, more = NextElement(d, i)
		}
	}
	if n < len(array) && !d.call.Stopped {
		clear(array[n:])
	}
	return i
}
