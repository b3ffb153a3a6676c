package harness

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
)

var (
	reader = Contestant{Entrant: result.Entrant{Name: "reader", Format: JSON}, Unmarshal: json.Unmarshal}
	both   = Contestant{Entrant: result.Entrant{Name: "both", Format: JSON}, Unmarshal: json.Unmarshal, Marshal: json.Marshal}
	liar   = Contestant{Entrant: result.Entrant{Name: "liar", Format: JSON}, Unmarshal: func([]byte, any) error { return nil }}

	decodeAndEncode = []result.Direction{result.Decode, result.Encode}
	testSuites      = []*Suite{
		{Name: "corpus", Workloads: workload.Corpus, Directions: decodeAndEncode, Contestants: []Contestant{reader, both}},
		{Name: "messages", Workloads: workload.Sizes, Directions: decodeAndEncode, Contestants: []Contestant{both, liar}, AllCores: true},
	}
)

func TestPlanSelectsByName(t *testing.T) {
	for sel, want := range map[selection]string{
		{}: "corpus decode 8 2; corpus encode 8 1; messages decode 2 2; messages encode 2 1",
		{directions: "encode", workloads: "citm,twitter"}: "corpus encode 2 1",
		{suites: "messages", contestants: "liar"}:         "messages decode 2 1",
	} {
		heats, err := sel.plan(testSuites)
		var got []string
		for _, h := range heats {
			got = append(got, fmt.Sprint(h.suite.Name, " ", h.direction, " ", len(h.workloads), len(h.contestants)))
		}
		if got := strings.Join(got, "; "); got != want || err != nil {
			t.Errorf("%+v: got %s and error %v, want %s", sel, got, err, want)
		}
	}
}

func TestPlanDoesNotEncodeWhatIsOnlyDecoded(t *testing.T) {
	suite := &Suite{Workloads: []workload.Workload{workload.Skipped}, Directions: decodeAndEncode, Contestants: []Contestant{both}}
	if heats, err := (selection{}).plan([]*Suite{suite}); err != nil || len(heats) != 1 || heats[0].direction != result.Decode {
		t.Errorf("got %+v and error %v", heats, err)
	}
}

func TestPlanLeavesOutWhatIsNotAskedFor(t *testing.T) {
	entrant := func(name, format string, extra bool) Contestant {
		return Contestant{Entrant: result.Entrant{Name: name, Format: format}, Unmarshal: json.Unmarshal, Extra: extra}
	}
	suite := &Suite{
		Workloads:   []workload.Workload{{Name: "php/a"}, {Name: "php/b", HeldOut: true}, {Name: "crlf/a"}},
		Directions:  []result.Direction{result.Decode},
		Contestants: []Contestant{entrant("pack", "MessagePack", false), entrant("cbor", "CBOR", false), entrant("peer", "MessagePack", false), entrant("slow", "CBOR", true)},
		Comparisons: []result.Comparison{{Subject: "cbor", Rivals: []string{"peer", "slow"}}},
	}
	for sel, want := range map[selection]string{
		{}:                                     "php/a crlf/a pack cbor peer",
		{heldOut: true, full: true}:            "php/a php/b crlf/a pack cbor peer slow",
		{workloads: "php", formats: "cbor"}:    "php/a cbor peer",
		{workloads: "a,b", formats: "msgpack"}: "php/a crlf/a pack peer",
		{workloads: "crlf/a", contestants: "slow"}: "crlf/a slow",
	} {
		heats, err := sel.plan([]*Suite{suite})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, w := range heats[0].workloads {
			got = append(got, w.Name)
		}
		for _, c := range heats[0].contestants {
			got = append(got, c.Name)
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%+v: got %s, want %s", sel, got, want)
		}
	}
}

func TestPlanRefusesMistakes(t *testing.T) {
	for want, sel := range map[string]selection{
		`unknown suite "yaml"`:                               {suites: "yaml"},
		`unknown direction "up": choose from append, decode`: {directions: "up"},
		`unknown workload "twiter"`:                          {workloads: "citm,twiter"},
		`unknown contestant "sonic"`:                         {contestants: "sonic"},
		`none of those contestants`:                          {suites: "corpus", contestants: "liar"},
	} {
		if _, err := sel.plan(testSuites); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got error %v, want %s", sel, err, want)
		}
	}
}

func TestWrongContestantsAreNotTimed(t *testing.T) {
	c := call{selection: selection{directions: "decode", workloads: "click"}, quick: true, json: true}
	heats, err := c.plan(testSuites)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	var got result.Heat
	if err := c.run(&out, heats); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil {
		t.Fatal(err)
	}
	right, wrong := got.Races[0].Scores["both"], got.Races[0].Scores["liar"]
	if len(right.Times) == 0 || len(right.OneCore.Times) == 0 || right.Size != 80 || len(wrong.Times) > 0 || !strings.Contains(wrong.Problem, "differs") {
		t.Errorf("got %+v and %+v", right, wrong)
	}
}
