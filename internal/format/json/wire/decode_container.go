package wire

import (
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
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

// openObject enters the object at i.
func openObject(d *Decoder, i int) (int, Opened) { return d.open(i, '{') }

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
	if c == bracket+2 { // ] follows [ by two, as } does {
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

// maxAhead bounds the number of elements in the input after position i.
func maxAhead(d *Decoder, i int) int { return max(len(d.src)-i, 0) / 2 }
