package num

import (
	"encoding/binary"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/rounds"
)

func TestShortNumbers(t *testing.T) {
	const alphabet = "01234567890123456789012345678900...-/:,\xb0\xff"
	r, decimal := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`^\d+(\.\d+)?$`)
	for range rounds.Of(50_000) {
		var b [8]byte
		for i := range b {
			b[i] = alphabet[r.IntN(len(alphabet))]
		}
		word, text := binary.LittleEndian.Uint64(b[:]), string(b[:1+r.IntN(8)])
		wantUint, err := strconv.ParseUint(text, 10, 64)
		if u, ok := ShortUint(word, len(text)); ok != (err == nil) || ok && u != wantUint {
			t.Fatalf("ShortUint(%q) = %d, %t", text, u, ok)
		}
		want, _ := strconv.ParseFloat(text, 64)
		if f, hasPoint, ok := ShortDecimal(word, len(text)); ok != decimal.MatchString(text) || ok && (f != want || hasPoint != strings.Contains(text, ".")) {
			t.Fatalf("ShortDecimal(%q) = %v, %t, %t", text, f, hasPoint, ok)
		}
	}
}
