package simd

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/rounds"
)

func TestStructureFindsEveryByte(t *testing.T) {
	const telling = `"\[{]}` + "\x00\x01#|~\xa2\xdb\xfd"
	random := rand.New(rand.NewPCG(1, 2))
	for range rounds.Of(2000) {
		var src [Span]byte
		var want, got, twin [4]uint64
		for i := range src {
			src[i] = byte(random.Uint32())
			if random.IntN(2) == 0 {
				src[i] = telling[random.IntN(len(telling))]
			}
			for n, set := range []string{`"`, `\`, "[{", "]}"} {
				if strings.IndexByte(set, src[i]) >= 0 {
					want[n] |= 1 << i
				}
			}
		}
		got[0], got[1], got[2], got[3] = Structure(&src)
		twin[0], twin[1], twin[2], twin[3] = structureGeneric(src[:])
		if got != want || twin != want {
			t.Fatalf("%q: got %x, and %x from the twin, want %x", src, got, twin, want)
		}
	}
}

func TestDelimitersFindsEveryByte(t *testing.T) {
	const telling = ",;\t\"\r\n\x00\x0b!#\xa2\x8a\x8d\xac"
	random := rand.New(rand.NewPCG(1, 2))
	for round := range rounds.Of(2000) {
		var src [Span]byte
		var want, got, twin [3]uint64
		separator := telling[round%3]
		for i := range src {
			c := byte(random.Uint32())
			if random.IntN(2) == 0 {
				c = telling[random.IntN(len(telling))]
			}
			src[i] = c
			for n, found := range []bool{c == separator, c == '"' || c == '\r' || c == '\n', c >= 0x80} {
				if found {
					want[n] |= 1 << i
				}
			}
		}
		got[0], got[1], got[2] = Delimiters(&src, separator)
		twin[0], twin[1], twin[2] = delimitersGeneric(src[:], uint64(separator))
		if got != want || twin != want {
			t.Fatalf("%q: got %x, and %x from the twin, want %x", src, got, twin, want)
		}
	}
}
