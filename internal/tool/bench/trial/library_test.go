package trial

import (
	"reflect"
	"testing"
)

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
		for _, e := range tr.checkAll(builtIn(tr.typ)) {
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
