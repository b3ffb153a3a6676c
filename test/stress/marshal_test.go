package stress

import (
	"bytes"
	"slices"
	"testing"
)

// After many results of one size, Marshal may write the next straight into memory that has not been cleared.
func TestResultsOfLikeSizeAreEachTheirOwn(t *testing.T) {
	const usual = 5000
	for _, f := range onBothPaths(allFormats...) {
		var got, want [][]byte
		for _, odd := range []int{usual + 1, usual + 64, usual + 200, usual + 700, 4 * usual, usual - 200, 0} {
			for n, size := range append(slices.Repeat([]int{usual}, 20), odd) {
				values := f.holdersOf([]byte(textOf(string(rune('a'+n)), size)))
				v := values[min(2, len(values)-1)]
				data, err := f.Marshal(v)
				appended, appendErr := f.Append(make([]byte, 0, 1), v)
				if (err == nil) != (appendErr == nil) {
					t.Fatalf("%s: Marshal gives the error %v, and Append %v", f.name, err, appendErr)
				}
				spare := data[len(data):cap(data)]
				if bytes.Count(spare, []byte{0}) != len(spare) {
					t.Fatalf("%s: the spare capacity of a result holds %.100q", f.name, spare)
				}
				copy(spare, bytes.Repeat([]byte{'#'}, len(spare)))
				got, want = append(got, data), append(want, appended)
			}
		}
		for n := range got {
			if !bytes.Equal(got[n], want[n]) {
				t.Fatalf("%s: result %d is\n     %.100q\nwant %.100q", f.name, n, got[n], want[n])
			}
		}
	}
}
