package simd

import (
	"unicode/utf8"

	"github.com/kiln/kiln/internal/mem"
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

func validUTF8Generic(s string) bool { return utf8.ValidString(s) }
