package simd

import "github.com/kiln/kiln/internal/kernel/mem"

// Span is the number of bytes that [Structure] and [Delimiters] look at.
const Span = 64

// Structure finds the bytes that give JSON its shape. Bit n of each result
// stands for src[n]. Brackets are square or curly, inside strings or not.
func Structure(src *[Span]byte) (quotes, backslashes, opens, closes uint64) { return structure(src[:]) }

func structureGeneric(src []byte) (quotes, backslashes, opens, closes uint64) {
	for i := Span - wordSize; i >= 0; i -= wordSize {
		word := mem.Load64(src, i)    // src is a whole span
		curly := word | 0x20*eachByte // square and curly brackets differ only in bit 5
		quotes = quotes<<8 | matches(word, '"')
		backslashes = backslashes<<8 | matches(word, '\\')
		opens = opens<<8 | matches(curly, '{')
		closes = closes<<8 | matches(curly, '}')
	}
	return quotes, backslashes, opens, closes
}

// Delimiters finds the bytes that give CSV its shape: the separators, the quotes together
// with the line feeds and carriage returns, and the bytes beyond ASCII. Bit n of each result stands for src[n].
func Delimiters(src *[Span]byte, separator byte) (separators, specials, wide uint64) {
	return delimiters(src[:], uint64(separator))
}

func delimitersGeneric(src []byte, separator uint64) (separators, specials, wide uint64) {
	for i := Span - wordSize; i >= 0; i -= wordSize {
		word := mem.Load64(src, i) // src is a whole span
		low := word & lowBits
		// The top bit of each of these sums is set where the byte differs.
		ordinary := ((low ^ '"'*eachByte) + lowBits) & ((low ^ '\n'*eachByte) + lowBits) & ((low ^ '\r'*eachByte) + lowBits)
		separators = separators<<8 | matches(word, separator)
		specials = specials<<8 | gatherFlags(topBits&^(ordinary|word))
		wide = wide<<8 | gatherFlags(word&topBits)
	}
	return separators, specials, wide
}
