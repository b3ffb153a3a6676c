package simd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A step takes one character off the text, as plainly as it can be done, and
// returns what stands for it in the output. The size is zero where a kernel must stop.
type step func(text string) (output string, size int)

func unquoteStep(text string) (output string, size int) {
	if text == "" || text[0] < ' ' || text[0] == '"' {
		return "", 0
	}
	if text[0] != '\\' {
		return verbatimStep(text)
	}
	if len(text) >= 2 {
		if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
			return "\"\\/\b\f\n\r\t"[i : i+1], 2
		}
	}
	first, ok := parseUnit(text)
	if !ok {
		return "", 0
	}
	if !utf16.IsSurrogate(first) {
		return string(first), 6
	}
	second, _ := parseUnit(text[6:])
	if r := utf16.DecodeRune(first, second); r != utf8.RuneError {
		return string(r), 12
	}
	return "", 0
}

func parseUnit(text string) (unit rune, ok bool) {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	n, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(n), err == nil
}

func quoteStep(html bool) step {
	return func(text string) (output string, size int) {
		r, size := utf8.DecodeRuneInString(text)
		if i := strings.IndexRune("\"\\\b\f\n\r\t", r); i >= 0 {
			return `\` + `"\bfnrt`[i:i+1], size
		}
		if r < ' ' || r == '\u2028' || r == '\u2029' || html && (r == '<' || r == '>' || r == '&') {
			return fmt.Sprintf(`\u%04x`, r), size
		}
		return verbatimStep(text)
	}
}

func verbatimStep(text string) (output string, size int) {
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError && size <= 1 {
		return "", 0
	}
	return text[:size], size
}

// run takes steps through text until it must stop or has read limit bytes.
func (next step) run(text string, limit int) (output []byte, read int) {
	for read < limit {
		piece, size := next(text[read:])
		if size == 0 {
			break
		}
		output, read = append(output, piece...), read+size
	}
	return output, read
}

func indexSpecialModel(src []byte) int {
	if i := slices.IndexFunc(src, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' }); i >= 0 {
		return i
	}
	return len(src)
}
