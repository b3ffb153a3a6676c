package syntax

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// AppendCompact appends well-formed src without the white space between its tokens.
func AppendCompact(dst, src []byte, escapeHTML bool) []byte {
	for i := SkipSpace(src, 0); i < len(src); i = SkipLayout(src, i) {
		start := i
		for At(src, i) > ' ' {
			if src[i] == '"' {
				i = SkipString(src, i)
			} else {
				i++
			}
		}
		if escapeHTML {
			dst = AppendHTMLEscaped(dst, src[start:i])
		} else {
			dst = append(dst, src[start:i]...)
		}
	}
	return dst
}

// AppendHTMLEscaped appends src with <, >, &, U+2028 and U+2029 as \u escapes.
func AppendHTMLEscaped(dst, src []byte) []byte {
	copied := 0
	for i := indexHTML(src, 0); i < len(src); i = indexHTML(src, i+1) {
		c := src[i]
		escape, size := "", 1
		switch {
		case c == '<':
			escape = `\u003c`
		case c == '>':
			escape = `\u003e`
		case c == '&':
			escape = `\u0026`
		case bytes.HasPrefix(src[i:], []byte("\u2028")):
			escape, size = `\u2028`, len("\u2028")
		case bytes.HasPrefix(src[i:], []byte("\u2029")):
			escape, size = `\u2029`, len("\u2029")
		default:
			continue
		}
		dst = append(append(dst, src[copied:i]...), escape...)
		copied = i + size
	}
	return append(dst, src[copied:]...)
}

// MayNeedHTMLEscapes reports false only if AppendHTMLEscaped would change nothing.
func MayNeedHTMLEscapes(src []byte) bool {
	const long = 96 // from where four passes by vectors are quicker than one by words
	if len(src) < long {
		return indexHTML(src, 0) < len(src)
	}
	return slices.ContainsFunc([]byte{'<', '>', '&', separatorLead}, func(c byte) bool { return bytes.IndexByte(src, c) >= 0 })
}

// separatorLead is the byte that U+2028 and U+2029 start with.
const separatorLead = 0xe2

// indexHTML returns the position, from i on, of the first <, >, & or separatorLead, or else len(b).
func indexHTML(b []byte, i int) int {
	for ; i+8 <= len(b); i += 8 {
		// A byte of each is zero where it matches. The angle brackets differ only in bit 1.
		w := mem.Load64(b, i)
		angle, ampersand, lead := (w|0x02*Ones)^'>'*Ones, w^'&'*Ones, w^separatorLead*Ones
		if marks := ((angle-Ones)&^angle | (ampersand-Ones)&^ampersand | (lead-Ones)&^lead) & Highs; marks != 0 {
			return i + FirstMarked(marks)
		}
	}
	for i < len(b) && b[i]|0x02 != '>' && b[i] != '&' && b[i] != separatorLead {
		i++
	}
	return i
}

// AppendIndent appends well-formed src with each element and member on a line of
// its own. As in encoding/json, white space after the value is kept.
func AppendIndent(dst, src []byte, prefix, indent string) []byte {
	newline := []byte("\n" + prefix)
	depth := 0
	for i := 0; ; {
		i = SkipSpace(src, i)
		c, end := src[i], i+1
		switch c {
		case '{', '[':
			if next := SkipSpace(src, end); src[next] == c+2 { // the matching bracket
				dst, end = append(dst, c, c+2), next+1
				break
			}
			depth++
			newline = append(newline, indent...)
			dst = append(append(dst, c), newline...)
		case '}', ']':
			depth--
			newline = newline[:len(newline)-len(indent)]
			dst = append(append(dst, newline...), c)
		case ',':
			dst = append(append(dst, c), newline...)
		case ':':
			dst = append(dst, ": "...)
		default:
			end = SkipValue(src, i, 0)
			dst = append(dst, src[i:end]...)
		}
		i = end
		if depth == 0 {
			return append(dst, src[i:]...)
		}
	}
}

// CutNumericEscape splits s around its first backspace or form feed, and returns that
// as a \u escape. If there is none, before is all of s.
func CutNumericEscape(s string) (before, escape, after string) {
	// Searching a window at a time keeps a string with many of either linear.
	const window = 256
	for start := 0; start < len(s); start += window {
		part := s[start:min(len(s), start+window)]
		if at := strings.IndexByte(part, '\b'); at >= 0 {
			part, escape = part[:at], `\u0008`
		}
		if at := strings.IndexByte(part, '\f'); at >= 0 {
			part, escape = part[:at], `\u000c`
		}
		if escape != "" {
			end := start + len(part)
			return s[:end], escape, s[end+1:]
		}
	}
	return s, "", ""
}
