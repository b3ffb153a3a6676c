package wire

import (
	"math"
	"math/big"
	"strconv"

	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/mem"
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
	if d.layer.Rules.Coerces {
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

// whole returns the exact value of a number such as 1.0 or 1e2, or nil if it is no integer of about 64 bits.
func whole(text string) *big.Int {
	const longest = 100
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(f) > 1<<64 || f != math.Trunc(f) || len(text) > longest {
		return nil
	}
	if f == 0 { // whose exponent may be of any size
		return new(big.Int)
	}
	if exact, ok := new(big.Rat).SetString(text); ok && exact.IsInt() {
		return exact.Num()
	}
	return nil
}

func (d *Decoder) coerceSigned(i int, p *int64) int {
	text, end, ok := d.numberText(i)
	if !ok {
		return end
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		*p = n
	} else if n := whole(text); n != nil && n.IsInt64() {
		*p = n.Int64()
	} else {
		return d.badNumber(i, end)
	}
	return end
}

func (d *Decoder) coerceUnsigned(i int, p *uint64) int {
	text, end, ok := d.numberText(i)
	if !ok {
		return end
	}
	if u, err := strconv.ParseUint(text, 10, 64); err == nil {
		*p = u
	} else if u := whole(text); u != nil && u.IsUint64() {
		*p = u.Uint64()
	} else {
		return d.badNumber(i, end)
	}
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
