package num

import (
	"math/big"
	"testing"
)

// pow returns base^e exactly.
func pow(base, e int) *big.Rat {
	n := new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(max(e, -e))), nil)
	r := new(big.Rat).SetInt(n)
	if e < 0 {
		r.Inv(r)
	}
	return r
}

// This also proves log2Pow10: with another scale, the bits would not fill the entry.
func TestPow10Bits(t *testing.T) {
	for e := minPower; e <= maxPower; e++ {
		scaled := new(big.Rat).Mul(pow(10, e), pow(2, 127-log2Pow10(e)))
		want := new(big.Int).Quo(scaled.Num(), scaled.Denom())
		entry := pow10Bits[e-minPower]
		got := new(big.Int).SetUint64(entry.hi)
		got.Lsh(got, 64).Or(got, new(big.Int).SetUint64(entry.lo))
		if got.Cmp(want) != 0 || got.BitLen() != 128 {
			t.Errorf("1e%d: got %x, want %x", e, got, want)
		}
	}
}

func TestLog10Pow2(t *testing.T) {
	for e := -1074; e <= 1023; e++ {
		k := log10Pow2(e)
		if power := pow(2, e); power.Cmp(pow(10, k)) < 0 || power.Cmp(pow(10, k+1)) >= 0 {
			t.Errorf("log10Pow2(%d) = %d", e, k)
		}
	}
}
