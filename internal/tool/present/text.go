package present

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain spells out the characters that would act on a terminal or on the
// text around them, such as line ends, escapes and changes of direction.
func Plain(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Escape makes text stand for itself in Markdown, in a table's cell too.
func Escape(text string) string {
	var b strings.Builder
	for _, r := range Plain(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func width(text string) int { return utf8.RuneCountInString(text) }
