package wire

import (
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file reads scalars under Rules.Coerces.

// scalarText returns the text of the number or bool at i, or nil.
func (d *Decoder) scalarText(i int) (text []byte, end int) {
	if c := syntax.At(d.buf, i); c == '"' || c == 'n' {
		return nil, i
	}
	if end = syntax.SkipValue(d.buf, i, 0); end == syntax.Bad {
		return nil, i
	}
	return d.src[i:end:end], end
}

// notString deals with any other value where a string is wanted.
func (d *Decoder) notString(i int, p *string) int {
	if d.mode.Rules.Coerces {
		if text, end := d.scalarText(i); text != nil {
			*p = d.keep(i, end)
			return end
		}
	}
	return d.Mismatch(i)
}

// numberText returns the number at i, which may stand in quotes. "" is 0. Any other value is a mismatch.
func (d *Decoder) numberText(i int) (text string, end int, ok bool) {
	if end = syntax.SkipNumber(d.buf, i); end != syntax.Bad {
		return mem.String(d.buf[i:end]), end, true
	}
	if IsString(d, i) {
		if end = syntax.SkipString(d.buf, i); end == i+len(`""`) {
			return "0", end, true
		} else if end != syntax.Bad && isDecimal(d.buf[i+1:end-1]) {
			return mem.String(d.buf[i+1 : end-1]), end, true
		}
	}
	return "", d.Mismatch(i), false
}

// isDecimal is syntax.IsNumber, but for leading zeros.
func isDecimal(text []byte) bool {
	if len(text) > 1 && text[0] == '-' && text[1] != '-' {
		text = text[1:]
	}
	for len(text) > 1 && text[0] == '0' && syntax.IsDigit(text[1]) {
		text = text[1:]
	}
	return syntax.IsNumber(text) && text[0] != '-'
}

// whole spells a number such as 1.0 or 1e2 as an integer. It returns any other as it is.
func whole(text string) string {
	const maxDigits = 20
	if !strings.ContainsAny(text, ".eE") {
		return text
	}
	unsigned := strings.TrimPrefix(text, "-")
	mantissa, power, hasPower := strings.Cut(strings.ToLower(unsigned), "e")
	integer, fraction, _ := strings.Cut(mantissa, ".")
	all := strings.TrimLeft(integer+fraction, "0")
	digits := strings.TrimRight(all, "0")
	if digits == "" {
		return "0"
	}
	exponent, err := strconv.ParseInt(power, 10, 32)
	zeros := exponent + int64(len(all)-len(digits)-len(fraction))
	if hasPower && err != nil || zeros < 0 || zeros > maxDigits {
		return text
	}
	return text[:len(text)-len(unsigned)] + digits + strings.Repeat("0", int(zeros))
}

func (d *Decoder) coerceSigned(i int, p *int64) int {
	text, end, ok := d.numberText(i)
	if !ok {
		return end
	}
	n, err := strconv.ParseInt(whole(text), 10, 64)
	if err != nil {
		return d.badNumber(i, end)
	}
	*p = n
	return end
}

func (d *Decoder) coerceUnsigned(i int, p *uint64) int {
	text, end, ok := d.numberText(i)
	if !ok {
		return end
	}
	u, err := strconv.ParseUint(whole(text), 10, 64)
	if err != nil {
		return d.badNumber(i, end)
	}
	*p = u
	return end
}

func coerceFloat[F float32 | float64](d *Decoder, i int, p *F) int {
	text, end, ok := d.numberText(i)
	if !ok {
		return end
	}
	f, err := strconv.ParseFloat(text, 8*mem.SizeOf[F]())
	if err != nil {
		return d.badNumber(i, end)
	}
	*p = F(f)
	return end
}

// QuotedBool returns the bool that stands in quotes at i, as it may in a key.
func QuotedBool(d *Decoder, i int) (value bool, end int, ok bool) {
	if !IsString(d, i) {
		return false, i, false
	}
	text, end := d.scalarText(i + 1)
	return string(text) == "true", end + 1, (string(text) == "true" || string(text) == "false") && IsString(d, end)
}
