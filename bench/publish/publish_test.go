package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/internal/tool/measure"
)

const docs = "../../docs"

func TestTheDataFileHasEverySectionAndTheOverviewsShowIt(t *testing.T) {
	content, err := os.ReadFile(filepath.Join(docs, dataName))
	if err != nil {
		t.Fatal(err)
	}
	var headed, known []string
	for _, match := range regexp.MustCompile(heading(`(\w+)`)).FindAllSubmatch(content, -1) {
		headed = append(headed, string(match[1]))
	}
	for _, s := range sections {
		known = append(known, s.name)
	}
	if !slices.Equal(headed, known) {
		t.Errorf("the file has %q, want %q", headed, known)
	}
	d, err := drawOverviews(figures(content))
	if err != nil {
		t.Fatal(err)
	}
	for file, chart := range d.charts {
		if stored, _ := os.ReadFile(filepath.Join(docs, file)); string(stored) != chart.SVG() {
			t.Errorf("%s shows other figures", file)
		}
	}
}

func TestSaveRewritesOneSection(t *testing.T) {
	source, target := t.TempDir(), t.TempDir()
	const text = "Intro.\n\n# a\n\nold a\n\n# b\n\nold b\n"
	if err := os.WriteFile(filepath.Join(source, dataName), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	var d draft
	d.paragraph("new a")
	d.chart("c", timeChart("Title", testHeats[0]))
	for _, from := range []string{source, target} { // a second run changes nothing more
		if err := d.save("a", from, target); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(filepath.Join(target, dataName))
		if want := strings.Replace(text, "old a", "new a", 1); string(got) != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
	chart, err := os.ReadFile(filepath.Join(target, "charts", "c.svg"))
	if err != nil || !regexp.MustCompile(`(?s)Quick.*Kiln pack.*Kiln JSON.*Level.*Slow`).Match(chart) || strings.Contains(string(chart), "Liar") {
		t.Errorf("got error %v and the chart:\n%s", err, chart)
	}
	if err := d.save("c", source, target); err == nil {
		t.Error("no error for a section that the file lacks")
	}
}

func took(ns float64) result.Score {
	return result.Score{Result: measure.Result{Times: []float64{ns, ns, ns}, Allocs: 1}, Size: 40}
}

var (
	kilnJSON = result.Entrant{Name: "kiln", Label: "Kiln JSON", Format: "JSON", Kiln: true}
	kilnPack = result.Entrant{Name: "kiln-msgpack", Label: "Kiln pack", Format: "pack", Kiln: true}
	slow     = result.Entrant{Name: "slow", Label: "Slow", Format: "JSON"}
	level    = result.Entrant{Name: "level", Label: "Level", Format: "JSON"}
	reader   = result.Entrant{Name: "reader", Label: "Reader", Format: "JSON"}
	quick    = result.Entrant{Name: "quick", Label: "Quick", Format: "other"}
	liar     = result.Entrant{Name: "liar", Label: "Liar", Format: "other"}

	testHeats = []result.Heat{
		{Direction: result.Encode, Entrants: []result.Entrant{kilnJSON, slow, level, kilnPack, quick, liar}, Races: []result.Race{{
			Scores: map[string]result.Score{
				"kiln": took(200), "slow": took(500), "level": took(205), "kiln-msgpack": took(100), "quick": took(50), "liar": {Problem: "it lies"},
			},
		}}},
		{Direction: result.Decode, Entrants: []result.Entrant{kilnJSON, reader}, Races: []result.Race{{
			Scores: map[string]result.Score{"kiln": took(300), "reader": took(600)},
		}}},
	}
)

func TestTheTableSaysWhereKilnLoses(t *testing.T) {
	var d draft
	writeLibraries(&d, testHeats)
	const want = `
| Library | Format | Encode, fresh buffer | Allocs | Decode | Allocs | Bytes |
| - | - | -: | -: | -: | -: | -: |
| Kiln JSON | JSON | 200 ns | 1 | 300 ns | 1 | 40 |
| Reader | JSON | - | - | 600 ns (2.00×) | 1 | 40 |
| Slow | JSON | 500 ns (2.50×) | 1 | - | - | 40 |
| Level | JSON | 205 ns (tie) | 1 | - | - | 40 |
| Kiln pack | pack | 100 ns | 1 | - | - | 40 |
| Quick | other | **50.0 ns (0.50×, beats Kiln)** | 1 | - | - | 40 |
| Liar | other | wrong | - | - | - | - |
`
	if got := regexp.MustCompile(`( ) +|(-)-+`).ReplaceAllString(d.text.String(), "$1$2"); !strings.HasPrefix("\n"+got, want) {
		t.Errorf("got:\n%s\nwant it to start with:%s", got, want)
	}
}

func TestTheFastestRivalIsNamed(t *testing.T) {
	h := testHeats[0]
	h.Comparisons = []result.Comparison{{Title: "Pack", Subject: "kiln-msgpack", Rivals: []string{"slow", "quick", "liar"}}}
	got := strings.Join(strings.Fields(rivalTable([]result.Heat{h}, 0).Text()), " ")
	if want := "Encode, fresh buffer Quick 50.0 ns 100 ns 0.50 (slower)"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}
