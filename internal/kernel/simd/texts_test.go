package simd

import (
	"math/rand/v2"
	"slices"
	"strings"
)

var (
	// plainPieces stop nothing. They include the first and last character of
	// each size, and near misses of the bytes and characters that are escaped.
	plainPieces = []string{
		"a", " ", "!", "#", "$", ",", "/", "=", "[", "]", "|", "\x7f", "plain words",
		"\u0080", "é", "\u07ff", "\u0800", "語", "\ud7ff", "\ue000", "\ufffd", "\uffff",
		"\U00010000", "😀", "\U0010ffff", "\u2027", "\u202a", "\u2068", "\u3028", "\U00022028",
	}
	// escapePieces are undone by Unquote.
	escapePieces = []string{
		`\"`, `\\`, `\/`, `\b`, `\f`, `\n`, `\r`, `\t`, `\u0000`, `\u0022`, `\u007F`, `\u0080`, `\u07ff`,
		`\u0800`, `\uD7FF`, `\ue000`, `\ufffd`, `\uFFFF`, `\ud800\udc00`, `\uD83D\uDE00`, `\udbff\udfff`,
	}
	// markupPieces are escaped by Quote, and plain to Unquote.
	markupPieces = []string{"<", ">", "&", "\u2028", "\u2029"}
	// stopPieces stop Unquote but not Quote.
	stopPieces = []string{
		`"`, "\x00", "\n", "\x1f", `\`, `\a`, `\é`, `\U0041`, `\u`, `\u123`, `\u12g4`, `\u+123`,
		`\ud800`, `\udc00`, `\udfff\ud800`, `\ud800\ud800`, `\ud800\udbff`, `\ud800\ue000`,
		`\ud800\n`, `\ud800\udc0`, `\ud800\xdc00`, `\ud800/udc00`, `\udc00\udc00`,
	}
	// invalidPieces hold every class of invalid UTF-8.
	invalidPieces = []string{
		"\x80", "\xbf", "é\x80", "語\x80", "😀\x80", // stray continuation bytes
		"\xc2", "\xe2", "\xe2\x80", "\xf0", "\xf0\x9f", "\xf0\x9f\x98", // cut off
		"\xc0\x80", "\xc1\xbf", "\xe0\x80\x80", "\xe0\x9f\xbf", "\xf0\x80\x80\x80", "\xf0\x8f\xbf\xbf", // overlong
		"\xed\xa0\x80", "\xed\xbf\xbf", // surrogates
		"\xf4\x90\x80\x80", "\xf5\x80\x80\x80", "\xf8\x88\x80\x80\x80", "\xfe", "\xff", // too large
	}
	allPieces = slices.Concat(plainPieces, escapePieces, markupPieces, stopPieces, invalidPieces)
)

// fill returns size bytes of valid text: ASCII as needed, then copies of unit.
func fill(unit string, size int) string {
	return strings.Repeat("x", size%len(unit)) + strings.Repeat(unit, size/len(unit))
}

// randomText returns at least size bytes, drawn from a few of the pieces so
// that texts differ in kind.
func randomText(rng *rand.Rand, size int, pieces []string) string {
	chosen := []string{"some ASCII"}
	for range 1 + rng.IntN(6) {
		chosen = append(chosen, pieces[rng.IntN(len(pieces))])
	}
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(chosen[rng.IntN(len(chosen))])
	}
	return text.String()
}
