package num

import "math/bits"

// These read text of at most eight bytes whose length is known, with no branch that depends on it.
// The text is the low n bytes of a word, and n is from 1 to 8.

// ShortUint returns the number that the text spells, if it is only digits.
func ShortUint(word uint64, n int) (u uint64, ok bool) {
	digits := (word ^ zeros) << (uint(64-8*n) & 63)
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
	point := uint(bits.TrailingZeros64(stop)) & 56
	whole := uint64(1)<<point - 1
	closed := digits&whole<<8 | digits&^(whole<<8|0xff)
	ok = byte(digits>>point) == '.'^'0' && NonDigits(closed) == 0 && start < point && point < 56
	// Both operands are exact, so the quotient is rounded once.
	return float64(int64(JoinDigits(closed))) / pow10Floats[7-point/8], true, ok
}
