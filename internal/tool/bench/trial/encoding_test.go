package trial

import (
	stdjson "encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/kiln/kiln"
)

type figure interface{ isFigure() }

type (
	dot     struct{ At point }
	cluster struct{ Members []figure }
	label   struct{ Text kiln.Opt[string] }
)

func (dot) isFigure()      {}
func (*cluster) isFigure() {}
func (label) isFigure()    {}

func init() {
	kiln.Union("kind", map[string]figure{"dot": dot{}, "cluster": &cluster{}, "label": label{}})
}

type scene struct {
	Main   figure
	ByName map[string]figure
	Behind *figure
}

const aDot = `{"kind":"dot","At":{"X":1,"Y":2}}`

func TestLibrariesThatCannotReadAUnionStillEncode(t *testing.T) {
	const nested = `{"kind":"cluster","Members":[` + aDot + `,null]}`
	forgets := Library{Name: "forgets", Format: "json", Unmarshal: stdjson.Unmarshal, Marshal: func(pointer any) ([]byte, error) {
		if s, ok := pointer.(*scene); ok {
			return stdjson.Marshal(scene{ByName: s.ByName, Behind: s.Behind})
		}
		return stdjson.Marshal(pointer)
	}}
	expectVerdicts(t, checked(t, newTrial[scene](`{}`, `{"Main":`+aDot+`,"ByName":{"a":`+aDot+`}}`), forgets), map[string]string{
		Baseline:       "encodes only: the output has all the data but does not say which type a trial.figure holds",
		KilnJSON:       "timed",
		"encoding/gob": "timed",
		"encoding/xml": "does not fit",
		"forgets":      "loses data: it leaves out what an interface such as trial.figure holds, in the sample at f:2:1",
	})
	for _, tr := range []*trial{
		newTrial[scene](`{"Behind":` + nested + `}`),
		newTrial[figure](nested),
		newTrial[[]kiln.Opt[figure]](`[` + nested + `]`),
	} {
		expectVerdicts(t, checked(t, tr), map[string]string{Baseline: "encodes only"})
	}
}

func TestALossWithinAVariantIsNotTimed(t *testing.T) {
	expectVerdicts(t, checked(t, newTrial[scene](`{"Main":`+aDot+`}`, `{"Main":{"kind":"label"}}`)), map[string]string{
		Baseline: "loses data: in a trial.label, absent comes back as null at Text, in the sample at f:2:1",
	})
}

func TestKilnVouchesForOutputThatItReads(t *testing.T) {
	refuse := func([]byte, any) error { return errors.New("no") }
	writesNothing := func(any) ([]byte, error) { return []byte("{}"), nil }
	r := checked(t, newTrial[point](`{"X":1}`),
		Library{Name: "whole", Format: "json", Marshal: stdjson.Marshal, Unmarshal: refuse},
		Library{Name: "empty", Format: "json", Marshal: writesNothing, Unmarshal: refuse})
	expectVerdicts(t, r, map[string]string{
		"whole": "encodes only: kiln/json reads its output, but it does not: decoding its own output: no",
		"empty": "fails: decoding its own output: no",
	})
}

func TestARaceWithoutEntrantsDoesNotShiftTheOthers(t *testing.T) {
	tr := newTrial[point](`{"X":1}`)
	tr.Each, tr.Parallel = time.Millisecond, true
	tr.Interim = &Interim{Races: []Race{{Direction: Encode, Cores: 1}}}
	e := &entrant{Contestant: Contestant{Name: "writer", Status: EncodesOnly}, library: peer("writer", nil), values: []any{new(point)}}
	if err := errors.Join(tr.loadItems(), tr.raceAll([]*entrant{e})); err != nil {
		t.Fatal(err)
	}
	if races := tr.report.Races; len(races) != 2 || races[1].Direction != Encode || !races[1].Parallel {
		t.Errorf("the races were %+v", races)
	}
}
