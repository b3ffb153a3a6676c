package cell

import (
	"bytes"
	"strconv"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
)

// An Amount is a number as accounts have it, taken apart.
type Amount struct {
	// Digits is the rest, which may be no number.
	Digits []byte
	// Unit is a currency or a percent sign, or empty.
	Unit     []byte
	Negative bool
}

// IsPercent reports whether the amount has a percent sign.
func (a *Amount) IsPercent() bool { return string(a.Unit) == "%" }

// ReadAmount takes from trimmed text one unit and one sign, on either side: -£2.50, £-2.50, (£2.50), £(2.50), 2,50- EUR.
// Text that has anything else around its digits is left whole.
func ReadAmount(text []byte) Amount {
	first := bytes.IndexFunc(text, isDigit)
	if first < 0 || first == 0 && isDigit(rune(text[len(text)-1])) {
		return Amount{Digits: text}
	}
	var a Amount
	end := bytes.LastIndexFunc(text, isDigit) + 1
	before, after, signs := text[:first], text[end:], 0
	if inner, closes := bytes.CutSuffix(after, []byte(")")); closes {
		rest, opens := bytes.CutPrefix(before, []byte("("))
		if !opens {
			rest, opens = bytes.CutSuffix(before, []byte("("))
		}
		if opens {
			before, after, a.Negative, signs = rest, inner, true, 1
		}
	}
	// A decimal mark at either end belongs to the digits, unless it ends an abbreviation such as Rs.
	if n := len(before); n > 0 && isMark(text[first-1]) && !currencyWords[string(bytes.TrimLeft(before, "+-−"))] {
		before, first = before[:n-1], first-1
	}
	// 5,- is five with no cents, not minus five.
	if len(after) > 0 && isMark(after[0]) && !bytes.Contains(after, []byte("-")) {
		after, end = after[1:], end+1
	}
	before, after = bytes.TrimSpace(before), bytes.TrimSpace(after)
	for _, sign := range []string{"+", "-", "−"} {
		for _, cut := range []func([]byte, []byte) ([]byte, bool){bytes.CutPrefix, bytes.CutSuffix} {
			if rest, ok := cut(before, []byte(sign)); ok {
				before, a.Negative, signs = bytes.TrimSpace(rest), sign != "+", signs+1
			}
		}
	}
	if rest, ok := bytes.CutPrefix(after, []byte("-")); ok {
		after, a.Negative, signs = bytes.TrimSpace(rest), true, signs+1
	}
	a.Digits, a.Unit = text[first:end], after
	if len(after) == 0 {
		a.Unit = before
	}
	if signs > 1 || len(before) > 0 && len(after) > 0 || len(a.Unit) > 0 && !isUnit(a.Unit) {
		return Amount{Digits: text}
	}
	return a
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isMark(c byte) bool { return c == '.' || c == ',' }

// currencyWords are the signs of currencies that Unicode does not have as one character.
var currencyWords = map[string]bool{
	"US$": true, "A$": true, "AU$": true, "C$": true, "CA$": true, "HK$": true, "MX$": true, "NT$": true, "NZ$": true, "R$": true, "S$": true,
	"CN¥": true, "JP¥": true, "kr": true, "kr.": true, "zł": true, "Kč": true, "Ft": true, "Fr.": true, "lei": true, "Rs": true, "Rs.": true,
	"Rp": true, "RM": true, "TL": true, "руб.": true, "грн": true, "円": true, "元": true, "원": true,
}

func isUnit(text []byte) bool {
	if r, size := utf8.DecodeRune(text); size == len(text) && (r == '%' || unicode.Is(unicode.Sc, r)) || currencyWords[string(text)] {
		return true
	}
	if len(text) != len("EUR") || bytes.ContainsFunc(text, unicode.IsLower) {
		return false
	}
	_, err := currency.ParseISO(string(text))
	return err == nil
}

// Append is [AppendNumber] for an amount, without its unit.
func (a *Amount) Append(dst []byte, mark Convention) (_ []byte, ok bool) {
	if a.Negative {
		dst = append(dst, '-')
	}
	return AppendNumber(dst, a.Digits, mark)
}

// IsNumber reports whether trimmed text is an amount under either decimal mark.
func IsNumber(text []byte) bool {
	fits, _ := NumberFits(ReadAmount(text).Digits)
	return fits != Neither
}

// Value returns the amount in trimmed text under a decimal mark, or 0 and false.
func Value(text []byte, mark Convention) (float64, bool) {
	var space [32]byte
	a := ReadAmount(text)
	number, ok := a.Append(space[:0], mark)
	if !ok {
		return 0, false
	}
	x, err := strconv.ParseFloat(string(number), 64)
	if err != nil {
		return 0, false
	}
	return x, true
}
