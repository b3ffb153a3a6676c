package num

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

// The halves of a word are worked on apart, so each takes every value beside the other's extremes.
func TestWordsOfDigits(t *testing.T) {
	for half := range uint64(1e4) {
		for _, n := range []uint64{half, 9999e4 + half, half * 1e4, half*1e4 + 9999} {
			text := fmt.Sprintf("%08d", n)
			w := binary.LittleEndian.Uint64([]byte(text)) ^ zeros
			if got := splitDigits(n); got != w {
				t.Fatalf("splitDigits(%d) = %#x, want %#x", n, got, w)
			}
			if got := JoinDigits(w); got != n {
				t.Fatalf("JoinDigits(%#x) = %d, want %d", w, got, n)
			}
			if got, want := significantDigits(w), len(strings.TrimRight(text, "0")); got != want {
				t.Fatalf("significantDigits(%#x) = %d, want %d", w, got, want)
			}
		}
	}
}
