package num

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/kiln/kiln/internal/kernel/mem"
)

const (
	// maxDigits is how many decimal digits always fit a uint64.
	maxDigits = 19

	// Strconv has limits of its own on exponents and lengths. Numbers that
	// come near them are left to it, so that the results agree there too.
	hugeExponent = 10000
	hugeLength   = 700
)

// ParseFloat64 reads the JSON number that starts at b[i], where i may be
// len(b), and gives the value that [strconv.ParseFloat] gives.
//
// The number ends where the grammar of RFC 8259, section 6, lets it go no further,
// so "01" ends after the zero. If it is Malformed, as "-", "1." and "1e" are, end is
// where a digit is missing. If it is OutOfRange, f is an infinity.
//
// Here and in its helpers, i is never negative, and each unchecked load follows a test against len(b).
func ParseFloat64(b []byte, i int) (f float64, end int, s Status) {
	start := i
	var sign uint64
	if i < len(b) && mem.Load8(b, i) == '-' {
		sign = 1 << 63
		i++
	}

	// The value is mantissa × 10^exp. The mantissa wraps if there are too many digits.
	if !isDigitAt(b, i) {
		return 0, i, Malformed
	}
	mantissa, exp := uint64(mem.Load8(b, i)-'0'), 0
	digits := 0
	i++
	if mantissa != 0 { // no digit may follow a leading zero
		first := i - 1
		mantissa, i = scanDigits(b, i, mantissa)
		digits = i - first
	}

	if i < len(b) && mem.Load8(b, i) == '.' {
		i++
		first := i
		// Fractions are long and vary in length, so they are read by words.
		for {
			if len(b)-i < 8 {
				mantissa, i = scanDigits(b, i, mantissa)
				break
			}
			w := DigitsAt(b, i)
			if stop := NonDigits(w); stop != 0 {
				// The n digits move to the top of the word, which puts zeros before them. The shift is in
				// two steps because n may be 0, and the remainders spare a bounds check and a test of its width.
				n := uint(bits.TrailingZeros64(stop)) / 8 % 8
				mantissa = mantissa*pow10Ints[n] + JoinDigits(w<<8<<((56-8*n)%64))
				i += int(n)
				break
			}
			mantissa = mantissa*1e8 + JoinDigits(w)
			i += 8
		}
		if i == first {
			return 0, i, Malformed
		}
		exp = first - i
		digits -= exp
	}

	if i < len(b) && mem.Load8(b, i)|0x20 == 'e' { // in either case
		var written int
		written, i, s = scanExponent(b, i+1)
		if s != OK {
			return 0, i, s
		}
		if max(written, -written) >= hugeExponent {
			return parseByStrconv(b, start, i, 64)
		}
		exp += written
	}

	if digits > maxDigits {
		return parseLong(b, start, i, exp)
	}
	if mantissa < 1<<53 && uint(-exp) < uint(len(pow10Floats)) {
		// Both operands are exact, so the quotient is rounded once.
		f = float64(int64(mantissa)) / pow10Floats[-exp]
		return math.Float64frombits(math.Float64bits(f) | sign), i, OK
	}
	if word, ok := nearestFloat(mantissa, exp); ok {
		return math.Float64frombits(word | sign), i, OK
	}
	return parseByStrconv(b, start, i, 64)
}

// ParseFloat32 is [ParseFloat64] for a float32. The result is rounded once.
func ParseFloat32(b []byte, i int) (f float32, end int, s Status) {
	const (
		droppedBits    = 1<<(fractionBits64-fractionBits32) - 1
		halfway        = droppedBits/2 + 1
		smallestNormal = 0x1p-126
	)
	wide, end, s := ParseFloat64(b, i)
	// Rounding twice goes wrong only if the first time lands halfway between
	// two float32 values. That shows in the dropped bits if they are normal.
	abs := math.Abs(wide)
	normal := smallestNormal <= abs && abs <= math.MaxFloat32
	if math.Float64bits(wide)&droppedBits == halfway || !normal && abs != 0 {
		wide, end, s = parseByStrconv(b, i, end, 32)
	}
	return float32(wide), end, s
}

func isDigitAt(b []byte, i int) bool {
	return i < len(b) && mem.Load8(b, i)-'0' <= 9
}

// scanDigits appends the digits at b[i], if any, to those of n.
func scanDigits(b []byte, i int, n uint64) (_ uint64, end int) {
	for ; i < len(b); i++ {
		digit := uint64(mem.Load8(b, i)) - '0'
		if digit > 9 {
			break
		}
		n = n*10 + digit
	}
	return n, i
}

// scanExponent reads the sign and digits that follow an 'e'. It counts no higher than hugeExponent.
func scanExponent(b []byte, i int) (exp, end int, s Status) {
	sign := 1
	if i < len(b) && (b[i] == '+' || b[i] == '-') {
		if b[i] == '-' {
			sign = -1
		}
		i++
	}
	if !isDigitAt(b, i) {
		return 0, i, Malformed
	}
	for ; isDigitAt(b, i); i++ {
		exp = min(exp*10+int(b[i]-'0'), hugeExponent)
	}
	return sign * exp, i, OK
}

// parseLong converts the well-formed number b[start:end], whose digits do not
// fit a uint64. The last of them is worth 10^exp.
func parseLong(b []byte, start, end, exp int) (float64, int, Status) {
	if end-start > hugeLength {
		return parseByStrconv(b, start, end, 64)
	}
	var mantissa uint64
	for _, c := range b[start:end] {
		if c|0x20 == 'e' {
			break
		}
		switch {
		case c == '-' || c == '.':
		case mantissa < 1e18:
			mantissa = mantissa*10 + uint64(c-'0')
		default: // a digit that is dropped
			exp++
		}
	}
	word, ok := nearestFloat(mantissa, exp)
	if ok && mantissa >= 1e18 {
		// Digits may have been dropped. They do not matter if both of their extremes round alike.
		above, aboveOK := nearestFloat(mantissa+1, exp)
		ok = aboveOK && above == word
	}
	if !ok {
		return parseByStrconv(b, start, end, 64)
	}
	if b[start] == '-' {
		word |= 1 << 63
	}
	return math.Float64frombits(word), end, OK
}

// parseByStrconv converts the well-formed number b[start:end].
func parseByStrconv(b []byte, start, end, bitSize int) (float64, int, Status) {
	f, err := strconv.ParseFloat(string(b[start:end]), bitSize)
	if err != nil {
		return f, end, OutOfRange
	}
	return f, end, OK
}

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
	if lo+1 <= 1 { // lo is all zeros or all ones, so that error may decide the rounding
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

// ShortUint and ShortDecimal read text of at most eight bytes whose length is known, with no branch that depends on it.
// The text is the low n bytes of a word, and n is from 1 to 8.

// ShortUint returns the number that the text spells, if it is only digits.
func ShortUint(word uint64, n int) (u uint64, ok bool) {
	digits := (word ^ zeros) << (uint(64-8*n) & 63) // which drops the other bytes, and puts zeros first
	return JoinDigits(digits), NonDigits(digits) == 0
}

// ShortDecimal returns what [strconv.ParseFloat] does, if the text is only digits and at most one point between them.
func ShortDecimal(word uint64, n int) (f float64, hasPoint, ok bool) {
	start := uint(64-8*n) & 63
	digits := (word ^ zeros) << start
	stop := NonDigits(digits)
	if stop == 0 {
		return float64(int64(JoinDigits(digits))), false, true
	}
	// The digits before the point move up by a byte, and so close the gap.
	point := uint(bits.TrailingZeros64(stop)) & 56 // in bits
	whole := uint64(1)<<point - 1
	closed := digits&whole<<8 | digits&^(whole<<8|0xff)
	ok = byte(digits>>point) == '.'^'0' && NonDigits(closed) == 0 && start < point && point < 56
	// Both operands are exact, so the quotient is rounded once.
	return float64(int64(JoinDigits(closed))) / pow10Floats[7-point/8], true, ok
}
