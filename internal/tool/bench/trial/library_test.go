package trial

import (
	"reflect"
	"testing"

	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
	"github.com/kiln/kiln/xml"
)

var kilnLibraries = []Library{
	Kiln("json", json.Marshal, json.Unmarshal),
	Kiln("msgpack", msgpack.Marshal, msgpack.Unmarshal),
	Kiln("cbor", cbor.Marshal, cbor.Unmarshal),
	Kiln("binc", binc.Marshal, binc.Unmarshal),
	Kiln("simple", simple.Marshal, simple.Unmarshal),
	Kiln("csv", csv.Marshal, csv.Unmarshal),
	Kiln("xml", xml.Marshal, xml.Unmarshal),
	Kiln("fixed", fixed.Marshal, fixed.Unmarshal),
}

type header struct {
	Kind   uint8
	Length uint32
}

func TestFormatsThatFit(t *testing.T) {
	for tr, unfit := range map[*trial]map[string]bool{
		newTrial[header]():  {},
		newTrial[account](): {"encoding/xml": true, "kiln/csv": true, "kiln/xml": true, "kiln/fixed": true},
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
