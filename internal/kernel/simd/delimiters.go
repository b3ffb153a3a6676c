package simd

import "github.com/kiln/kiln/internal/kernel/mem"

// Delimiters finds the bytes that give CSV its shape: the separators, the quotes together
// with the line feeds and carriage returns, and the bytes beyond ASCII. Bit n of each result stands for src[n].
func Delimiters(src *[Span]byte, separator byte) (separators, specials, wide uint64) {
	return delimiters(src[:], uint64(separator))
}

func delimitersGeneric(src []byte, separator uint64) (separators, specials, wide uint64) {
	const lowBits, gather = 0x7f * eachByte, 0x0002040810204081
	for i := Span - wordSize; i >= 0; i -= wordSize {
		word := mem.Load64(src, i)
		low := word & lowBits
		// The top bit of each of these sums is set where the byte differs.
		ordinary := ((low ^ '"'*eachByte) + lowBits) & ((low ^ '\n'*eachByte) + lowBits) & ((low ^ '\r'*eachByte) + lowBits)
		separators = separators<<8 | matches(word, separator)
		specials = specials<<8 | (topBits&^(ordinary|word))*gather>>56
		wide = wide<<8 | (word&topBits)*gather>>56
	}
	return separators, specials, wide
}
