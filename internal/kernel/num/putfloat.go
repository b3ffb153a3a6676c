package num

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// IsFinite reports whether f is neither an infinity nor NaN.
func IsFinite(f float64) bool { return f-f == 0 }

// PutFloat64 writes a finite f at b[i] as encoding/json does: with the fewest
// digits that read back as f, and with an exponent below 1e-6 and from 1e21 on.
func PutFloat64(b []byte, i int, f float64) (end int) {
	word := math.Float64bits(f)
	mem.Store8(b, i, '-') // which the first digit overwrites if the sign bit is clear
	i += int(word >> 63)
	word &^= 1 << 63

	// The magnitude is c × 2^q, unless it is zero or subnormal.
	c := word&(1<<fractionBits64-1) | 1<<fractionBits64
	q := int(word>>fractionBits64) - exponentBias64 - fractionBits64
	if isWhole(c, q) {
		return PutUint(b, i, c>>(-q&63))
	}
	if word == 0 {
		return putFirstGroup(b, i, 0)
	}
	if word < 1<<fractionBits64 { // subnormal
		return putByStrconv(b, i, math.Float64frombits(word), 64)
	}
	head, last, exp, ok := shortest(c, q)
	if !ok {
		return putByStrconv(b, i, math.Float64frombits(word), 64)
	}
	if head < 1e15 { // putDecimal wants sixteen digits
		head, last, exp = head*10+last, 0, exp-1
	}
	return putDecimal(b, i, head, last, exp+16)
}

// PutFloat32 is [PutFloat64] for a float32.
func PutFloat32(b []byte, i int, f float32) (end int) {
	word := math.Float32bits(f)
	mem.Store8(b, i, '-') // which the first digit overwrites if the sign bit is clear
	i += int(word >> 31)
	word &^= 1 << 31

	c := uint64(word&(1<<fractionBits32-1) | 1<<fractionBits32)
	q := int(word>>fractionBits32) - exponentBias32 - fractionBits32
	if isWhole(c, q) {
		return PutUint(b, i, c>>(-q&63))
	}
	if word == 0 {
		return putFirstGroup(b, i, 0)
	}
	if word < 1<<fractionBits32 { // subnormal
		return putByStrconv(b, i, float64(math.Float32frombits(word)), 32)
	}
	head, last, exp, ok := shortest(c, q)
	if !ok {
		return putByStrconv(b, i, float64(math.Float32frombits(word)), 32)
	}
	// A float32 has at most nine digits, and putDecimal wants sixteen.
	head, exp = (head*10+last)*1e7, exp-8
	for head < 1e15 {
		head, exp = head*10, exp-1
	}
	return putDecimal(b, i, head, 0, exp+16)
}

// isWhole reports whether c × 2^q is an integer whose neighbours are at most 1
// away, so that all of its digits are needed.
func isWhole(c uint64, q int) bool {
	return uint(-q) < 64 && c&(1<<(-q&63)-1) == 0
}

// putDecimal writes the sixteen digits of head and then the digit last, less
// the zeros at their end, with the decimal point after the first point of them.
// No store reaches beyond b[i+25], which is within [Room].
func putDecimal(b []byte, i int, head, last uint64, point int) (end int) {
	upper := head / 1e8
	first, second := splitDigits(upper), splitDigits(head-upper*1e8)
	tail, count := first, 0
	if second != 0 {
		tail, count = second, 8
	}
	count += significantDigits(tail)
	if last != 0 {
		count = 17
	}
	first, second, last = first^zeros, second^zeros, last^zeros

	// Each layout stores all seventeen digits, and later stores overwrite what is out of place.
	switch {
	case 0 < point && point < 8 && point < count: // 12.34
		mem.Store64(b, i, first)
		mem.Store8(b, i+point, '.')
		mem.Store64(b, i+point+1, first>>(8*point&63))
		mem.Store64(b, i+9, second)
		mem.Store8(b, i+17, byte(last))
		return i + count + 1

	case -6 < point && point <= 0: // 0.001234
		mem.Store64(b, i, zeros^('0'^'.')<<8) // "0.000000"
		i += 2 - point
		mem.Store64(b, i, first)
		mem.Store64(b, i+8, second)
		mem.Store8(b, i+16, byte(last))
		return i + count

	case 0 < point && point < count: // 123456789.1
		mem.Store64(b, i, first)
		mem.Store64(b, i+8, second)
		mem.Store8(b, i+point, '.')
		mem.Store64(b, i+point+1, second>>(8*(point-8)&63))
		mem.Store8(b, i+17, byte(last))
		return i + count + 1

	case 0 < point && point <= 21: // 123400
		mem.Store64(b, i, first)
		mem.Store64(b, i+8, second)
		mem.Store64(b, i+16, last) // with the seven zeros above it
		return i + point
	}

	// 1.234e-7
	mem.Store64(b, i+1, first)
	mem.Store64(b, i+9, second)
	mem.Store8(b, i+17, byte(last))
	mem.Store16(b, i, uint16(byte(first))|'.'<<8)
	if count > 1 { // or else the exponent overwrites the point
		i += count
	}
	exp := point - 1
	sign := uint16('+')
	if exp < 0 {
		sign, exp = '-', -exp
	}
	mem.Store16(b, i+1, 'e'|sign<<8)
	return putFirstGroup(b, i+3, uint64(exp))
}

// putByStrconv writes f, which is positive, where [shortest] cannot.
func putByStrconv(b []byte, i int, f float64, bitSize int) (end int) {
	low, high := 1e-6, 1e21
	if bitSize == 32 {
		low, high = float64(float32(low)), float64(float32(high))
	}
	if low <= f && f < high {
		return len(strconv.AppendFloat(b[:i], f, 'f', -1, bitSize))
	}
	b = strconv.AppendFloat(b[:i], f, 'e', -1, bitSize)
	end = len(b)
	if string(b[end-4:end-1]) == "e-0" { // encoding/json writes e-7 where strconv writes e-07
		b[end-2] = b[end-1]
		end--
	}
	return end
}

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
