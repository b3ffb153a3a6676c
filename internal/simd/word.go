package simd

import "math/bits"

// A word is eight bytes of text, the first in its lowest bits. The functions
// that look for bytes in one flag each find by that byte's top bit. Borrows run
// upwards, so only the lowest flag can be trusted.
const (
	wordSize = 8
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// flagSpecial flags quotes, backslashes and control bytes.
func flagSpecial(word uint64) uint64 {
	// Flipping bit 1 moves the quote to 0x20, next to the control bytes.
	quoteOrControl := (word ^ 0x02*eachByte) - 0x21*eachByte
	backslash := (word ^ '\\'*eachByte) - eachByte
	return (quoteOrControl | backslash) &^ word & topBits
}

// flagHTML flags <, > and &.
func flagHTML(word uint64) uint64 {
	// The angle brackets differ only in bit 1.
	bracket := ((word | 0x02*eachByte) ^ '>'*eachByte) - eachByte
	ampersand := (word ^ '&'*eachByte) - eachByte
	return (bracket | ampersand) &^ word & topBits
}

// firstFlag returns the index of the first flagged byte.
func firstFlag(flags uint64) int { return bits.TrailingZeros64(flags) >> 3 }

// padWord returns a tail of under eight bytes as a word, padded with zeros.
// Zero is a control byte, so the end of the text stops a scan by itself.
func padWord[Text string | []byte](tail Text) (word uint64) {
	for i := len(tail) - 1; i >= 0; i-- {
		word = word<<8 | uint64(tail[i])
	}
	return word
}

// startsRune2 reports whether word starts with a valid two-byte character.
func startsRune2(word uint64) bool {
	return word&0xC0E0 == 0x80C0 && word&0x1E != 0
}

// startsRune3 reports whether word starts with a valid three-byte character.
func startsRune3(word uint64) bool {
	const overlong, surrogate = 0x0000, 0x200D
	top := word & 0x200F // the code point's top five bits
	return word&0xC0C0F0 == 0x8080E0 && top != overlong && top != surrogate
}

// startsRune4 reports whether word starts with a valid four-byte character.
func startsRune4(word uint64) bool {
	plane := word&7<<2 | word>>12&3
	return word&0xC0C0C0F8 == 0x808080F0 && 1 <= plane && plane <= 16
}
