package wire

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
	"github.com/kiln/kiln/internal/model/schema"
)

// shortText is the length up to which a string is copied and checked as four words, whatever follows it.
const shortText = 32

// highBits has the top bit of each of the first n bytes.
var highBits = func() (masks [shortText + 1][4]uint64) {
	for n := range masks {
		for at := range n {
			masks[n][at/8] |= 0x80 << (at % 8 * 8)
		}
	}
	return masks
}()

// String reads a string.
func (d *Decoder) String(i int, p *string) int {
	if t := &d.call.Arena.Text; i < d.copyLimit && t.Free() >= shortText {
		// An empty string wraps around, and so goes the long way.
		if n := mem.Load8(d.data, i); n-1 < shortText && mem.NoneSet(d.data, i+1, &highBits[n]) {
			mem.Copy128(t.Block, t.Used+16, d.data, i+17)
			*p = t.Take16(d.data, i+1, n)
			return i + 1 + int(n)
		}
	}
	return d.otherString(i, p)
}

// otherString takes a string that is too near the end of the input, or of its block, for four words.
func (d *Decoder) otherString(i int, p *string) int {
	if d.call.Options.ZeroCopy {
		return d.StringView(i, p)
	}
	if i >= d.limit {
		return Failed
	}
	b, t := d.data, &d.call.Arena.Text
	n := int(mem.Load8(b, i))
	if uint(n-1) >= shortText || n >= d.limit-i {
		return d.copyString(i, p)
	}
	end := i + 1 + n
	if n > t.Free() {
		t.Refill(n, len(b)-end)
	}
	if !moveShort(t.Block, t.Used, mem.StringAt(b, i+1, n)) && !simd.ValidUTF8(mem.StringAt(b, i+1, n)) {
		d.BadText = true
	}
	*p = t.Cut(n)
	return end
}

// moveShort copies s, of 1 to 32 bytes, to b[i:], and reports whether it is ASCII.
// Two moves that may overlap cover it, and touch nothing beyond it.
func moveShort(b []byte, i int, s string) (isASCII bool) {
	var all uint64
	switch n := len(s); {
	case n > 16:
		mem.MoveEnds128(b, i, s)
		all = mem.LoadString64(s, 0) | mem.LoadString64(s, 8) | mem.LoadString64(s, n-16) | mem.LoadString64(s, n-8)
	case n >= 8:
		head, tail := mem.MoveEnds64(b, i, s)
		all = head | tail
	case n >= 4:
		head, tail := mem.MoveEnds32(b, i, s)
		all = uint64(head | tail)
	default:
		first, middle, last := s[0], s[n>>1], s[n-1]
		mem.Store8(b, i, first)
		mem.Store8(b, i+n>>1, middle)
		mem.Store8(b, i+n-1, last)
		all = uint64(first | middle | last)
	}
	return all&0x8080808080808080 == 0
}

// text returns the bytes of the string at i, and notes if they are not UTF-8.
func (d *Decoder) text(i int) (b []byte, next int) {
	start, end := d.span(i)
	if start == Failed {
		return nil, Failed
	}
	b = d.data[start:end:end]
	if !simd.ValidUTF8(mem.String(b)) {
		d.BadText = true
	}
	return b, end
}

func (d *Decoder) copyString(i int, p *string) int {
	b, next := d.text(i)
	t := &d.call.Arena.Text
	if len(b) > t.Free() && !d.call.AllowText(i, len(b)) {
		return Failed
	}
	*p = t.Copy(b, len(d.data)-next)
	return next
}

// StringView reads a string that may point into the input.
func (d *Decoder) StringView(i int, p *string) int {
	if !mem.CanAlias || d.call.Options.Transient {
		return d.copyString(i, p)
	}
	b, next := d.text(i)
	*p = ""
	if len(b) > 0 { // or it would hold on to the input for nothing
		*p = mem.String(b)
	}
	return next
}

// InternedString reads a string that may share the memory of an equal one.
func (d *Decoder) InternedString(i int, p *string) int {
	b, next := d.text(i)
	if !d.call.AllowText(i, len(b)) {
		return Failed
	}
	*p = d.call.Arena.Intern(b)
	return next
}

// Bytes reads bytes, which are nil if there are none.
func (d *Decoder) Bytes(i int, p *[]byte) int {
	start, end := d.span(i)
	t, n := &d.call.Arena.Text, end-start
	switch {
	case start == Failed:
		return Failed
	case n == 0:
		*p = nil
		return end
	case d.call.Options.ZeroCopy:
		*p = d.data[start:end:end]
		return end
	case n <= t.Free() && mem.CanAlias:
	case t.KeepsApart(n, len(d.data)-end) || !mem.CanAlias:
		if !d.Allow(i, n) {
			return Failed
		}
		*p = append([]byte(nil), d.data[start:end]...)[:n:n]
		return end
	default:
		t.Refill(n, len(d.data)-end)
	}
	// No string shares these bytes, and without spare capacity no append reaches those of another.
	*p = t.Block[t.Used : t.Used+n : t.Used+n]
	if n <= 16 && t.Free() >= 16 && start < d.copyLimit {
		mem.Copy128(t.Block, t.Used, d.data, start)
	} else {
		copy(*p, d.data[start:end])
	}
	t.Used += n
	return end
}

// PresentBytes is Bytes where an empty value differs from none.
func (d *Decoder) PresentBytes(i int, p *[]byte) int {
	next := d.Bytes(i, p)
	if *p == nil {
		*p = []byte{}
	}
	return next
}

// ByteArray reads bytes that fill an array. None at all stand for zeros.
func (d *Decoder) ByteArray(i int, array []byte) int {
	switch start, end := d.span(i); {
	case start == Failed:
		return Failed
	case start == end:
		clear(array)
		return end
	case end-start != len(array):
		return d.Stop(i, kiln.KindTypeMismatch, fmt.Errorf("%d bytes do not fit an array of %d", end-start, len(array)))
	default:
		copy(array, d.data[start:end])
		return end
	}
}

// ByMethod reads a string, or for UnmarshalBinary bytes, by a method of pointer.
func (d *Decoder) ByMethod(i int, pointer any, method schema.Method) int {
	hadBadText := d.BadText
	b, next := d.text(i)
	if next == Failed || !d.call.AllowMethod(i, pointer, b) {
		return Failed
	}
	reflect.ValueOf(pointer).Elem().SetZero() // since the last value wins
	var err error
	switch method {
	case schema.UnmarshalBinary:
		d.BadText = hadBadText
		err = pointer.(encoding.BinaryUnmarshaler).UnmarshalBinary(b)
	case schema.UnmarshalJSON:
		err = pointer.(json.Unmarshaler).UnmarshalJSON(b)
	default:
		err = pointer.(encoding.TextUnmarshaler).UnmarshalText(b)
	}
	if err != nil {
		return d.Stop(i, kiln.KindTypeMismatch, excerpt.Error(err))
	}
	return next
}
