package wire

import (
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/loan"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/optional"
)

// Opened says what stood where an array or an object was wanted.
type Opened uint8

const (
	Filled Opened = iota // the position is that of the first element or key
	Empty                // in the other cases it is after the value
	Null
	Other // a mismatch, or malformed input
)

// OpenArray enters the array at i.
func OpenArray(d *Decoder, i int) (int, Opened) { return d.open(i, '[') }

// openObject enters an object at i that is not read into a struct. Its keys are in doubt until [Vouch] is called.
func openObject(d *Decoder, i int) (int, Opened) {
	i, opened := d.open(i, '{')
	if opened == Filled {
		d.doubts++
	}
	return i, opened
}

// NextElement goes from the end of an element to the next one, or out of the array.
func NextElement(d *Decoder, i int) (next int, more bool) { return d.next(i, ']') }

// NextMember goes from the end of a member to the next key, or out of the object.
func NextMember(d *Decoder, i int) (next int, more bool) { return d.next(i, '}') }

func (d *Decoder) open(i int, bracket byte) (int, Opened) {
	b := d.buf
	if syntax.At(b, i) != bracket || d.call.Depth == 0 {
		return d.notOpened(i, bracket)
	}
	i = syntax.SkipIndent(b, i+1)
	c := syntax.At(b, i)
	if c <= ' ' {
		i = syntax.SkipSpace(b, i)
		c = syntax.At(b, i)
	}
	if c == bracket+2 { // in ASCII, ] follows [ by two, as } does {
		return i + 1, Empty
	}
	d.call.Depth--
	return i, Filled
}

func (d *Decoder) notOpened(i int, bracket byte) (int, Opened) {
	switch {
	case d.IsNull(i):
		return i + len("null"), Null
	case syntax.At(d.buf, i) == bracket: // too deep
		return d.call.Malformed(), Other
	case syntax.At(d.buf, i) == '{' && d.mode.Rules.PositionalInput:
		// The object is checked first, since nextPair takes a colon and a comma alike.
		d.skip(i)
		if d.call.Stopped {
			return d.call.End, Other
		}
		return d.openSwapped(i, '{')
	}
	return d.mismatch(i, false), Other
}

func (d *Decoder) next(i int, closer byte) (int, bool) {
	b := d.buf
	c := syntax.At(b, i)
	if c <= ' ' {
		if i = syntax.SkipIndent(b, i); syntax.At(b, i) <= ' ' {
			i = syntax.SkipSpace(b, i)
		}
		c = syntax.At(b, i)
	}
	switch c {
	case ',':
		if i = syntax.SkipIndent(b, i+1); syntax.At(b, i) <= ' ' {
			i = syntax.SkipSpace(b, i)
		}
		return i, true
	case closer:
		d.call.Depth++
		return i + 1, false
	}
	// This is malformed, unless the mode reads an object as an array.
	return d.nextPair(i)
}

// tightBracket reports whether an array may be opened at i, and has its first element at i+1.
func (d *Decoder) tightBracket(i int) bool {
	b := d.buf
	return i+1 < len(b) && mem.Load8(b, i) == '[' && mem.Load8(b, i+1) > ' ' && mem.Load8(b, i+1) != ']' && d.call.Depth > 0
}

// tightEmpty reports whether an array may be opened at i, and ends at once.
func (d *Decoder) tightEmpty(i int) bool {
	return i+1 < len(d.buf) && mem.Load16(d.buf, i) == '['|']'<<8 && d.call.Depth > 0
}

// tightComma reports whether the next element or key follows at i+1, as it does in compact input.
func (d *Decoder) tightComma(i int) bool {
	b := d.buf
	return i+1 < len(b) && mem.Load8(b, i) == ',' && mem.Load8(b, i+1) > ' '
}

// Skip checks the value at i and returns its end.
func Skip(d *Decoder, i int) int { return d.skip(i) }

// ahead returns how many bytes of input are left after position i.
func (d *Decoder) ahead(i int) int { return max(len(d.src)-i, 0) }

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
	return gatherSlice(d, i, p, list, list.Room(&d.call.Arena), 0, elem)
}

// gatherSlice reads the elements from i on into a list, after the n that stand in its room.
// Their number is not known yet, so they are gathered in working space and copied once.
func gatherSlice[E any](d *Decoder, i int, p *[]E, list *arena.List[E], room []E, n int, elem func(*Decoder, int, *E) int) int {
	count := n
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
	*p = list.Close(&d.call.Arena, n, d.ahead(i))
	return i
}

var stringsSlot arena.Slot

// Strings reads a slice of strings. Most are short, and those are gathered on the stack.
func (d *Decoder) Strings(i int, p *[]string) int {
	a := &d.call.Arena
	switch {
	case *p == nil && d.tightBracket(i):
		i, d.call.Depth = i+1, d.call.Depth-1
	case *p == nil && syntax.At(d.buf, i) == '[':
		var opened Opened
		if i, opened = OpenArray(d, i); opened == Empty {
			*p = []string{}
		}
		if opened != Filled {
			return i
		}
	default:
		return DecodeSlice(d, i, p, &stringsSlot, (*Decoder).String)
	}
	var few [8]string
	epoch := a.Epoch()
	for n := range few {
		if !d.call.Charge(mem.SizeOf[string]()) {
			return d.call.OutOfMemory(i)
		}
		i = d.String(i, &few[n])
		more := true
		if d.tightComma(i) {
			i++
		} else {
			i, more = NextElement(d, i)
		}
		if more {
			continue
		}
		// A block serves only the slices that lie within one epoch.
		if a.TakeSingle() || a.Epoch() != epoch {
			*p = make([]string, n+1)
		} else {
			*p = arena.Cut[string](a, &stringsSlot, n+1, d.ahead(i))
		}
		for n := range *p {
			(*p)[n] = few[n%len(few)] // the remainder spares the check of the bounds
		}
		return i
	}
	list := arena.Open[string](a, &stringsSlot)
	return gatherSlice(d, i, p, list, list.Resume(a, few[:], epoch), len(few), (*Decoder).String)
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
	// A call that gives up does not shorten the slice.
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
		array[n], i = f, end
		if n == len(array)-1 && syntax.At(b, i) == ']' {
			return i + 1
		}
	}
	// Anything but compact numbers of the right count is read again from the start.
	return DecodeArray(d, start, array, (*Decoder).Float64)
}

// DecodeArray reads an array into a Go array, given as a slice. Extra elements
// are skipped, and missing ones become zero.
func DecodeArray[E any](d *Decoder, start int, array []E, elem func(*Decoder, int, *E) int) int {
	i, opened := start, Filled
	if d.tightBracket(i) {
		i, d.call.Depth = i+1, d.call.Depth-1
	} else {
		i, opened = OpenArray(d, i)
	}
	if d.mode.Rules.ExactArrays && opened != Other {
		clear(array)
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
	if n != len(array) {
		return CheckLength(d, start, i, n, len(array))
	}
	return i
}

// Embed makes sure that an embedded pointer is not nil.
func Embed[E any](d *Decoder, i int, p **E) int { return call.Embed(&d.call, i, p) }

// DecodePointer reads null as nil, and anything else into the pointer's target.
func DecodePointer[E any](d *Decoder, i int, p **E, elem func(*Decoder, int, *E) int) int {
	if d.IsNull(i) {
		*p = nil
		return i + len("null")
	}
	if *p == nil {
		if !d.call.Charge(mem.SizeOf[E]()) {
			return d.call.OutOfMemory(i)
		}
		*p = new(E)
	}
	return elem(d, i, *p)
}

// DecodeOpt reads null or a value into an Opt.
func DecodeOpt[E any](d *Decoder, i int, p *kiln.Opt[E], elem func(*Decoder, int, *E) int) int {
	if d.IsNull(i) {
		call.SetNull(p)
		return i + len("null")
	}
	value, state := optional.Parts((*optional.Box[E])(p))
	*state = optional.Present
	return elem(d, i, value)
}
