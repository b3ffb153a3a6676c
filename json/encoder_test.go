package json_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

// A recorder keeps each write apart.
type recorder struct {
	writes []string
	err    error
}

func (r *recorder) Write(p []byte) (int, error) {
	r.writes = append(r.writes, string(p))
	return len(p), r.err
}

func TestEncoderWritesOnceForEachValue(t *testing.T) {
	var w recorder
	e := json.NewEncoder(&w)
	encode := func(v any) {
		if err := e.Encode(v); err != nil {
			t.Fatal(err)
		}
	}
	long := strings.Repeat("a", 100_000)
	encode(nil)
	encode(long)
	expectError(t, e.Encode([]float64{1, math.NaN()}), kiln.KindUnsupported, "NaN")
	encode([]string{"<"})
	e.SetEscapeHTML(false)
	e.SetIndent(">", " ")
	encode([]string{"<"})
	e.SetIndent("", "")
	encode([]string{"<"})

	want := []string{"null\n", `"` + long + "\"\n", `["\u003c"]` + "\n", "[\n> \"<\"\n>]\n", "[\"<\"]\n"}
	if !slices.Equal(w.writes, want) {
		t.Errorf("got %.40q, want %.40q", w.writes, want)
	}
	expectJSON(t, json.Options{}, "<", `"\u003c"`)
}

func TestEncoderKeepsTheWritersError(t *testing.T) {
	w := recorder{err: errBroken}
	e := json.NewEncoder(&w)
	first := e.Encode(1)
	w.err = nil
	if second := e.Encode(2); first != errBroken || second != errBroken || len(w.writes) != 1 {
		t.Errorf("got %v and %v after the writes %q", first, second, w.writes)
	}
}

func TestAppend(t *testing.T) {
	got, err := json.Append([]byte("x="), &fixture.Record{N: 1})
	if string(got) != `x={"N":1,"S":""}` || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	room := []byte("x=........")
	if got, err = json.Append(room[:2], []any{1, math.Inf(1)}); string(got) != "x=" || string(room) != "x=........" || err == nil {
		t.Errorf("after an error: got %q in %q, %v", got, room, err)
	}
	if got, err = json.Marshal(math.NaN()); got != nil || err == nil {
		t.Errorf("Marshal after an error: got %q, %v", got, err)
	}
}

// The encoder checks for room once for a key and a value, so each kind of write must meet the end of its buffer.
func TestOutputCrossesTheEndOfTheBuffer(t *testing.T) {
	for n, typ := range fixture.Types {
		v := random(typ, uint64(n)*4)
		want, err := json.Marshal(v)
		if err != nil {
			continue
		}
		emptyPools()
		// Buffers double, so each round meets the end of the one that the last round made.
		for size := 1024; size <= 8192; size *= 2 {
			padding := strings.Repeat("a", size-120-n%50)
			expectJSON(t, json.Options{}, []any{padding, v}, `["`+padding+`",`+string(want)+`]`)
		}
	}
}

// A pooled encoder keeps the default options from call to call, and must not take changed ones for those.
func TestSetEscapeHTMLBetweenOtherCalls(t *testing.T) {
	var output strings.Builder
	usual, changed := json.NewEncoder(&output), json.NewEncoder(&output)
	changed.SetEscapeHTML(false)
	for _, e := range []*json.Encoder{usual, changed, usual, changed} {
		if err := e.Encode("<"); err != nil {
			t.Fatal(err)
		}
	}
	if want := strings.Repeat(`"\u003c"`+"\n"+`"<"`+"\n", 2); output.String() != want {
		t.Errorf("got %q, want %q", output.String(), want)
	}
}
