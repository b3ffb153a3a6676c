package arena_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/kernel/arena"
)

func TestStringsSurviveLaterOnesAndLaterCalls(t *testing.T) {
	var a arena.Arena
	var got, want []string
	for n := range 3000 {
		text := strings.Repeat(string(rune('a'+n%26)), n*n%(2*arena.BlockSize)>>(n%10))
		source := []byte(text)
		got, want = append(got, a.Copy(source, n%3*5000)), append(want, text)
		clear(source)
		if len(a.Block) > arena.BlockSize {
			t.Fatalf("a block of %d bytes", len(a.Block))
		}
		copy(a.Block[a.Used:], bytes.Repeat([]byte{'#'}, a.Free())) // callers may write ahead
		if n%100 == 0 {
			a.EndCall()
			if a.Free() != 0 {
				t.Fatalf("the next call would share %d bytes", a.Free())
			}
		}
	}
	for n := range got {
		if got[n] != want[n] {
			t.Fatalf("string %d became %.40q", n, got[n])
		}
	}
}
