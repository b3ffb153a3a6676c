package num

import "math/bits"

// shortest finds the decimal with the fewest digits that reads back as the
// normal float c × 2^q, and the closest of those. The result is
// (head + last/10) × 10^exp, where last is one digit and head may end in zeros.
//
// As in Giulietti's Schubfach, the float is scaled by the power of ten that
// brings the gap to its neighbours into [0.1, 1). At most one integer is then
// within half a gap of it. If there is one, it is the answer; if not, the
// nearest tenth is.
//
// One product decides this, and shortest gives up where that is too coarse:
// when an integer is just about half a gap away, and for most powers of two,
// whose gap below is narrower than the one above.
func shortest(c uint64, q int) (head, last uint64, exp int, ok bool) {
	const (
		half  = 1 << 63 // fractions are in units of 2^-64
		slack = 64      // more than any of them can be off by
	)
	exp = log10Pow2(q) + 1
	power := pow10Bits[-exp-minPower]
	shift := uint(q+log2Pow10(-exp)+4) % 4 // the gap is power × 2^(shift-3-128)
	hi, lo := power.mulHigh(c << shift)
	head, fraction := hi>>3, hi<<61|lo>>3
	halfGap := power.hi >> (4 - shift)

	// The distance to the nearest integer, less one unit if that is above.
	distance := fraction ^ uint64(int64(fraction)>>63)
	if distance-halfGap+slack <= 2*slack || c&(c-1) == 0 && distance > slack {
		return 0, 0, 0, false
	}

	last, rest := bits.Mul64(fraction, 10)
	if rest-half+slack > 2*slack {
		last += rest >> 63
	} else if bits.TrailingZeros64(c)+q-exp == -2 {
		last += last & 1 // exactly between two tenths: take the even one
	} else {
		return 0, 0, 0, false
	}

	// Which case holds is as good as random, so a mask chooses and not a branch.
	_, nearInteger := bits.Sub64(distance, halfGap, 0)
	return head + nearInteger&(fraction>>63), last & (nearInteger - 1), exp, true
}
