package simd

import (
	"unicode/utf8"

	"github.com/kiln/kiln/internal/kernel/mem"
)

func quoteGeneric(dst []byte, src string, html bool) (written, read int) {
	for written <= len(dst)-Slack {
		var word uint64
		switch {
		case read <= len(src)-wordSize:
			word = mem.LoadString64(src, read)
		case len(src) >= wordSize:
			word = mem.LoadString64(src, len(src)-wordSize) >> (8 * uint(read+wordSize-len(src)))
		default:
			word = padWord(src[read:])
		}
		mem.Store64(dst, written, word)

		if byte(word) >= utf8.RuneSelf {
			size := 0
			switch {
			case startsTwoRunes3(word):
				written, read = written+6, read+6
				for left := min(len(src)-read, len(dst)-written-Slack); left >= wordSize; left -= 6 {
					if word = mem.LoadString64(src, read); !startsTwoRunes3(word) {
						break
					}
					mem.Store64(dst, written, word)
					written, read = written+6, read+6
				}
			case holdsFourRunes2(word):
				size = 8
			case startsSeparator(word):
				mem.Store64(dst, written, separatorEscapes[word>>16&1])
				written, read = written+len(`\u2028`), read+len("\u2028")
			case startsRune3(word):
				size = 3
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
		if html {
			flags |= flagHTML(word)
		}
		if flags == 0 {
			written, read = written+wordSize, read+wordSize
			continue
		}
		plain := firstFlag(flags)
		written, read = written+plain, read+plain
		if read == len(src) {
			break
		}
		if c := src[read]; c < utf8.RuneSelf {
			escape := asciiEscapes[c]
			mem.Store64(dst, written, escape)
			written, read = written+int(escape>>56), read+1
		}
	}
	return written, read
}

// startsSeparator reports whether word starts with U+2028 or U+2029.
func startsSeparator(word uint64) bool { return word&0xFEFFFF == 0xA880E2 }
