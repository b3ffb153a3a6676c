package wire

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/kiln/kiln/internal/format/pack/format"
)

// This file spells CBOR's numbers of unlimited precision, for the types that read numbers as text.

const (
	tagDecimal  = 4  // [exponent, mantissa] to the base 10: RFC 8949, section 3.4.4
	tagBigfloat = 5  // the same to the base 2
	tagRational = 30 // [numerator, denominator]

	// maxExponent is beyond that of any decimal128. A few bytes must not stand for endless digits.
	maxExponent = 10_000
	// maxBignum is about 100,000 digits. Printing more would take too long.
	maxBignum = 41 << 10
)

func isExactNumber(h *format.Head) bool {
	return h.Kind == format.Tag && (h.IsBignum() || h.Value == tagDecimal || h.Value == tagBigfloat || h.Value == tagRational)
}

// exactNumber returns the text of the number at i: digits with a point at most, or a fraction such as 1/3.
func (d *Decoder) exactNumber(i int) (text []byte, end int, ok bool) {
	h, _ := d.head(i)
	end = d.skip(i)
	if d.call.Stopped {
		return nil, end, false
	}
	spelt, err := d.spellExactNumber(&h)
	switch {
	case err != nil:
		d.call.Refuse(i, err)
		return nil, end, false
	case !d.call.Charge(len(spelt)):
		return nil, d.call.OutOfMemory(i), false
	}
	return []byte(spelt), end, true
}

func (d *Decoder) spellExactNumber(tag *format.Head) (string, error) {
	if tag.IsBignum() {
		n, _, err := d.wholeNumber(*tag)
		return n.String(), err
	}
	first, second, err := d.pairOfIntegers(tag)
	switch {
	case err != nil:
		return "", err
	case tag.Value == tagRational && second.Sign() <= 0:
		return "", errors.New("the denominator of a rational number must be above zero")
	case tag.Value == tagRational:
		return new(big.Rat).SetFrac(first, second).RatString(), nil
	case first.CmpAbs(big.NewInt(maxExponent)) > 0:
		return "", fmt.Errorf("the exponent of a number is beyond %d", maxExponent)
	}
	exponent, mantissa := int(first.Int64()), second
	if tag.Value == tagBigfloat && exponent >= 0 {
		return mantissa.Lsh(mantissa, uint(exponent)).String(), nil
	}
	if tag.Value == tagBigfloat { // m/2ⁿ is m·5ⁿ/10ⁿ
		mantissa.Mul(mantissa, new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(-exponent)), nil))
	}
	return spellDecimal(mantissa, exponent), nil
}

// spellDecimal keeps trailing zeros, which give an amount its scale.
func spellDecimal(mantissa *big.Int, exponent int) string {
	if exponent >= 0 && mantissa.Sign() == 0 {
		return "0"
	}
	if exponent >= 0 {
		return mantissa.String() + strings.Repeat("0", exponent)
	}
	digits, negative := strings.CutPrefix(mantissa.String(), "-")
	digits = strings.Repeat("0", max(1-exponent-len(digits), 0)) + digits
	point := len(digits) + exponent
	text := digits[:point] + "." + digits[point:]
	if negative {
		return "-" + text
	}
	return text
}

// pairOfIntegers reads the content of a well-formed tag.
func (d *Decoder) pairOfIntegers(tag *format.Head) (first, second *big.Int, err error) {
	array, _ := d.format.Head(d.buf, tag.Next)
	notPair := fmt.Errorf("tag %d must hold an array of two integers", tag.Value)
	if array.Kind != format.Array || !array.Open && array.Value != 2 {
		return nil, nil, notPair
	}
	var pair [2]*big.Int
	i := array.Next
	for n := range pair {
		h, _ := d.format.Head(d.buf, i)
		if h.Kind != format.Uint && h.Kind != format.Negative && !h.IsBignum() {
			return nil, nil, notPair
		}
		if pair[n], i, err = d.wholeNumber(h); err != nil {
			return nil, nil, err
		}
	}
	if array.Open && d.buf[i] != format.Break {
		return nil, nil, notPair
	}
	return pair[0], pair[1], nil
}

// wholeNumber returns the integer or the bignum whose head is h, and its end.
func (d *Decoder) wholeNumber(h format.Head) (n *big.Int, end int, err error) {
	switch h.Kind {
	case format.Uint:
		return new(big.Int).SetUint64(h.Value), h.Next, nil
	case format.Negative:
		return negative(h.Value), h.Next, nil
	}
	n, end = d.bignum(&h)
	if n.BitLen() > 8*maxBignum {
		return nil, end, fmt.Errorf("a bignum has more than %d bytes", maxBignum)
	}
	return n, end, nil
}
