package randval

import (
	"math"
	"reflect"
	"strings"
)

func (f *Filler) fillScalar(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(f.oneIn(2))
	case v.Kind() == reflect.String:
		v.SetString(f.text())
	case v.CanInt():
		v.SetInt(int64(f.integer(v.Type().Bits())))
	case v.CanUint():
		v.SetUint(f.integer(v.Type().Bits()))
	case v.CanFloat():
		v.SetFloat(f.float(v.Type().Bits()))
	case v.CanComplex():
		v.SetComplex(complex(f.float(v.Type().Bits()/2), f.float(v.Type().Bits()/2)))
	}
}

// integer returns a bit pattern, of which the caller keeps the given width.
func (f *Filler) integer(bits int) uint64 {
	var n uint64
	switch f.rand.IntN(6) {
	case 0:
		return 0
	case 1:
		return 1<<(bits-1) - f.rand.Uint64N(2) // the ends of the signed range
	case 2:
		n = f.rand.Uint64N(100)
	case 3:
		n = uint64(math.Pow10(f.rand.IntN(19))) - f.rand.Uint64N(2) // where the count of digits changes
	default:
		n = f.rand.Uint64() >> f.rand.IntN(64)
	}
	if f.oneIn(4) {
		return -n
	}
	return n
}

func (f *Filler) float(bits int) float64 {
	if f.misbehaves() {
		return pick(f, math.NaN(), math.Inf(1), math.Inf(-1))
	}
	var x float64
	switch f.rand.IntN(6) {
	case 0:
	case 1:
		x = pick(f, 1e-7, 1e-6, 1e20, 1e21, 1<<24, 1<<53, math.MaxFloat32, math.MaxFloat64,
			math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64)
	case 2:
		x = float64(f.integer(32) % 1e9)
	case 3:
		x = float64(f.rand.IntN(1e6)) / math.Pow10(f.rand.IntN(9))
	case 4:
		x = f.rand.Float64() * 180
	default:
		x = math.Float64frombits(f.rand.Uint64())
		if bits == 32 {
			x = float64(math.Float32frombits(f.rand.Uint32()))
		}
	}
	if math.IsNaN(x) || math.IsInf(x, 0) || bits == 32 && math.Abs(x) > math.MaxFloat32 {
		return 1
	}
	if f.oneIn(4) {
		return -x
	}
	return x
}

var (
	awkwardPieces = []string{
		`"`, `\`, "/", "<", ">", "&", "'", " ", ",", "\n", "\r", "\t", "\b", "\f", "\x00", "\x1f", "\x7f",
		"é", "ß", "\u212a", "日本", "\u2028", "\u2029", "\ufeff", "\ufffd", "😀", "\U0010ffff", `\u0041`, "null", "12",
	}
	invalidPieces = []string{"\xff", "\x80", "\xc3", "\xc0\xaf", "\xe2\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"}
)

// text has lengths on both sides of the word and vector sizes, and now and then of several blocks.
func (f *Filler) text() string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCXYZ0123456789_- "
	length := f.rand.IntN(pick(f, 1, 4, 10, 20, 20, 70))
	if f.oneIn(150) {
		length = f.rand.IntN(5000)
	}
	awkward := f.oneIn(3)
	var b strings.Builder
	for b.Len() < length {
		switch {
		case !awkward || !f.oneIn(4):
			b.WriteByte(letters[f.rand.IntN(len(letters))])
		case f.Hostile && f.oneIn(8):
			b.WriteString(pick(f, invalidPieces...))
		default:
			b.WriteString(pick(f, awkwardPieces...))
		}
	}
	return b.String()
}
