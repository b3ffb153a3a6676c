// Package cell reads the text of one cell as people and spreadsheets spell it, and keeps text from being run as a formula.
package cell

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Convention is one of the two ways to read a number or a date, or a set of them.
type Convention uint8

// The conventions of numbers are their decimal marks, and those of dates their orders.
const (
	Point, DayFirst   Convention = 1, 1
	Comma, MonthFirst Convention = 2, 2

	Neither Convention = 0
	Both    Convention = 3
)

// IsSingle reports whether the set has exactly one member.
func (c Convention) IsSingle() bool { return c != Neither && c != Both }

// HasDigit reports whether text has an ASCII digit.
func HasDigit(text []byte) bool { return bytes.ContainsFunc(text, isDigit) }

// truths has what spreadsheets save in the commonest languages, and what people type.
var truths = map[string]bool{
	"true": true, "false": false, "t": true, "f": false, "1": true, "0": false, "yes": true, "no": false, "y": true, "n": false,
	"wahr": true, "falsch": false, "vrai": true, "faux": false, "waar": true, "onwaar": false,
	"verdadero": true, "verdadeiro": true, "vero": true, "falso": false,
	"ja": true, "nein": false, "nee": false, "nej": false, "nei": false, "j": true, "oui": true, "non": false,
	"sí": true, "sì": true, "si": true, "sim": true, "não": false, "nao": false, "sant": true, "falskt": false, "sand": true, "falsk": false,
	"sann": true, "usann": false, "kyllä": true, "ei": false, "tosi": true, "epätosi": false, "tak": true, "nie": false, "prawda": true,
	"fałsz": false, "ano": true, "ne": false, "pravda": true, "nepravda": false, "igen": true, "nem": false, "igaz": true, "hamis": false,
	"да": true, "нет": false, "истина": true, "ложь": false, "是": true, "否": false, "はい": true, "いいえ": false, "on": true, "off": false,
}

// Bool reads a truth value in any case.
func Bool(text []byte) (value, ok bool) {
	var space [32]byte
	if len(text) > len("истина") { // the longest
		return false, false
	}
	lower := space[:0]
	for _, r := range string(text) {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	value, ok = truths[string(lower)]
	return value, ok
}

// NeedsEscape reports whether text is a formula, or an escaped one, and so gets an apostrophe in front.
// A cell that starts with an apostrophe has been escaped exactly if this holds for it too.
// The characters that start a formula are those of OWASP's advice on CSV injection.
func NeedsEscape(text string) bool {
	text = strings.TrimLeft(text, "'")
	if isSignedNumber(text) {
		return false
	}
	text = strings.TrimLeft(text, " ") // as some spreadsheets do
	if text == "" {
		return false
	}
	if strings.IndexByte("=+-@\t\r\n", text[0]) >= 0 {
		return true
	}
	// East Asian spreadsheets take the full-width signs too.
	return len(text) >= 3 && (text[:3] == "＝" || text[:3] == "＋" || text[:3] == "－" || text[:3] == "＠")
}

// isSignedNumber allows any points and commas among the digits, since the reader's locale is unknown.
func isSignedNumber(text string) bool {
	if text == "" || text[0] != '+' && text[0] != '-' {
		return false
	}
	rest := strings.TrimLeft(text[1:], "0123456789.,")
	if strings.Trim(text[1:len(text)-len(rest)], ".,") == "" {
		return false
	}
	return rest == "" || isExponent(rest)
}

func isExponent[T string | []byte](text T) bool {
	if len(text) < 2 || text[0]|0x20 != 'e' {
		return false
	}
	text = text[1:]
	if text[0] == '+' || text[0] == '-' {
		text = text[1:]
	}
	return len(text) > 0 && countDigits(text) == len(text)
}

func countDigits[T string | []byte](text T) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}
