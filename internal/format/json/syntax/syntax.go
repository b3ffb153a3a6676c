// Package syntax knows JSON's grammar (RFC 8259) and nothing of Go types.
//
// It checks input in two ways. The Skip functions are fast and say only
// whether a value is well formed. A [Scanner] goes byte by byte, can resume,
// and says what is wrong; it runs once something faster has given up.
//
// Words are loaded without a bounds check. Each load follows a test against len(b),
// and so a position must not be negative unless the function says that it may be.
package syntax

import (
	"math/bits"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// Bad is the position that a function returns for malformed or cut-off input. [At] accepts it.
const Bad = -1

// Words that hold one byte eight times.
const (
	Ones   = 0x0101010101010101
	Highs  = 0x80 * Ones
	Spaces = ' ' * Ones
)

// The literals as little-endian words.
const (
	NullWord = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
	TrueWord = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	FalsWord = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24
)

// NotPlain marks, by its high bit, the first byte of w that is a quote, a
// backslash, a control or not ASCII. Marks after the first mean nothing.
func NotPlain(w uint64) uint64 {
	// Flipping one bit puts the quote just above the controls.
	return (((w ^ 2*Ones) - 0x21*Ones) | ((w ^ '\\'*Ones) - Ones) | w) & Highs
}

// NotDigit marks, by its high bit, the first byte of w that is no decimal digit.
func NotDigit(w uint64) uint64 {
	// The difference marks what is below '0', and the sum what is above '9'.
	return ((w - '0'*Ones) | (w + (0x7f-'9')*Ones) | w) & Highs
}

// FirstMarked returns the index of the lowest byte of a word that is not zero, or 8.
func FirstMarked(w uint64) int { return bits.TrailingZeros64(w) >> 3 }

// IsSpace reports whether c is white space (RFC 8259, section 2).
func IsSpace(c byte) bool { return c <= ' ' && 1<<c&uint64(1<<' '|1<<'\n'|1<<'\t'|1<<'\r') != 0 }

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// At returns b[i], or 0, which is legal nowhere, where b has ended.
func At(b []byte, i int) byte {
	if uint(i) < uint(len(b)) {
		return b[i]
	}
	return 0
}

// HasWord reports whether the four bytes from b[i] on are word.
func HasWord(b []byte, i int, word uint32) bool { return i+4 <= len(b) && mem.Load32(b, i) == word }

// plainLength returns how many bytes from b[i] on are plain, as NotPlain has it. It stops at 32, and near the end of b.
func plainLength(b []byte, i int) int {
	n := 0
	for ; n < 32 && i+n+8 <= len(b); n += 8 {
		if marks := NotPlain(mem.Load64(b, i+n)); marks != 0 {
			return n + bits.TrailingZeros64(marks)>>3
		}
	}
	return n
}

// ByteOrderMark is U+FEFF in UTF-8, which RFC 8259, section 8.1, lets a reader ignore.
const ByteOrderMark = "\xef\xbb\xbf"

// SkipByteOrderMark returns the length of the byte order mark that b starts with, or 0.
func SkipByteOrderMark(b []byte) int {
	if len(b) >= len(ByteOrderMark) && string(b[:len(ByteOrderMark)]) == ByteOrderMark {
		return len(ByteOrderMark)
	}
	return 0
}
