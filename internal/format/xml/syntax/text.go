package syntax

import (
	"bytes"
	"math/bits"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// Ones and Highs have the lowest and the highest bit of each byte of a word.
const (
	Ones  = 0x0101010101010101
	Highs = 0x8080808080808080
)

// The marks around a CDATA section and a comment.
const (
	CDATAOpen    = "<![CDATA["
	CDATAClose   = "]]>"
	CommentOpen  = "<!--"
	CommentClose = "-->"
)

// Text passes over character data (XML 1.0, section 2.4). It stops at a <, and at
// whatever is malformed or may be cut off. escaped says that what it passed needs [AppendText].
func Text(b []byte, i int) (end int, escaped bool) { return characters(b, i, ']', false) }

// CDATA is Text for the inside of a CDATA section (section 2.7), and stops at its closing mark.
func CDATA(b []byte, i int) (end int, escaped bool) { return characters(b, i, ']', true) }

// characters also stops at stop, which is a quote, or the bracket that starts "]]>".
func characters(b []byte, i int, stop byte, verbatim bool) (end int, escaped bool) {
	stops := uint64(stop) * Ones
	for i < len(b) {
		if i+8 <= len(b) {
			w := mem.Load64(b, i)
			// The lowest high bit marks the first byte that is not ASCII, a control, <, & or stop. Later ones may be false.
			found := (w | (w - ' '*Ones) | (w ^ '<'*Ones - Ones) | (w ^ '&'*Ones - Ones) | (w ^ stops - Ones)) & Highs
			if found == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(found) / 8
		}
		switch c := b[i]; {
		case c == '<' && !verbatim:
			return i, escaped
		case c == stop:
			// A bracket stops it only as the start of ]]>, or of what may become that.
			if rest := b[i:min(i+len(CDATAClose), len(b))]; c != ']' || string(rest) == CDATAClose[:len(rest)] {
				return i, escaped
			}
		case c >= utf8.RuneSelf:
			next := beyondASCII(b, i)
			if next == i {
				return i, escaped
			}
			i = next - 1
		case c == '&' && !verbatim:
			_, size := reference(b[i:])
			if size == 0 {
				return i, escaped
			}
			i, escaped = i+size-1, true
		case c == '\r':
			escaped = true
		case c < ' ' && c != '\n' && c != '\t':
			return i, escaped
		}
		i++
	}
	return i, escaped
}

// beyondASCII passes over allowed characters of more than one byte.
func beyondASCII(b []byte, i int) int {
	for i < len(b) && b[i] >= utf8.RuneSelf {
		if i+4 <= len(b) {
			// Two bytes, or three with a lead byte after which every continuation is allowed.
			switch w, c := mem.Load32(b, i), b[i]; {
			case w&0xc0e0 == 0x80c0 && c >= 0xc2:
				i += 2
				continue
			case w&0xc0c000 == 0x808000 && 0xe1 <= c && c <= 0xec:
				i += 3
				continue
			}
		}
		r, size := utf8.DecodeRune(b[i:])
		if size == 1 || !IsChar(r) {
			break
		}
		i += size
	}
	return i
}

// IsChar reports whether XML allows a character, which is no surrogate (XML 1.0, section 2.2).
func IsChar(r rune) bool {
	return r >= ' ' && r != 0xfffe && r != 0xffff || r == '\t' || r == '\n' || r == '\r'
}

// reference reads the reference that b starts with (XML 1.0, section 4.1). Only numbers and the
// five names of section 4.6 are known, so nothing that a DTD declares is ever expanded.
func reference(b []byte) (r rune, size int) {
	switch {
	case hasPrefix(b, "&lt;"):
		return '<', 4
	case hasPrefix(b, "&gt;"):
		return '>', 4
	case hasPrefix(b, "&amp;"):
		return '&', 5
	case hasPrefix(b, "&quot;"):
		return '"', 6
	case hasPrefix(b, "&apos;"):
		return '\'', 6
	case hasPrefix(b, "&#x"):
		return numbered(b, 3, 16)
	case hasPrefix(b, "&#"):
		return numbered(b, 2, 10)
	}
	return 0, 0
}

func numbered(b []byte, i int, base rune) (r rune, size int) {
	for ; i < len(b) && r <= utf8.MaxRune; i++ {
		switch c := rune(b[i]); {
		case '0' <= c && c <= '9':
			r = r*base + c - '0'
		case base == 16 && 'a' <= c|0x20 && c|0x20 <= 'f':
			r = r*base + (c | 0x20) - 'a' + 10
		case c == ';' && IsChar(r):
			return r, i + 1 // a surrogate will be written as U+FFFD
		default:
			return 0, 0
		}
	}
	return 0, 0
}

func hasPrefix(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}

// AppendText appends well-formed text or an attribute's value, with its references
// replaced and its line ends made newlines (XML 1.0, section 2.11).
func AppendText(dst, text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return appendLine(dst, text)
	}
	return appendLines(dst, text, appendLine)
}

// AppendCDATA appends the inside of a CDATA section, with its line ends made newlines.
func AppendCDATA(dst, text []byte) []byte {
	return appendLines(dst, text, func(dst, line []byte) []byte { return append(dst, line...) })
}

func appendLines(dst, text []byte, add func(dst, line []byte) []byte) []byte {
	for {
		line, rest, more := bytes.Cut(text, []byte{'\r'})
		dst = add(dst, line)
		if !more {
			return dst
		}
		dst, text = append(dst, '\n'), bytes.TrimPrefix(rest, []byte{'\n'})
	}
}

func appendLine(dst, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, '&')
		if at < 0 {
			return append(dst, text...)
		}
		r, size := reference(text[at:])
		dst = append(dst, text[:at]...)
		dst = utf8.AppendRune(dst, r)
		text = text[at+max(size, 1):] // which goes on even if the input has changed since it was checked
	}
}
