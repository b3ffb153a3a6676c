package simd

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file holds the Go twins of the string kernels.
//
// The two that copy store a whole word at each step, and then advance by as much of it as was plain.
// Their loops run only while dst has Slack bytes of room, which is more than any step stores.

func unquoteGeneric(dst, src []byte) (written, read int) {
	for written <= len(dst)-Slack {
		var word uint64
		if read <= len(src)-wordSize {
			word = mem.Load64(src, read) // a whole word is left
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
		stop := byte(word >> (8 * plain & 63)) // the mask spares the test for a shift that is too wide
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
	// RFC 8259, section 7, escapes a character beyond U+FFFF as a pair of surrogates.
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
	// A bad digit is -1, whose sign survives the shifts.
	return rune(hexValues[src[2]])<<12 | rune(hexValues[src[3]])<<8 | rune(hexValues[src[4]])<<4 | rune(hexValues[src[5]])
}

func quoteGeneric(dst []byte, src string, html bool) (written, read int) {
	for written <= len(dst)-Slack {
		var word uint64
		switch {
		case read <= len(src)-wordSize:
			word = mem.LoadString64(src, read) // a whole word is left
		case len(src) >= wordSize:
			// Load src's last word, and shift out what has been read.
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
				// Chinese and Japanese come in long runs. Both buffers have at least left bytes to go.
				for left := min(len(src)-read, len(dst)-written-Slack); left >= wordSize; left -= 6 {
					word = mem.LoadString64(src, read)
					if !startsTwoRunes3(word) {
						break
					}
					mem.Store64(dst, written, word)
					written, read = written+6, read+6
				}
			case holdsFourRunes2(word):
				size = 8
			case startsSeparator(word):
				// The lowest bit of the third byte tells the two apart.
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
		if read == len(src) { // the flag is on the padding
			break
		}
		if c := src[read]; c < utf8.RuneSelf {
			escape := asciiEscapes[c]
			mem.Store64(dst, written, escape) // less than a word of the Slack has gone
			written, read = written+int(escape>>56), read+1
		}
	}
	return written, read
}

func indexSpecialGeneric(src []byte) int {
	i := 0
	// Whole words are loaded in place, and the rest is padded.
	for ; i <= len(src)-wordSize; i += wordSize {
		if flags := flagSpecial(mem.Load64(src, i)); flags != 0 {
			return i + firstFlag(flags)
		}
	}
	return i + firstFlag(flagSpecial(padWord(src[i:])))
}

func validUTF8Generic(s string) bool {
	i := 0
	// At the top of the loop a whole word is left, and i is on a character boundary.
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

// copyTextGeneric panics if dst is too short, where copy alone would cut src off.
func copyTextGeneric(dst []byte, src string) { copy(dst[:len(src):len(dst)], src) }

func copyUTF8Generic(dst []byte, src string) bool {
	copyTextGeneric(dst, src)
	return validUTF8(src)
}

const runSize = 4 * wordSize

// isASCIIRun reports whether s[i:i+runSize] is ASCII. It does not check those bounds.
func isASCIIRun(s string, i int) bool {
	all := mem.LoadString64(s, i) | mem.LoadString64(s, i+8) | mem.LoadString64(s, i+16) | mem.LoadString64(s, i+24)
	return all&topBits == 0
}
