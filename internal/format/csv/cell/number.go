package cell

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf8"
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
