package trial

import (
	stdjson "encoding/json"
	"errors"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/tool/measure"
)

type account struct {
	Name   string
	Credit *int
	Limits map[string]int
}

func peer(name string, unmarshal func(data []byte, pointer any) error) Library {
	return Library{Name: name, Marshal: stdjson.Marshal, Unmarshal: unmarshal}
}

func TestRun(t *testing.T) {
	var calls atomic.Int64
	peers := []Library{
		peer("panics", func([]byte, any) error { panic("oh no") }),
		peer("scribbles", func(data []byte, pointer any) error { defer clear(data); return stdjson.Unmarshal(data, pointer) }),
		{Name: "spoils", Unmarshal: stdjson.Unmarshal, Marshal: func(pointer any) ([]byte, error) {
			pointer.(*account).Name = ""
			return stdjson.Marshal(pointer)
		}},
		peer("tires", func(data []byte, pointer any) error {
			if calls.Add(1) > 2 {
				return errors.New("enough")
			}
			return stdjson.Unmarshal(data, pointer)
		}),
		peer("crashed", nil),
	}
	const first, second = `{"Name":"a","Credit":1,"Limits":{"x":1}}`, `{"Name":"bcd","Credit":0,"Limits":{}}`
	req := Request{
		Type: "T", Samples: lines(first, second), Each: time.Millisecond, IO: true, Parallel: true, Scratch: t.TempDir(),
		Barred: map[string]string{"crashed": "it crashes the process: fatal error"},
	}
	cores := runtime.GOMAXPROCS(0)
	r, err := Run(req, reflect.TypeFor[account](), slices.Concat(kilnLibraries, peers), func(Event) {})
	if err != nil {
		t.Fatal(err)
	}

	for name, want := range map[string]string{
		"encoding/gob": "loses data: 0 comes back as nil at Credit, in the sample at f:2:1",
		"encoding/xml": "does not fit: xml: unsupported type: map[string]int",
		"panics":       "fails: decoding its own output: panic: oh no, in the sample at f:1:1",
		"scribbles":    "fails: decoding changes its input, in the sample at f:1:1",
		"spoils":       `loses data: "a" comes back as "" at Name, in the sample at f:1:1`,
		"tires":        "fails: while it was timed: enough",
		"crashed":      "fails: it crashes the process: fatal error",
	} {
		if c := r.Contestant(name); string(c.Status)+": "+c.Reason != want {
			t.Errorf("%s %s: %s; want %s", name, c.Status, c.Reason, want)
		}
	}
	if c := r.Contestant(KilnJSON); !c.Kiln || c.Size != float64(len(first)+len(second))/2 || c.GzippedSize == 0 {
		t.Errorf("got %+v", c)
	}

	var races []Race
	for _, race := range r.Races {
		var names []string
		for _, s := range race.Scores {
			names = append(names, s.Name)
		}
		want := []string{Baseline, "kiln/binc", "kiln/cbor", KilnJSON, "kiln/msgpack", "kiln/simple"}
		slices.Sort(names)
		if !slices.Equal(names, want) {
			t.Errorf("%s timed %q", race.Title(), names)
		}
		races = append(races, Race{race.Direction, race.Parallel, race.Cores, race.Baseline, nil})
	}
	if want := []Race{
		{Decode, false, 1, Baseline, nil}, {Encode, false, 1, Baseline, nil}, {ReadDecode, false, 1, Baseline, nil},
		{Decode, true, cores, Baseline, nil}, {Encode, true, cores, Baseline, nil}, {ReadDecode, true, cores, Baseline, nil},
	}; !reflect.DeepEqual(races, want) || runtime.GOMAXPROCS(0) != cores {
		t.Errorf("the races were %v", races)
	}
}

func TestRotationDoesTheWorkOfEachDirection(t *testing.T) {
	tr := newTrial[point](`{"X":1}`, `{"X":2}`)
	tr.Scratch = t.TempDir()
	var seen []string
	e := &entrant{values: []any{&point{X: 1}, &point{X: 2}}, messages: [][]byte{[]byte("a"), []byte("b")}, library: Library{
		Marshal: func(pointer any) ([]byte, error) {
			seen = append(seen, strings.Repeat("x", pointer.(*point).X))
			return nil, nil
		},
		Unmarshal: func(data []byte, pointer any) error {
			seen = append(seen, string(data)+strings.Repeat("reused", pointer.(*point).X))
			pointer.(*point).X = 1
			return nil
		},
	}}
	err := errors.Join(tr.loadItems(), tr.writeFiles([]*entrant{e}))
	err = errors.Join(err, os.WriteFile(e.files[1], []byte("from disk"), 0o600))
	for _, d := range []Direction{Encode, Decode, ReadDecode} {
		err = errors.Join(err, tr.rotation(e, d)())
	}
	if want := []string{"x", "xx", "a", "b", "a", "from disk"}; err != nil || !slices.Equal(seen, want) {
		t.Errorf("got %q and error %v", seen, err)
	}
}

func TestScores(t *testing.T) {
	field := func(names ...string) (all []*entrant) {
		for _, name := range names {
			all = append(all, &entrant{Contestant: Contestant{Name: name, Size: 50}})
		}
		return all
	}
	results := []measure.Result{{Times: []float64{100}}, {Times: []float64{25}}, {Times: []float64{104}}}
	_, got := scores(field(Baseline, "fast", "level"), results)
	want := []Score{
		{Name: "fast", Place: 1, Time: 25, Throughput: 2000, Speedup: 4, Rounds: []float64{25}},
		{Name: Baseline, Place: 2, Time: 100, Throughput: 500, Speedup: 1, Rounds: []float64{100}},
	}
	if !reflect.DeepEqual(got[:2], want) || !got[2].Tie || got[2].Place != 2 {
		t.Errorf("got %+v", got)
	}
	for want, names := range map[string][]string{KilnJSON: {ProtobufGo, "b", KilnJSON}, ProtobufGo: {"a", ProtobufGo, "c"}, "a": {"a", "b", "c"}} {
		baseline, list := scores(field(names...), results)
		if s, _ := (Race{Scores: list}).Score(want); baseline != want || s.Speedup != 1 {
			t.Errorf("among %q the baseline is %s, and %s has %+v", names, baseline, want, s)
		}
	}
}

func TestWarningsAboutTheMeasurement(t *testing.T) {
	tr := newTrial[selfReader]()
	tr.report.Races = []Race{{Scores: []Score{{Spread: 0.2}, {Spread: 0.01}}}}
	tr.warnOfNoise()
	tr.warnOfMethods()
	tr.report.Races = append(tr.report.Races, Race{Scores: []Score{{Spread: 0.2}}})
	tr.warnOfNoise()
	if got := tr.report.Warnings; len(got) != 2 || !strings.Contains(got[0], "an UnmarshalJSON method") || !strings.Contains(got[1], "busy") {
		t.Errorf("got %q", got)
	}
}
