package wire

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/value"
	"github.com/kiln/kiln/internal/kernel/style"
)

// Raw keeps a value's bytes. Binc's symbols are spelt out, so that they can be read alone.
func (d *Decoder) Raw(i int, p *[]byte) int {
	end := d.skip(i)
	if d.call.Stopped {
		return end
	}
	encoded := d.buf[i:end:end]
	switch {
	case d.symbols.Any():
		// Its size is charged first, since a symbol can stand for much more than its own length.
		size := d.format.ExpandedSize(d.buf, i, end, d.symbols)
		if !d.call.Charge(size) {
			return d.call.OutOfMemory(i)
		}
		*p = new(format.Rewriter).Append(make([]byte, 0, size), d.format, format.Style{}, d.buf, i, d.symbols)
	case !d.keepBytes(i, encoded, true, p):
		return d.call.End
	}
	return end
}

// Special reads a big.Int, or one of the types of package value. pointer is its address.
func (d *Decoder) Special(i int, pointer any) int {
	if hooks := d.options.Mode.Hooks; hooks != nil {
		if end, ok := hooks.Special(d, i, pointer); ok {
			return end
		}
	}
	h, flaw := d.format.Head(d.buf, i)
	if flaw != format.NoFlaw {
		return d.call.Malformed()
	}
	switch p := pointer.(type) {
	case *big.Int:
		return d.bigInt(i, p)
	case *value.BytesKey:
		t, ok := d.text(i, true)
		if !ok {
			return t.end
		}
		content := t.bytes()
		if !d.call.Allow(i, len(content)) {
			return d.call.End
		}
		*p = value.BytesKey(content)
		return t.end
	case *value.Ext:
		if payload, ok := h.Payload(d.buf); h.Kind == format.Ext && ok {
			if !d.call.Allow(i, len(payload)) {
				return d.call.End
			}
			*p = value.Ext{Tag: int64(h.Tag), Data: append([]byte{}, payload...)}
			return h.Next + len(payload)
		}
	case *value.Tag:
		if h.Kind == format.Tag {
			p.Number = h.Value
			return DecodeTagged(d, &h, &p.Content)
		}
	case *value.SimpleValue:
		if h.Kind == format.SimpleValue {
			*p = value.SimpleValue(h.Value)
			return h.Next
		}
	}
	return d.Mismatch(i)
}

func (d *Decoder) bigInt(i int, p *big.Int) int {
	switch h := d.integer(i); {
	case h.Kind == format.Uint:
		p.SetUint64(h.Value)
		return h.Next
	case h.Kind == format.Negative:
		p.Set(negative(h.Value))
		return h.Next
	case h.IsBignum():
		h, _ = d.head(i)
		n, end := d.bignum(&h)
		p.Set(n)
		return end
	}
	t, ok := d.text(i, false)
	if !ok {
		return t.end
	}
	// Parsing takes quadratic time, so a length that no real number has is refused.
	maxDigits := 100_000
	if t.symbol != "" { // which is cheap to repeat
		maxDigits = 100
	}
	if text := t.bytes(); len(text) > maxDigits {
		d.call.Refuse(i, fmt.Errorf("an integer has more than %d digits", maxDigits))
	} else if n, ok := new(big.Int).SetString(string(text), 10); ok {
		p.Set(n)
	} else {
		d.call.Refuse(i, fmt.Errorf("cannot decode %.40q into big.Int", text))
	}
	return t.end
}

var (
	errNoUnit       = errors.New(`a bare number is no time, since it has no unit; tag the field kiln:",format=unix", or with unixmilli, unixmicro or unixnano`)
	errExtendedTime = errors.New("a time with tag 1001 must be whole seconds, with at most one fraction of milli-, micro- or nanoseconds")
)

// Time reads a time in any form that says what it is. Null is the zero time.
func (d *Decoder) Time(i int, p *time.Time) int {
	if t, end, ok := d.format.CommonTime(d.buf, i); ok && d.call.Depth > 0 {
		*p = d.normalized(t, format.Time)
		return end
	}
	f := d.format
	var t time.Time
	var err error
	h, at := d.head(i)
	end := h.Next
	switch isTimeExt := h.Kind == format.Ext && f.ID == format.MessagePackID && (h.Tag == format.ExtTimestamp || h.Tag == format.ExtMsgpTime); {
	case d.IsNull(at):
	case h.Kind == format.Time || isTimeExt:
		payload, ok := h.Payload(d.buf)
		if !ok {
			return d.call.Malformed()
		}
		end += len(payload)
		t, err = f.TimeOfPayload(&h, payload)
	case h.Kind == format.String || h.Kind == format.Bytes:
		text, ok := d.text(i, true)
		if !ok {
			return text.end
		}
		end = text.end
		if d.options.Mode.TimestampsAreBare && f.HasTimestampSize(text.data) {
			h = format.Head{Kind: format.Ext, Tag: format.ExtTimestamp}
		}
		t, err = f.TimeOfPayload(&h, text.data)
	case h.Kind == format.Tag && h.Value == format.TagExtendedTime:
		end = d.skip(i)
		var ok bool
		if t, _, ok = f.ExtendedTime(d.buf, h.Next); !ok {
			err = errExtendedTime
		}
	case h.Kind != format.Uint && h.Kind != format.Negative && h.Kind != format.Float:
		return d.Mismatch(i)
	case d.innermostTag(i, at).Value == format.TagTimeNumber:
		t, err = format.TimeOfNumber(&h)
	default:
		err = errNoUnit
	}
	if err != nil {
		d.call.Refuse(i, err)
	} else {
		*p = d.normalized(t, h.Kind)
	}
	return end
}

// normalized applies [DecodeMode.NormalizesTimes] to a time that was read from a value of some kind.
func (d *Decoder) normalized(t time.Time, kind format.Kind) time.Time {
	switch {
	case !d.options.Mode.NormalizesTimes:
		return t
	case kind == format.Float:
		t = t.Round(time.Microsecond)
	}
	return t.UTC()
}

// TimeAs reads a time in a format of the kiln tag. A number that CBOR's tag calls seconds is that, whatever the format's unit.
func (d *Decoder) TimeAs(i int, as string, p *time.Time) int {
	if d.id == format.CBORID {
		if _, at := d.head(i); d.innermostTag(i, at).Value == format.TagTimeNumber {
			return d.Time(i, p)
		}
	}
	return style.ReadTime(source{d}, i, as, p)
}

// Duration reads what the Encoder's method of that name writes.
func (d *Decoder) Duration(i int, p *time.Duration) int { return style.ReadDuration(source{d}, i, p) }

// What follows spells CBOR's numbers of unlimited precision, for the types that read numbers as text.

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
