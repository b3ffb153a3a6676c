package num

import "math/bits"

// nearestFloat returns the bits of the float64 nearest to mantissa × 10^exp, by
// the method of Eisel and Lemire. It gives up on values that are at or very
// near the midpoint of two floats, on subnormal ones and on overflow.
func nearestFloat(mantissa uint64, exp int) (word uint64, ok bool) {
	if mantissa == 0 {
		return 0, true
	}
	if exp < minPower || exp > maxPower {
		return 0, false
	}
	shift := bits.LeadingZeros64(mantissa)
	hi, lo := pow10Bits[exp-minPower].mulHigh(mantissa << (shift & 63))

	// The product has 127 or 128 bits: 53 to keep, one that says whether to
	// round up, and the rest. It is too small by less than two units of lo.
	top := hi >> 63
	if lo+1 <= 1 {
		half := uint64(1) << (9 + top)
		if (hi+lo&1)&(2*half-1) == half {
			return 0, false
		}
	}
	rounded := (hi>>(9+top) + 1) >> 1

	// The leading bit of rounded adds the one that is missing from this
	// exponent, or two if rounding carried.
	exponent := log2Pow10(exp) + 63 - shift + int(top) + exponentBias64 - 1
	if exponent < 0 || exponent >= 2*exponentBias64 {
		return 0, false
	}
	word = uint64(exponent)<<fractionBits64 + rounded
	return word, word < infinity64
}
