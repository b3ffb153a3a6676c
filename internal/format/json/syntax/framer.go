package syntax

import (
	"math/bits"

	"github.com/kiln/kiln/internal/kernel/simd"
)

// A Framer finds the end of an array or object in input that may arrive in
// pieces. It looks only at brackets and quotes, so it checks nothing. But a
// malformed value has its first mistake before any end that is found for it.
//
// The zero value is ready for input that starts with the opening bracket.
type Framer struct {
	pos, depth int
	inString   uint64 // all ones or all zeros
	escaped    uint64 // 1 if a backslash stands before pos
}

// Find goes on through b, which must begin with all that earlier calls were
// given. It returns the end of the value, or Bad if that needs more input.
func (f *Framer) Find(b []byte) int {
	for f.pos < len(b) {
		span, size := b[f.pos:], simd.Span
		if len(span) < simd.Span {
			var padded [simd.Span]byte
			span, size = padded[:], copy(padded[:], span)
		}
		quotes, backslashes, opens, closes := simd.Structure((*[simd.Span]byte)(span))
		if backslashes|f.escaped != 0 {
			quotes &^= f.escapedBy(backslashes, size)
		}
		// A byte is in a string if an odd number of quotes stand up to it. The top bit carries that to the next span.
		quoted := runningParity(quotes) ^ f.inString
		f.inString = uint64(int64(quoted) >> 63)
		opens, closes = opens&^quoted, closes&^quoted

		depth := f.depth
		// The depth can only reach zero at a closing bracket. closes^(closes-1) masks the bytes up to the next one.
		for ; closes != 0; closes &= closes - 1 {
			depth--
			if depth+bits.OnesCount64(opens&(closes^(closes-1))) == 0 {
				return f.pos + bits.TrailingZeros64(closes) + 1
			}
		}
		f.pos, f.depth = f.pos+size, depth+bits.OnesCount64(opens)
	}
	return Bad
}

// escapedBy returns the escaped bytes of a span, and notes whether the one after it is.
func (f *Framer) escapedBy(backslashes uint64, size int) uint64 {
	escaped, last := f.escaped, uint64(0)
	// A backslash that is escaped itself escapes nothing.
	backslashes &^= escaped
	for backslashes != 0 {
		last = backslashes & -backslashes // the lowest bit
		escaped |= last << 1
		backslashes &^= last | last<<1
	}
	f.escaped = last >> (size - 1)
	return escaped
}

// runningParity sets each bit at and below which w has an odd number of bits.
func runningParity(w uint64) uint64 {
	w ^= w << 1
	w ^= w << 2
	w ^= w << 4
	w ^= w << 8
	w ^= w << 16
	return w ^ w<<32
}
