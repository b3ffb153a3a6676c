package simd

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/test/rounds"
)

func TestAgainstEncodingJSON(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range rounds.Of(10_000) {
		checkAgainstJSON(t, randomText(rng, rng.IntN(120), allPieces))
	}
	for c := range byte(utf8.RuneSelf) {
		checkAgainstJSON(t, string(rune(c)))
	}
}

func TestCorpusAgainstEncodingJSON(t *testing.T) {
	for _, name := range corpusNames {
		for _, s := range corpusStrings(t, name) {
			checkAgainstJSON(t, s.text)
			checkAgainstJSON(t, string(s.rest[:s.size]))
		}
	}
}

func FuzzAgainstEncodingJSON(f *testing.F) {
	for _, piece := range allPieces {
		f.Add(fill("é", 31) + strings.Repeat(piece, 3))
	}
	f.Fuzz(checkAgainstJSON)
}

// checkAgainstJSON takes text both as a Go string and as the inside of a JSON one.
func checkAgainstJSON(t *testing.T, text string) {
	for _, html := range []bool{false, true} {
		want := standardQuote(t, text, html)
		for _, impl := range implementations {
			if got := quoteAll(impl, text, html); got != want {
				t.Fatalf("%s quote(%q, %t) = %s, want %s", impl.name, text, html, got, want)
			}
		}
	}

	literal := []byte(`"` + text + `"`)
	var want string
	wantOK := json.Unmarshal(literal, &want) == nil
	for _, impl := range implementations {
		got, rest := unquoteAll(impl, literal[1:])
		if ok := string(rest) == `"`; ok != wantOK || ok && got != want {
			t.Fatalf("%s unquote(%q) = %q, %t, want %q, %t", impl.name, text, got, ok, want, wantOK)
		}
	}
}

// standardQuote returns the inside of the string that Go 1.26's encoding/json writes.
// It escapes invalid bytes itself, since later versions write U+FFFD for them unescaped.
func standardQuote(t *testing.T, text string, html bool) string {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(r)) {
			return standardQuote(t, text[:i], html) + `\ufffd` + standardQuote(t, text[i+1:], html)
		}
	}
	var output strings.Builder
	encoder := json.NewEncoder(&output)
	encoder.SetEscapeHTML(html)
	if err := encoder.Encode(text); err != nil {
		t.Fatal(err)
	}
	return output.String()[1 : output.Len()-len("\"\n")]
}

// quoteAll calls quote as an encoder does, with a dst that fills up.
func quoteAll(impl implementation, text string, html bool) string {
	var output []byte
	dst := make([]byte, 2*Slack)
	for text != "" {
		written, read := impl.quote(dst, text, html)
		output = append(output, dst[:written]...)
		if read == 0 {
			output, read = append(output, `\ufffd`...), 1
		}
		text = text[read:]
	}
	return string(output)
}

// unquoteAll calls unquote as a decoder does, with a dst that fills up.
func unquoteAll(impl implementation, src []byte) (text string, rest []byte) {
	var output []byte
	dst := make([]byte, 2*Slack)
	for len(src) > 0 {
		written, read := impl.unquote(dst, src)
		output = append(output, dst[:written]...)
		if read == 0 {
			if read = replacedSize(src); read == 0 {
				break
			}
			output = utf8.AppendRune(output, utf8.RuneError)
		}
		src = src[read:]
	}
	return string(output), src
}

// replacedSize returns how much of src encoding/json would turn into one U+FFFD.
func replacedSize(src []byte) int {
	if src[0] >= utf8.RuneSelf {
		return 1
	}
	if unit, ok := parseUnit(string(src)); ok && utf16.IsSurrogate(unit) {
		return unitEscapeSize
	}
	return 0
}
