package simd

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/kernel/mem"
)

func unquoteGeneric(dst, src []byte) (written, read int) {
	for written <= len(dst)-Slack {
		var word uint64
		if read <= len(src)-wordSize {
			word = mem.Load64(src, read)
		} else {
			word = padWord(src[read:])
		}
		mem.Store64(dst, written, word)

		if byte(word) >= utf8.RuneSelf {
			var size int
			switch {
			case startsRune3(word):
				size = 3
				if startsRune3(word >> 24) {
					size = 6
				}
			case startsRune2(word):
				size = 2
				if startsRune2(word >> 16) {
					size = 4
				}
			case startsRune4(word):
				size = 4
			default:
				return written, read
			}
			written, read = written+size, read+size
			continue
		}

		flags := flagSpecial(word) | word&topBits
		if flags == 0 {
			written, read = written+wordSize, read+wordSize
			continue
		}
		plain := firstFlag(flags)
		written, read = written+plain, read+plain
		stop := byte(word >> (8 * plain & 63))
		if stop >= utf8.RuneSelf {
			continue
		}
		if stop != '\\' || read+1 == len(src) {
			break
		}
		if c := unescaped[src[read+1]]; c != 0 {
			dst[written] = c
			written, read = written+1, read+2
			continue
		}
		r, size := unescapeRune(src[read:])
		if size == 0 {
			break
		}
		written, read = written+utf8.EncodeRune(dst[written:], r), read+size
	}
	return written, read
}

// unitEscapeSize is the length of an escaped UTF-16 code unit.
const unitEscapeSize = len(`\u0000`)

// unescapeRune decodes the \uXXXX escape, or surrogate pair of them, that src
// starts with. The size is zero if there is neither.
func unescapeRune(src []byte) (r rune, size int) {
	r = unescapeUnit(src)
	if r < 0 {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, unitEscapeSize
	}
	r = utf16.DecodeRune(r, unescapeUnit(src[unitEscapeSize:]))
	if r == utf8.RuneError {
		return 0, 0
	}
	return r, 2 * unitEscapeSize
}

// unescapeUnit decodes the \uXXXX escape that src starts with. The result is
// negative if there is none.
func unescapeUnit(src []byte) rune {
	if len(src) < unitEscapeSize || src[0] != '\\' || src[1] != 'u' {
		return -1
	}
	return rune(hexValues[src[2]])<<12 | rune(hexValues[src[3]])<<8 | rune(hexValues[src[4]])<<4 | rune(hexValues[src[5]])
}
