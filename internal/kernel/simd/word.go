package simd

import "math/bits"

// A word is eight bytes of text, the first in its lowest bits. The functions
// that look for bytes in one flag each find by that byte's top bit. Borrows run
// upwards, so only the lowest flag can be trusted.
const (
	wordSize = 8
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
	lowBits  = 0x7F * eachByte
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

// matches returns a bit for each byte of word that is c.
func matches(word, c uint64) uint64 {
	word ^= c * eachByte
	// The sum sets the top bit of each byte with a low bit, and carries into no other byte, so every flag can be trusted.
	return gatherFlags(^((word&lowBits + lowBits) | word) & topBits)
}

// gatherFlags returns the flag of byte n as bit n. The product shifts each flag to its own place in the top byte.
func gatherFlags(flags uint64) uint64 { return flags * 0x0002040810204081 >> 56 }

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

// The functions below follow the table of well-formed UTF-8 in RFC 3629, section 4. Each masks
// the marker bits of the lead and continuation bytes, and then tests the code point's top bits.

// startsRune2 reports whether word starts with a valid two-byte character.
func startsRune2(word uint64) bool {
	return word&0xC0E0 == 0x80C0 && word&0x1E != 0 // the leads C0 and C1 are overlong
}

// startsRune3 reports whether word starts with a valid three-byte character.
func startsRune3(word uint64) bool {
	const overlong, surrogate = 0x0000, 0x200D
	top := word & 0x200F // the code point's top five bits
	return word&0xC0C0F0 == 0x8080E0 && top != overlong && top != surrogate
}

// startsRune4 reports whether word starts with a valid four-byte character.
func startsRune4(word uint64) bool {
	plane := word&7<<2 | word>>12&3 // the code point's top five bits
	return word&0xC0C0C0F8 == 0x808080F0 && 1 <= plane && plane <= 16
}

// holdsFourRunes2 reports whether word is four valid two-byte characters.
func holdsFourRunes2(word uint64) bool {
	const each = 0x0001_0001_0001_0001
	// The sum carries into a character's top bit unless it is overlong.
	notOverlong := word&(0x1E*each) + 0x7FFF*each
	return word&notOverlong&(0x8000*each)|word&(0x40E0*each) == 0x80C0*each
}

// startsTwoRunes3 reports whether word starts with two valid three-byte characters, neither U+2028 nor U+2029.
func startsTwoRunes3(word uint64) bool {
	const each = 0x000001_000001
	// Each sum carries into a character's top bit unless what it tests is zero. A top of zero is overlong.
	const carry = 0x7FFFFF * each
	top := word & (0x200F * each)
	surrogate, separator := top^0x200D*each, word&(0x7EFFFF*each)^0x2880E2*each
	allowed := (top + carry) & (surrogate + carry) & (separator + carry)
	return word&(allowed&(0x800000*each)|0x40C0F0*each) == 0x8080E0*each
}

// startsSeparator reports whether word starts with U+2028 or U+2029.
func startsSeparator(word uint64) bool { return word&0xFEFFFF == 0xA880E2 }
