package num

import "math/bits"

//go:generate go run pow10gen.go

type uint128 struct{ hi, lo uint64 }

// mulHigh returns the upper 128 bits of the 192-bit product of p and x.
func (p uint128) mulHigh(x uint64) (hi, lo uint64) {
	hi, lo = bits.Mul64(x, p.hi)
	spill, _ := bits.Mul64(x, p.lo)
	lo, carry := bits.Add64(lo, spill, 0)
	return hi + carry, lo
}

// pow10Floats holds the powers of ten that a float64 represents exactly.
var pow10Floats = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

var pow10Ints = [8]uint64{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// log2Pow10 returns floor(log2(10^e)), for e from minPower to maxPower. The factor is log2(10) × 2^16.
func log2Pow10(e int) int { return e * 217706 >> 16 }

// log10Pow2 returns floor(log10(2^e)), for any exponent of a float64. The factor is log10(2) × 2^18.
func log10Pow2(e int) int { return e * 78913 >> 18 }
