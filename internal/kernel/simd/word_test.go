package simd

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// isRunes reports whether text is all valid characters of one size.
func isRunes(text string, size int) bool {
	for ; text != ""; text = text[size:] {
		if _, n := utf8.DecodeRuneInString(text); n != size {
			return false
		}
	}
	return true
}

// Every pair of bytes takes every place among valid characters.
func TestWordsOfCharacters(t *testing.T) {
	for pair := range 1 << 16 {
		put := func(base string, at int) string {
			return base[:at] + string([]byte{byte(pair), byte(pair >> 8)}) + base[at+2:]
		}
		for at := range wordSize - 1 {
			text := put("é\u0080\u07ffж", at)
			if got, want := holdsFourRunes2(padWord(text)), isRunes(text, 2); got != want {
				t.Fatalf("holdsFourRunes2(%q) = %v", text, got)
			}
			text = put("\u2027\u3028\xff\xff", at)
			want := isRunes(text[:6], 3) && !strings.ContainsAny(text[:6], "\u2028\u2029")
			if got := startsTwoRunes3(padWord(text)); got != want {
				t.Fatalf("startsTwoRunes3(%q) = %v", text, got)
			}
		}
	}
}
