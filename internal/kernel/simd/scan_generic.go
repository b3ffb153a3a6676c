package simd

import (
	"unicode/utf8"

	"github.com/kiln/kiln/internal/kernel/mem"
)

func indexSpecialGeneric(src []byte) int {
	i := 0
	for ; i <= len(src)-wordSize; i += wordSize {
		if flags := flagSpecial(mem.Load64(src, i)); flags != 0 {
			return i + firstFlag(flags)
		}
	}
	return i + firstFlag(flagSpecial(padWord(src[i:])))
}

func validUTF8Generic(s string) bool {
	i := 0
	for i <= len(s)-wordSize {
		switch word := mem.LoadString64(s, i); {
		case word&topBits == 0:
			i += wordSize
			for i <= len(s)-runSize && isASCIIRun(s, i) {
				i += runSize
			}
		case byte(word) < utf8.RuneSelf:
			i += firstFlag(word & topBits)
		case startsRune3(word):
			i += 3
			if startsRune3(word >> 24) {
				i += 3
			}
		case startsRune2(word):
			i += 2
			if startsRune2(word >> 16) {
				i += 2
			}
		case startsRune4(word):
			i += 4
		default:
			return false
		}
	}
	// Less than a word is left, and most often it is ASCII.
	if len(s) >= wordSize && mem.LoadString64(s, len(s)-wordSize)&topBits == 0 {
		return true
	}
	return utf8.ValidString(s[i:])
}

func copyTextGeneric(dst []byte, src string) { copy(dst[:len(src):len(dst)], src) }

func copyUTF8Generic(dst []byte, src string) bool {
	copyTextGeneric(dst, src)
	return validUTF8(src)
}

const runSize = 4 * wordSize

// isASCIIRun reports whether s[i:i+runSize] is ASCII.
func isASCIIRun(s string, i int) bool {
	all := mem.LoadString64(s, i) | mem.LoadString64(s, i+8) | mem.LoadString64(s, i+16) | mem.LoadString64(s, i+24)
	return all&topBits == 0
}
