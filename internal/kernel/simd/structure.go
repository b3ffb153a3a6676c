package simd

import "github.com/kiln/kiln/internal/kernel/mem"

// Span is the number of bytes that [Structure] looks at.
const Span = 64

// Structure finds the bytes that give JSON its shape. Bit n of each result
// stands for src[n]. Brackets are square or curly, inside strings or not.
func Structure(src *[Span]byte) (quotes, backslashes, opens, closes uint64) { return structure(src[:]) }

func structureGeneric(src []byte) (quotes, backslashes, opens, closes uint64) {
	for i := Span - wordSize; i >= 0; i -= wordSize {
		word := mem.Load64(src, i)
		curly := word | 0x20*eachByte
		quotes = quotes<<8 | matches(word, '"')
		backslashes = backslashes<<8 | matches(word, '\\')
		opens = opens<<8 | matches(curly, '{')
		closes = closes<<8 | matches(curly, '}')
	}
	return quotes, backslashes, opens, closes
}

// matches returns a bit for each byte of word that is c.
func matches(word, c uint64) uint64 {
	const lowBits, gather = 0x7f * eachByte, 0x0002040810204081
	word ^= c * eachByte
	flags := ^((word&lowBits + lowBits) | word) & topBits
	return flags * gather >> 56
}
