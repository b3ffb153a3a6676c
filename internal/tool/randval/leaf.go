package randval

import (
	"encoding/json"
	"math"
	"math/big"
	"net"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"time"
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
	if f.goesHostile() {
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

// wellKnown makes the standard types whose kind says too little about their valid values.
func (f *Filler) wellKnown(t reflect.Type) (value any, ok bool) {
	switch t {
	case reflect.TypeFor[time.Time]():
		return f.time(), true
	case reflect.TypeFor[json.Number]():
		return f.number(), true
	case reflect.TypeFor[json.RawMessage]():
		return f.rawMessage(), true
	case reflect.TypeFor[big.Int]():
		n := big.NewInt(int64(f.integer(64)))
		return *n.Lsh(n, pick[uint](f, 0, 0, 70, 1100)), true
	case reflect.TypeFor[netip.Addr]():
		return f.address(), true
	case reflect.TypeFor[net.IP]():
		return net.IP(f.address().AsSlice()), true
	}
	return nil, false
}

func (f *Filler) time() time.Time {
	if f.oneIn(5) {
		return time.Time{}
	}
	year := pick(f, 2, 1969, 1970, 2024, 2038, 9998)
	zone := pick(f, time.UTC, time.UTC, time.FixedZone("", 19800), time.FixedZone("", -8*3600))
	if f.goesHostile() {
		year = pick(f, -1, 10_000)
	}
	nanoseconds := pick(f, 0, 1, 5e8, f.rand.IntN(1e9))
	return time.Date(year, 1, 1, 0, 0, f.rand.IntN(365*24*3600), nanoseconds, zone)
}

func (f *Filler) number() json.Number {
	switch {
	case f.goesHostile():
		return pick[json.Number](f, "01", "1.", "+1", "0x10", "NaN", " 1")
	case f.oneIn(3):
		return pick[json.Number](f, "", "0", "-0", "1.50", "1e999", "-2E-3", "123456789012345678901234567890")
	}
	return json.Number(strconv.FormatInt(int64(f.integer(64)), 10))
}

func (f *Filler) rawMessage() json.RawMessage {
	switch {
	case f.goesHostile():
		return json.RawMessage(pick(f, "", "{", "1 2", "[1,]", "'a'", "\ufeff1"))
	case f.oneIn(6):
		return nil
	}
	return json.RawMessage(pick(f, "null", "true", "-1.0e+2", `"a <b> \u0026 \" c"`, "\"\u2028\"", "[ ]", " {\n\t\"a\" : [1, {}] } "))
}

func (f *Filler) address() netip.Addr {
	last := byte(f.integer(8))
	return pick(f, netip.Addr{}, netip.AddrFrom4([4]byte{192, 0, 2, last}), netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 15: last}))
}
