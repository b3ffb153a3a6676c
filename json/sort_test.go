package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kiln/kiln/json"
)

// Maps are sorted eight bytes at a time, in which a key's end looks like a zero byte.
func TestMapsAreSortedAsTheStandardLibrarySortsThem(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, pieces := range [][]string{{"a", "b"}, {"\x00"}, {"\x00", "\x01", "é"}, {"12345678", "1234567\x00", "1"}, {"long shared start/", "x", "\x7f"}} {
		for _, size := range []int{1, 2, 3, 7, 12, 13, 19, 21, 60, 1500} {
			m := map[string]int{}
			for n := range size {
				var key strings.Builder
				for range r.IntN(40) {
					key.WriteString(pieces[r.IntN(len(pieces))])
				}
				m[key.String()] = n
			}
			nested := map[string]map[string]int{"a": m, "b": m}
			want, _ := stdjson.Marshal(nested)
			if got, err := json.Marshal(nested); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("%d keys of %q: %v\n got %.300s\nwant %.300s", len(m), pieces, err, got, want)
			}
		}
	}
}
