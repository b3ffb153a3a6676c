package cell

import (
	"bytes"
	"errors"
	"strconv"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
)

// AppendNumber appends a number, which has been trimmed, as strconv wants it: with no plus sign,
// no separators of thousands, and a decimal point. It reports false if text is no number under the given mark.
func AppendNumber(dst, text []byte, mark Convention) (_ []byte, ok bool) {
	decimal, grouping := byte('.'), ','
	if mark == Comma {
		decimal, grouping = ',', '.'
	}
	switch sign, size := utf8.DecodeRune(text); sign {
	case '-', '−':
		dst, text = append(dst, '-'), text[size:]
	case '+':
		text = text[size:]
	}
	start, first := len(dst), countDigits(text)
	if dst, text, ok = appendGroups(dst, text, grouping); !ok {
		return dst, false
	}
	hasDigits, isGrouped := len(dst) > start, len(dst) > start+first
	if len(text) > 0 && text[0] == decimal {
		end := 1 + countDigits(text[1:])
		dst = append(append(dst, '.'), text[1:end]...)
		text, hasDigits = text[end:], hasDigits || end > 1
	}
	return append(dst, text...), hasDigits && (len(text) == 0 || isExponent(text) && !isGrouped) // so 1.234e+21 has one meaning
}

// appendGroups appends the digits that text starts with. They may stand in groups of three or, as in India, of two before the last.
func appendGroups(dst, text []byte, grouping rune) (_, rest []byte, ok bool) {
	first := countDigits(text)
	dst, rest = append(dst, text[:first]...), text[first:]
	separator, size := utf8.DecodeRune(rest)
	switch separator {
	case grouping, ' ', '\u00a0', '\u202f', '\u2009', '\'', '’':
	default:
		return dst, rest, true
	}
	if first == 0 || first > 3 || text[0] == '0' {
		return dst, rest, false
	}
	var last, threes, twos int
	for mark := rest[:size]; bytes.HasPrefix(rest, mark); rest = rest[size+last:] {
		switch last = countDigits(rest[size:]); last {
		case 3:
			threes++
		case 2:
			twos++
		default:
			return dst, rest, false
		}
		dst = append(dst, rest[size:size+last]...)
	}
	return dst, rest, last == 3 && (twos == 0 || threes == 1 && first <= 2 && separator == ',')
}

// NumberFits returns the marks under which trimmed text is a number, and whether it is the same one under both.
func NumberFits(text []byte) (fits Convention, same bool) {
	var space [2][32]byte
	byPoint, ok := AppendNumber(space[0][:0], text, Point)
	if ok {
		fits |= Point
	}
	byComma, ok := AppendNumber(space[1][:0], text, Comma)
	if ok {
		fits |= Comma
	}
	return fits, fits == Both && bytes.Equal(byPoint, byComma)
}

// The reasons why a number is no integer.
var (
	ErrFraction = errors.New("is not a whole number")
	ErrRounded  = errors.New("may have lost digits to a spreadsheet's rounding; format the column as text or as a plain number, and save it again")
	ErrRange    = errors.New("is out of range")
)

// Integer returns the sign and the magnitude of a result of AppendNumber, which it may overwrite.
func Integer(number []byte) (negative bool, magnitude uint64, err error) {
	number, negative = bytes.CutPrefix(number, []byte("-"))
	exponent := 0
	if at := bytes.IndexAny(number, "eE"); at >= 0 {
		wide, err := strconv.ParseInt(string(number[at+1:]), 10, 16)
		if err != nil {
			return false, 0, ErrRange
		}
		number, exponent = number[:at], int(wide)
	}
	whole, fraction, _ := bytes.Cut(number, []byte("."))
	// The digits close up over the point, and end is where the exponent puts it.
	digits, end := append(whole, fraction...), max(0, len(whole)+exponent)
	switch {
	case end > len(digits): // as in 1.23457E+11
		return false, 0, ErrRounded
	case len(bytes.TrimLeft(digits[end:], "0")) > 0:
		return false, 0, ErrFraction
	case end == 0:
		return false, 0, nil
	}
	if magnitude, err = strconv.ParseUint(string(digits[:end]), 10, 64); err != nil {
		return false, 0, ErrRange
	}
	return negative, magnitude, nil
}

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
