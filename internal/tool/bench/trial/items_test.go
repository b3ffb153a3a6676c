package trial

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/tool/bench/sample"
)

// lines makes the samples of a file f.
func lines(texts ...string) (samples []sample.Sample) {
	for i, text := range texts {
		samples = append(samples, sample.Sample{File: "f", Start: place.Position{Lines: i}, JSON: []byte(text)})
	}
	return samples
}

func newTrial[T any](samples ...string) *trial {
	req := Request{Type: "T", Source: "f", Samples: lines(samples...)}
	return &trial{Request: req, typ: reflect.TypeFor[T](), tell: func(Event) {}, report: new(Report)}
}

type point struct{ X, Y int }

type shape interface{ isShape() }

type circle struct{ R int }

func (circle) isShape() {}

func init() { kiln.Union("kind", map[string]shape{"circle": circle{}}) }

// selfReader stands for a type that another generator has given methods.
type selfReader struct {
	A    int `json:"a,omitempty"`
	List []point
}

func (s *selfReader) UnmarshalJSON(data []byte) error {
	type plain selfReader
	return stdjson.Unmarshal(data, (*plain)(s))
}

type drawing struct {
	point
	Name   string `json:"name"`
	Secret string `json:"-"`
	Path   []*point
	ByName map[string]point
	Pair   [2]int
	Opt    kiln.Opt[point]
	Shape  shape
	Any    any
	Raw    stdjson.RawMessage
	Self   selfReader
}

func TestUnheldMembers(t *testing.T) {
	for text, want := range map[string][]string{
		`{"X":1,"NAME":"a","Any":{"z":1},"Raw":{"z":1},"Path":[null],"Self":{"a":0,"list":[]}}`: nil,

		`{"X":1,"Secret":"s","a b":0}`:            {"f:1:17: Secret", `f:1:27: ["a b"]`},
		`{"path":[{"Z":1},{"Z":2}]}`:              {"f:1:15: Path[].Z (2 times)"},
		`{"ByName":{"a":{"Z":1},"b":{"Z":1}}}`:    {"f:1:21: ByName.*.Z (2 times)"},
		`{"Pair":[1,2,3,4],"Opt":{"Z":1}}`:        {"f:1:14: Pair[2:]", "f:1:30: Opt.Z"},
		`{"Shape":{"R":1,"Z":1,"kind":"circle"}}`: {"f:1:21: Shape.Z"},
		`{"Self":{"b":1,"List":[{"X":1,"Z":2}]}}`: {"f:1:14: Self.b", "f:1:35: Self.List[].Z"},
	} {
		tr := newTrial[drawing](text)
		err := tr.loadItems()
		var got []string
		for _, warning := range tr.report.Warnings {
			got = append(got, strings.NewReplacer("T does not hold ", "", ", so it is not measured", "").Replace(warning))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q and error %v, want %q", text, got, err, want)
		}
	}
}

func TestManyUnheldMembersAreCounted(t *testing.T) {
	text := `{"X":1`
	for i := range 25 {
		text += fmt.Sprintf(`,"k%d":0`, i)
	}
	tr := newTrial[point](text + "}")
	if err := tr.loadItems(); err != nil || len(tr.report.Warnings) != 21 || !strings.Contains(tr.report.Warnings[20], "5 more") {
		t.Errorf("got %q, %v", tr.report.Warnings, err)
	}
}

func TestSamplesThatDoNotFit(t *testing.T) {
	for want, samples := range map[string][]string{
		"f:2:6: the sample does not fit T: json: cannot unmarshal string into Go struct field point.Y of type int (at Y)": {`{"X":1}`, `{"Y":"2"}`},
		"f:1:10: the sample does not fit T: json: cannot unmarshal bool into Go value of type trial.point":                {`[{"X":1},true]`},
		"f fills no part of T, so there is nothing to measure":                                                            {`{"data":{"X":1}}`, "null", "[]"},
	} {
		if err := newTrial[point](samples...).loadItems(); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAValueThatAMethodRefusesIsPlaced(t *testing.T) {
	err := newTrial[struct {
		At     []time.Time `kiln:",format=unix"`
		Levels []*level
	}](`{"At":[1],"Levels":["low",null,"top"]}`).loadItems()
	if want := "f:1:32: the sample does not fit T: no such level (at Levels[])"; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestAnArrayIsManySamplesUnlessTheTypeTakesIt(t *testing.T) {
	const text = `[{"X":1},{"X":2}]`
	for tr, want := range map[*trial]int{newTrial[point](text): 2, newTrial[[]point](text): 1} {
		if err := tr.loadItems(); err != nil || len(tr.items) != want {
			t.Errorf("%v: got %d items and error %v", tr.typ, len(tr.items), err)
		}
	}
}

func TestTheRotationIsBoundedAndEven(t *testing.T) {
	many := spreadOver(lines(slices.Repeat([]string{"1"}, 3*maxItems)...))
	if last := many[len(many)-1]; len(many) != maxItems || last.Start.Lines < 3*maxItems-3 {
		t.Errorf("got %d samples, the last from %s", len(many), last.Where(0))
	}
	for size, want := range map[int]int{maxBytes / 2: 2, 2 * maxBytes: 1} {
		if got := spreadOver(lines(slices.Repeat([]string{strings.Repeat("1", size)}, 4)...)); len(got) != want {
			t.Errorf("got %d samples of %d bytes, want %d", len(got), size, want)
		}
	}
}

// A level is an enumeration whose methods know only their own values.
type level int

var levelNames = []string{"low", "middle", "high"}

func (l level) MarshalText() ([]byte, error) { return []byte(levelNames[l]), nil }

func (l *level) UnmarshalText(text []byte) error {
	if *l = level(slices.Index(levelNames, string(text))); *l < 0 {
		return errors.New("no such level")
	}
	return nil
}

func TestSeededValues(t *testing.T) {
	type leveled struct {
		drawing
		Levels [4]level
	}
	values := func(seed uint64) (all []leveled) {
		tr := newTrial[leveled]()
		tr.Seed = seed
		if tr.loadItems() != nil || *tr.report.Samples.Seed != seed {
			t.Fatal(tr.loadItems(), tr.report.Samples)
		}
		for _, it := range tr.items {
			all = append(all, *it.pointer.(*leveled))
		}
		return all
	}
	first := values(1)
	if !reflect.DeepEqual(first, values(1)) || reflect.DeepEqual(first, values(2)) {
		t.Error("the seed does not decide the values")
	}
	if v := first[0]; len(first) != seededValues || v.Name == "" || v.Secret != "" || v.Shape == nil {
		t.Errorf("got %d values like %+v", len(first), v)
	}
	if err := newTrial[struct{ C chan int }]().loadItems(); err == nil || !strings.Contains(err.Error(), "chan int") {
		t.Errorf("a channel gave %v", err)
	}
}

func TestSamplesThatTakeTurnsAreAllDrawn(t *testing.T) {
	samples := slices.Repeat([]sample.Sample{{JSON: []byte("1")}, {JSON: []byte("22")}}, maxItems)
	long := 0
	for _, s := range spreadOver(samples) {
		long += len(s.JSON) - 1
	}
	if long < maxItems*4/10 || long > maxItems*6/10 {
		t.Errorf("%d of %d are of the second kind", long, maxItems)
	}
}
