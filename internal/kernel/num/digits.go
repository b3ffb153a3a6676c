package num

import (
	"math/bits"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// A word of digits holds eight decimal digits, one to a byte, with the most
// significant in the lowest byte: the order in which text is loaded and stored.

// zeros is the text "00000000". XOR with it turns text into digits and back.
const zeros = 0x3030303030303030

// DigitsAt returns b[i:i+8] as a word of digits, in which any other byte is above 9.
// It does not check those bounds.
func DigitsAt(b []byte, i int) uint64 { return mem.Load64(b, i) ^ zeros }

// NonDigits returns a mask whose lowest set bit is the top bit of the first
// byte of w that is above 9, or zero if there is no such byte.
func NonDigits(w uint64) uint64 {
	// Adding 0x76 takes 10 to 0x80. A byte carries into the next only if it is above 9 itself.
	return (w + 0x7676767676767676 | w) & 0x8080808080808080
}

// JoinDigits returns the number that a word of digits spells. Each step joins
// neighbouring lanes into one of twice the width.
func JoinDigits(w uint64) uint64 {
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return w * (10000<<32 + 1) >> 32
}

// splitDigits returns the word of digits that spells n, which is below 1e8.
// Each step divides all lanes at once, by multiplying with a reciprocal, and
// leaves quotients and remainders in lanes of half the width.
func splitDigits(n uint64) uint64 {
	n += (n * 109951163 >> 40) * (1<<32 - 10000)               // by 10000
	n += (n * 5243 >> 19 & 0x0000007f0000007f) * (1<<16 - 100) // by 100
	n += (n * 103 >> 10 & 0x000f000f000f000f) * (1<<8 - 10)    // by 10
	return bits.ReverseBytes64(n)
}

// significantDigits returns the length of a word of digits without the zeros at its end.
func significantDigits(w uint64) int {
	// Digits leave the top bit free, and a word that is never zero is cheaper to scan.
	return int(uint(bits.Len64(w<<1|1)+6) / 8)
}
