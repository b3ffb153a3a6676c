package format

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
)

// MaxHeadSize is the size of the longest head that is written.
const MaxHeadSize = 10

// appendNumber appends the low bytes of n, big-endian.
func appendNumber(dst []byte, n uint64, width uint8) []byte {
	for shift := 8*int(width) - 8; shift >= 0; shift -= 8 {
		dst = append(dst, byte(n>>shift))
	}
	return dst
}

func (form Form) append(dst []byte, n uint64) []byte {
	return appendNumber(append(dst, form.Lead), n, form.Width)
}

// AppendHead appends the shortest head of a class for a length, a count or a tag.
func (f *Format) AppendHead(dst []byte, class Class, n uint64) []byte {
	index := n
	if n >= 256 {
		index = 256 + uint64(bits.Len64(n))
	}
	return f.heads[class][index].append(dst, n)
}

// AppendExtHead appends the head of an extension with a payload of some length.
func (f *Format) AppendExtHead(dst []byte, tag int64, length int) []byte {
	return append(f.AppendHead(dst, ExtLead, uint64(length)), byte(tag))
}

// AppendBool appends a boolean.
func (f *Format) AppendBool(dst []byte, v bool) []byte {
	if v {
		return append(dst, f.True)
	}
	return append(dst, f.False)
}

// AppendUint appends an unsigned integer.
func (f *Format) AppendUint(dst []byte, u uint64) []byte { return f.Unsigned.appendPositive(dst, u) }

func (f *Format) appendPositive(dst []byte, u uint64) []byte {
	if u >= uint64(len(f.Smalls)) {
		return f.Uints[bits.Len64(u)].append(dst, u)
	}
	// The entry has its bytes at the bottom, and their number at the top.
	for word, n := f.Smalls[u], f.Smalls[u]>>24; n > 0; word, n = word>>8, n-1 {
		dst = append(dst, byte(word))
	}
	return dst
}

// AppendInt appends an integer.
func (f *Format) AppendInt(dst []byte, n int64) []byte {
	switch {
	case n >= 0:
		return f.appendPositive(dst, uint64(n))
	case n >= -f.MaxSmallNegative:
		return append(dst, f.SmallNegatives[-n])
	}
	u := uint64(^n) + f.NegativeBias
	return f.Negatives[bits.Len64(u)].append(dst, u^f.NegativeFlip)
}

// AppendText appends a string or a byte string. It does not check UTF-8.
func AppendText[T string | []byte](f *Format, dst []byte, class Class, text T) []byte {
	return append(f.AppendHead(dst, class, uint64(len(text))), text...)
}

// AppendBigInt appends an integer of any size. Beyond 64 bits that is a bignum in CBOR
// (RFC 8949, section 3.4.3). The other formats have no such thing, and get decimal text.
func (f *Format) AppendBigInt(dst []byte, n *big.Int) []byte {
	switch {
	case n.IsInt64():
		return f.AppendInt(dst, n.Int64())
	case n.IsUint64():
		return f.AppendUint(dst, n.Uint64())
	case f.NegativeBias == 1 && n.BitLen() <= 64: // the format writes a magnitude, which may take all 64 bits
		return f.Negatives[64].append(dst, new(big.Int).Neg(n).Uint64())
	case f.ID != CBORID:
		return AppendText(f, dst, StringLead, n.String())
	case n.Sign() > 0:
		return AppendText(f, f.AppendHead(dst, TagLead, TagBignum), BytesLead, n.Bytes())
	}
	inverse := new(big.Int).Not(n)
	if inverse.IsUint64() {
		return f.AppendHead(dst, InverseLead, inverse.Uint64())
	}
	return AppendText(f, f.AppendHead(dst, TagLead, TagNegativeBignum), BytesLead, inverse.Bytes())
}

// AppendFloat32 appends a float in 32 bits.
func (f *Format) AppendFloat32(dst []byte, v float32) []byte {
	if lead, ok := f.constantLead(float64(v)); ok {
		return append(dst, lead)
	}
	return appendNumber(append(dst, f.Float32), uint64(math.Float32bits(v)), 4)
}

// AppendFloat64 appends a float in 64 bits. Binc leaves out two or more zero bytes at its end.
func (f *Format) AppendFloat64(dst []byte, v float64) []byte {
	if lead, ok := f.constantLead(v); ok {
		return append(dst, lead)
	}
	raw := math.Float64bits(v)
	if zeros := uint8(bits.TrailingZeros64(raw) / 8); f.ID == BincID && zeros >= 2 {
		dst = binary.BigEndian.AppendUint64(append(dst, bincShortFloat64, 8-zeros), raw)
		return dst[:len(dst)-int(zeros)]
	}
	return binary.BigEndian.AppendUint64(append(dst, f.Float64), raw)
}

// constantLead returns Binc's one byte for a float. Unlike go-codec, it keeps the sign of -0.
func (f *Format) constantLead(v float64) (lead byte, ok bool) {
	switch {
	case f.ID != BincID:
	case math.Float64bits(v) == 0:
		return bincZero, true
	case math.IsNaN(v):
		return bincNaN, true
	case math.IsInf(v, 1):
		return bincInf, true
	case math.IsInf(v, -1):
		return bincMinusInf, true
	}
	return 0, false
}

// appendShortestFloat appends a CBOR float in the fewest bytes that keep its value (RFC 8949, section 4.2.1).
func (f *Format) appendShortestFloat(dst []byte, v float64) []byte {
	if half, exact := floatToHalf(v); exact {
		return f.form(FloatLead, 0).append(dst, uint64(half)) // the shortest form is that of 16 bits
	}
	if float64(float32(v)) == v {
		return f.AppendFloat32(dst, float32(v))
	}
	return f.AppendFloat64(dst, v)
}

// The layout of IEEE 754 half precision: a sign, five bits of exponent biased by 15, and ten of fraction.
const (
	halfSign     = 0x8000
	halfInfinity = 0x7c00
	halfNaN      = 0x7e00
	halfOne      = 1 << 10 // the implied bit of the fraction
)

func halfToFloat(half uint16) float64 {
	exponent, fraction := int(half&halfInfinity)>>10, half&(halfOne-1)
	var v float64
	switch {
	case exponent == 0: // subnormal
		v = math.Ldexp(float64(fraction), -24)
	case half&halfInfinity != halfInfinity:
		v = math.Ldexp(float64(halfOne+fraction), exponent-25)
	default: // an infinity, or a NaN with its payload
		v = math.Float64frombits(math.Float64bits(math.Inf(1)) | uint64(fraction)<<42)
	}
	return math.Float64frombits(math.Float64bits(v) | uint64(half&halfSign)<<48)
}

// floatToHalf counts every NaN as the one that RFC 8949 prefers.
func floatToHalf(v float64) (half uint16, exact bool) {
	const minNormal, maxFinite = 0x1p-14, 65504
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return halfNaN, true
	case size > maxFinite:
		half = halfInfinity
	case size < minNormal:
		half = uint16(math.Ldexp(size, 24))
	default:
		fraction, exponent := math.Frexp(size)
		half = uint16(exponent+14)<<10 | uint16(math.Ldexp(fraction, 11))&(halfOne-1)
	}
	if math.Signbit(v) {
		half |= halfSign
	}
	return half, halfToFloat(half) == v
}
