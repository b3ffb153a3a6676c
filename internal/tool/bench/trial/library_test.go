package trial

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/protobuf"
	"github.com/kiln/kiln/simple"
	"github.com/kiln/kiln/xml"
)

var kilnLibraries = []Library{
	Kiln("json", json.Marshal, json.Unmarshal),
	Kiln("msgpack", msgpack.Marshal, msgpack.Unmarshal),
	Kiln("cbor", cbor.Marshal, cbor.Unmarshal),
	Kiln("binc", binc.Marshal, binc.Unmarshal),
	Kiln("simple", simple.Marshal, simple.Unmarshal),
	Kiln("protobuf", protobuf.Marshal, protobuf.Unmarshal),
	Kiln("csv", csv.Marshal, csv.Unmarshal),
	Kiln("xml", xml.Marshal, xml.Unmarshal),
	Kiln("fixed", fixed.Marshal, fixed.Unmarshal),
}

type header struct {
	Kind   uint8  `protobuf:"1"`
	Length uint32 `protobuf:"2"`
}

// checked returns how each of Kiln's, the standard and some other libraries does in its round trips.
func checked(t *testing.T, tr *trial, others ...Library) *Report {
	t.Helper()
	if err := tr.loadItems(); err != nil {
		t.Fatal(err)
	}
	tr.report.Contestants = contestantsOf(tr.checkAll(slices.Concat(standardLibraries(), kilnLibraries, others)))
	return tr.report
}

// expectVerdicts takes, for some contestants, the start of the status and the reason.
func expectVerdicts(t *testing.T, r *Report, want map[string]string) {
	t.Helper()
	for name, start := range want {
		if c := r.Contestant(name); !strings.HasPrefix(string(c.Status)+": "+c.Reason, start) {
			t.Errorf("%s %s: %s; want %s", name, c.Status, c.Reason, start)
		}
	}
}

func TestFormatsThatFit(t *testing.T) {
	for tr, unfit := range map[*trial]map[string]bool{
		newTrial[header]():  {},
		newTrial[account](): {"encoding/xml": true, "kiln/protobuf": true, "kiln/csv": true, "kiln/xml": true, "kiln/fixed": true},
	} {
		if err := tr.loadItems(); err != nil {
			t.Fatal(err)
		}
		got := map[string]bool{}
		for _, e := range tr.checkAll(append(standardLibraries(), kilnLibraries...)) {
			if e.Status == Unfit {
				got[e.Name] = true
			} else if e.Status != Timed {
				t.Errorf("%v: %s %s: %s", tr.typ, e.Name, e.Status, e.Reason)
			}
		}
		if !reflect.DeepEqual(got, unfit) {
			t.Errorf("%v does not fit %v, want %v", tr.typ, got, unfit)
		}
	}
}
