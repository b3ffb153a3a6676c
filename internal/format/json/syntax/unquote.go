package syntax

import (
	"slices"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/kernel/simd"
)

// AppendUnquoted appends the text of a string, from b[i] up to its closing
// quote, and returns the position after that quote, or Bad. Like encoding/json
// it turns invalid UTF-8 and lone surrogates into U+FFFD.
func AppendUnquoted(dst, b []byte, i int) ([]byte, int) {
	for {
		var invalid int
		dst, i, invalid = appendValid(dst, b, i)
		if invalid == 0 {
			break
		}
		dst = utf8.AppendRune(dst, utf8.RuneError)
		i += invalid
	}
	if At(b, i) != '"' {
		return dst, Bad
	}
	return dst, i + 1
}

// AppendValidText is AppendUnquoted, except that it returns Bad for invalid UTF-8 and lone surrogates.
func AppendValidText(dst, b []byte, i int) ([]byte, int) {
	dst, i, _ = appendValid(dst, b, i)
	if At(b, i) != '"' {
		return dst, Bad
	}
	return dst, i + 1
}

// appendValid unquotes up to the end of the string, a syntax error, an invalid byte
// or a lone surrogate. For those last two, invalid is their size in b, and otherwise 0.
func appendValid(dst, b []byte, i int) (_ []byte, end, invalid int) {
	// The kernel cannot be preempted, so it gets a bounded piece of work.
	const maxAtOnce = 64 << 10
	for {
		dst = slices.Grow(dst, 2*simd.Slack)
		room := dst[len(dst):cap(dst)]
		room = room[:min(len(room), maxAtOnce)]
		written, read := simd.Unquote(room, b[i:])
		dst, i = dst[:len(dst)+written], i+read
		switch c := At(b, i); {
		case c == '"' || c < ' ':
			return dst, i, 0
		case len(room)-written < simd.Slack: // the room ran out
		case c == '\\':
			return dst, i, escapeSize(b, i) // a lone surrogate, unless it is malformed
		default:
			return dst, i, 1
		}
	}
}

// Text returns the text of a well-formed string, given with its quotes.
// It is a part of quoted where nothing needs changing, and new memory otherwise.
func Text(quoted []byte) []byte {
	size, plain := TextSize(quoted)
	if plain {
		return quoted[1 : 1+size : 1+size]
	}
	return Unquote(quoted, size)
}

// TextSize returns the length of that text, and whether it is the string's content as it stands.
func TextSize(quoted []byte) (size int, plain bool) {
	inner := quoted[1 : len(quoted)-1]
	if simd.IndexSpecial(inner) == len(inner) && utf8.Valid(inner) {
		return len(inner), true
	}
	// Only the count matters, so each piece overwrites the one before.
	var piece [1 << 10]byte
	for i := 1; i < len(quoted)-1; {
		written, read := simd.Unquote(piece[:], quoted[i:])
		size, i = size+written, i+read
		if read == 0 { // at a lone surrogate or an invalid byte
			size += utf8.RuneLen(utf8.RuneError)
			if quoted[i] == '\\' {
				i += escapeSize(quoted, i)
			} else {
				i++
			}
		}
	}
	return size, false
}

// Unquote returns the text of a well-formed string in new memory, given its size.
func Unquote(quoted []byte, size int) []byte {
	text, _ := AppendUnquoted(make([]byte, 0, size+2*simd.Slack), quoted, 1)
	return text
}

// Excerpt returns enough of the start of that text for an error to quote, without unquoting the rest.
func Excerpt(quoted []byte) []byte {
	const enough = 4 << 10 // bytes of input, and far more than any field's key takes
	if len(quoted) <= enough {
		return Text(quoted)
	}
	text, _ := AppendUnquoted(nil, quoted[:enough], 1)
	return text
}
