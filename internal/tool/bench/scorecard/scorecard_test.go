package scorecard

import (
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/measure"
)

func example() *trial.Report {
	return &trial.Report{
		Type: "shop.Order", Package: "example.com/shop",
		Environment: measure.Environment{CPU: "Abacus", Cores: 4, OS: "linux", Arch: "amd64", Go: "go1.26"},
		Samples:     trial.Samples{Source: "orders", Found: 9, Used: 3},
		Contestants: []trial.Contestant{
			{Name: trial.Baseline, Status: trial.Timed, Size: 200, GzippedSize: 120},
			{Name: "encoding/gob", Status: trial.Loses, Reason: "0 comes back as nil"},
			{Name: trial.KilnJSON, Kiln: true, Status: trial.Timed, Size: 200, GzippedSize: 120},
			{Name: "kiln/cbor", Kiln: true, Status: trial.Timed, Size: 150, GzippedSize: 110, Changes: []string{"drops zones"}},
			{Name: "sonic", Status: trial.EncodesOnly, Reason: "it names no type", Size: 100, GzippedSize: 90},
		},
		Races: []trial.Race{
			{Direction: trial.Decode, Cores: 1, Baseline: trial.Baseline, Scores: []trial.Score{
				{Name: "kiln/cbor", Place: 1, Time: 500, Spread: 0.02, Throughput: 300, Allocs: 2.5, Bytes: 96, Speedup: 4, Rounds: []float64{500}, Calls: 30},
				{Name: trial.KilnJSON, Place: 2, Time: 1900, Throughput: 105, Speedup: 1.05, Tie: true},
				{Name: trial.Baseline, Place: 2, Time: 2000, Throughput: 100, Allocs: 9, Bytes: 1200, Speedup: 1, Rounds: []float64{2000, 2500}, Calls: 12},
			}},
			{Direction: trial.Encode, Parallel: true, Cores: 4, Baseline: trial.KilnJSON, Scores: []trial.Score{
				{Name: trial.KilnJSON, Place: 1, Time: 50, Throughput: 4000, Speedup: 1, Rounds: []float64{50}, Calls: 400},
				{Name: "sonic", Place: 2, Time: 100, Throughput: 1000, Speedup: 0.5},
			}},
		},
	}
}

func render(t *testing.T, write func(io.Writer, *trial.Report) error, r *trial.Report) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	want := `shop.Order, on 3 of the 9 samples from orders
Abacus, 4 cores, linux/amd64, go1.26

Decode
#   contestant        time  spread  MB/s  allocs  allocated   size  gzipped        speed
1   kiln/cbor       500 ns     ±2%   300     2.5       96 B  150 B    110 B        4.00×
2=  kiln/json      1.90 µs     ±0%   105       0        0 B  200 B    120 B  1.05× (tie)
2=  encoding/json  2.00 µs     ±0%   100       9    1.20 kB  200 B    120 B        1.00×

Encode, on 4 cores (speed against kiln/json)
#  contestant     time  spread  MB/s  allocs  allocated   size  gzipped  speed
1  kiln/json   50.0 ns     ±0%  4000       0        0 B  200 B    120 B  1.00×
2  sonic*       100 ns     ±0%  1000       0        0 B  100 B     90 B  0.50×

* Only encoding is timed for sonic: it names no type.

Not timed
encoding/gob loses data: 0 comes back as nil

kiln/cbor drops zones.

` + strings.Join(legend, "\n") + "\n"
	if got := render(t, Text, example()); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestBenchstat(t *testing.T) {
	const want = `goos: linux
goarch: amd64
pkg: example.com/shop
cpu: Abacus
type: shop.Order
BenchmarkDecode/lib=encoding-json	12	2000.00 ns/op	100.00 MB/s	1200 B/op	9 allocs/op	200 encoded-B	120 gzipped-B
BenchmarkDecode/lib=encoding-json	12	2500.00 ns/op	80.00 MB/s	1200 B/op	9 allocs/op	200 encoded-B	120 gzipped-B
BenchmarkDecode/lib=kiln-cbor	30	500.00 ns/op	300.00 MB/s	96 B/op	2.5 allocs/op	150 encoded-B	110 gzipped-B
BenchmarkEncodeParallel/lib=kiln-json-4	400	50.00 ns/op	4000.00 MB/s	0 B/op	0 allocs/op	200 encoded-B	120 gzipped-B
# encoding/gob loses data: 0 comes back as nil
# sonic encodes only: it names no type
`
	if got := render(t, Benchstat, example()); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestJSONHoldsTheWholeReport(t *testing.T) {
	got := new(trial.Report)
	if err := json.Unmarshal([]byte(render(t, JSON, example())), got); err != nil || !reflect.DeepEqual(got, example()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFindingsSayWhenKilnDoesNotWin(t *testing.T) {
	r := example()
	want := []finding{
		{"Decode JSON with Kiln", "A tie", "with encoding/json"},
		{"Fastest to decode", "500 ns", "kiln/cbor"},
		{"Smallest message", "150 B", "kiln/cbor: 75% of the JSON"},
	}
	if got := findings(r); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for speedup, figure := range map[float64]string{0.5: "2.00× slower", 3: "3.00×"} {
		r.Races[0].Scores[1].Speedup, r.Races[0].Scores[1].Tie = speedup, false
		if got := findings(r)[0]; got.Figure != figure {
			t.Errorf("a speedup of %v gave %q", speedup, got)
		}
	}
}

func TestPageStandsAlone(t *testing.T) {
	page := render(t, HTML, example())
	if charts, tables := strings.Count(page, "<svg"), strings.Count(page, "<table"); charts != 4 || tables != 2 {
		t.Errorf("got %d charts and %d tables", charts, tables)
	}
	for _, outward := range []string{"<script", "src=", "href=", "url(", "@import"} {
		if strings.Contains(page, outward) {
			t.Errorf("the page has %s", outward)
		}
	}
	r := example()
	r.Races = nil
	if !strings.Contains(render(t, HTML, r), "encoding/gob loses data") {
		t.Error("a page without races does not say why")
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "</title><script>\x1b[2J\nBenchmarkForged 1 1 ns/op"
	r := example()
	r.Type, r.Package, r.Samples.Source, r.Environment.CPU = text, text, text, text
	r.Warnings, r.Contestants[1].Reason, r.Contestants[1].Version = []string{text}, text, text
	r.Contestants[4].Reason = text

	page := render(t, HTML, r)
	if strings.Contains(page, "<script") || strings.Count(page, `&lt;/title&gt;&lt;script&gt;\x1b[2J\n`) != 9 {
		t.Errorf("got:\n%s", page)
	}
	for _, out := range []string{page, render(t, Text, r), render(t, Benchstat, r), render(t, JSON, r)} {
		if strings.Contains(out, "\x1b") || strings.Contains(out, "\nBenchmarkForged") {
			t.Errorf("got:\n%s", out)
		}
	}
}
