package table

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/rounds"
)

func TestBothSplittersAgree(t *testing.T) {
	pieces := []string{"a", "long enough to cross a span", ",", ",", ",", `,"`, `",`, `""`, `"`, " ", "-", "!", "\t", "é", "\n", "\r\n", "\r"}
	r, taken := rand.New(rand.NewPCG(1, 2)), 0
	for round := range rounds.Of(30_000) {
		var text []byte
		for range 30 {
			text = append(text, pieces[r.IntN(len(pieces))]...)
		}
		text = append(text, strings.Repeat("x", 64)...)
		s := syntax{separator: ",,\t "[round%4], strict: round%3 == 0}
		var quick, slow Row
		if !s.splitFast(text, &quick) {
			continue
		}
		taken++
		w := walker{syntax: s, in: &input{data: text, err: io.EOF}, maxBytes: len(text)}
		end, problem := w.row(&slow)
		if problem != noFlaw || end != len(quick.Text) || w.at != quick.size || !slices.Equal(quick.Cells, slow.Cells) {
			t.Fatalf("%+v: %q\nquick: %v, size %d\n slow: %v, size %d, flaw %d", s, text, quick.Cells, quick.size, slow.Cells, w.at, problem)
		}
		if countBreaks(quick.Text) > 0 && !quick.breaks || strings.Contains(string(quick.Text), "é") && !quick.nonASCII {
			t.Fatalf("%q: breaks is %t, and wide is %t", quick.Text, quick.breaks, quick.nonASCII)
		}
	}
	if taken < rounds.Of(5000) {
		t.Errorf("only %d rows were compared", taken)
	}
}
