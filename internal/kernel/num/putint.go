package num

import (
	"math"
	"math/bits"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// PutInt writes n in decimal at b[i].
func PutInt(b []byte, i int, n int64) (end int) { return PutIntAndComma(b, i, n) - 1 }

// PutUint writes u in decimal at b[i].
func PutUint(b []byte, i int, u uint64) (end int) {
	if u <= math.MaxInt64 {
		return PutInt(b, i, int64(u))
	}
	// All but the last digit fit an int64.
	i = PutInt(b, i, int64(u/10))
	b[i] = byte('0' + u%10)
	return i + 1
}

// PutIntAndComma writes n in decimal at b[i], and a comma. It calls nothing, and so needs no frame.
func PutIntAndComma(b []byte, i int, n int64) (end int) {
	u := uint64(n)
	if u < 10 {
		mem.Store16(b, i, uint16(u)+('0'|','<<8))
		return i + 2
	}
	if n < 0 {
		mem.Store8(b, i, '-')
		i, u = i+1, -u
	}
	// Digits go out in groups of three, from the left, since each store overwrites the byte after its group.
	// Division is cheaper in 32 bits.
	switch {
	case u < 1e3:
		i = putFirstGroup(b, i, u)
	case u < 1e6:
		thousands := uint64(uint32(u) / 1e3)
		i = putFirstGroup(b, i, thousands)
		putGroup(b, i, u-thousands*1e3)
		i += 3
	case u < 1e9:
		millions, thousands := uint64(uint32(u)/1e6), uint64(uint32(u)/1e3)
		i = putFirstGroup(b, i, millions)
		putGroup(b, i, thousands-millions*1e3)
		putGroup(b, i+3, u-thousands*1e3)
		i += 6
	default:
		billions := u / 1e9
		u -= billions * 1e9
		switch e12, e15, e18 := billions/1e3, billions/1e6, billions/1e9; {
		case billions < 1e3:
			i = putFirstGroup(b, i, billions)
		case billions < 1e6:
			i = putFirstGroup(b, i, e12) + 3
			putGroup(b, i-3, billions-e12*1e3)
		case billions < 1e9:
			i = putFirstGroup(b, i, e15) + 6
			putGroup(b, i-6, e12-e15*1e3)
			putGroup(b, i-3, billions-e12*1e3)
		default:
			i = putFirstGroup(b, i, e18) + 9
			putGroup(b, i-9, e15-e18*1e3)
			putGroup(b, i-6, e12-e15*1e3)
			putGroup(b, i-3, billions-e12*1e3)
		}
		millions, thousands := uint64(uint32(u)/1e6), uint64(uint32(u)/1e3)
		putGroup(b, i, millions)
		putGroup(b, i+3, thousands-millions*1e3)
		putGroup(b, i+6, u-thousands*1e3)
		i += 9
	}
	mem.Store8(b, i, ',')
	return i + 1
}

// groups[n] holds the three digits of n as text, and in its top byte how many
// of them are leading zeros. Its length lets a mask stand in for a bounds check.
var groups = func() (table [1024]uint32) {
	for n := range uint32(1000) {
		table[n] = ('0' + n/100) | ('0'+n/10%10)<<8 | ('0'+n%10)<<16
		if n < 10 {
			table[n] |= 2 << 24
		} else if n < 100 {
			table[n] |= 1 << 24
		}
	}
	return table
}()

// putGroup writes n, which is below 1000, as three digits. It stores four bytes.
func putGroup(b []byte, i int, n uint64) {
	mem.Store32(b, i, groups[n%1024])
}

// putFirstGroup writes n, which is below 1000, without leading zeros. It stores four bytes.
func putFirstGroup(b []byte, i int, n uint64) (end int) {
	group := groups[n%1024]
	skip := group >> 24
	mem.Store32(b, i, group>>(8*skip%32))
	return i + 3 - int(skip)
}

// PutIntegers writes each integer of a list in decimal, and a comma. Unlike PutIntAndComma it takes
// eight digits at a time, and so mostly has no branch to guess wrong where widths and signs vary.
// The caller guarantees 21 bytes for each integer, which is the longest with its comma.
func PutIntegers[T Signed | Unsigned](b []byte, i int, list []T) (end int) {
	for _, n := range list {
		u := uint64(n)
		if signed := ^T(0) < 0; signed {
			negative := u >> 63
			mem.Store8(b, i, '-') // which the first digit overwrites unless i moves on
			i += int(negative)
			u = (u ^ -negative) + negative // the magnitude, in two's complement
		}
		switch {
		case u < 1e8:
			i = putFirstWord(b, i, splitDigits(u))
		case u < 1e16:
			high := u / 1e8
			i = putFirstWord(b, i, splitDigits(high)) + 8
			mem.Store64(b, i-8, splitDigits(u-high*1e8)^zeros)
		default:
			top, high := u/1e16, u/1e8
			i = putFirstWord(b, i, splitDigits(top)) + 16
			mem.Store64(b, i-16, splitDigits(high-top*1e8)^zeros)
			mem.Store64(b, i-8, splitDigits(u-high*1e8)^zeros)
		}
		mem.Store8(b, i, ',')
		i++
	}
	return i
}

// putFirstWord writes a word of digits without leading zeros. It stores eight bytes.
func putFirstWord(b []byte, i int, digits uint64) (end int) {
	skip := bits.TrailingZeros64(digits|1<<56) & 56 // in bits; the last digit stays even if it is zero
	mem.Store64(b, i, (digits^zeros)>>skip)
	return i + 8 - skip>>3
}
