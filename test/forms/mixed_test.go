package forms_test

import (
	"testing"
	"time"

	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fixture/forms"
)

func TestHalvesOfTwoPairsWorkTogether(t *testing.T) {
	expectGenerated[forms.Mixed](t)
	in(t, binary, func(w way) {
		w.keeps(&forms.Mixed{Grade: 2}, members{"Grade": "C"})
		w.keeps(&forms.Mixed{Ticket: forms.NewTicket("ops", 7)}, members{"Ticket": "ops-7"})
		w.keeps(&forms.Mixed{Setting: forms.Setting{Value: "on"}}, members{"Setting": members{"Value": "on"}})
		w.refusesToRead(&forms.Mixed{Cached: &forms.Cached{}}, new(forms.Mixed), "Cached", "no UnmarshalBinary", "format=fields")
	})
}

func TestJSONMethodsDoNotDropWhatATagKeeps(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Mixed{Member: forms.Member{Name: "Ann", Hash: "x"}}, members{"Member": members{"Name": "Ann", "hash": "x"}})
	})
}

func TestJSONMethodsWriteWhatNothingElseCan(t *testing.T) {
	in(t, binary, func(w way) {
		holiday := forms.Holiday{Time: time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC), Name: "May Day"}
		w.keeps(&forms.Mixed{Holiday: holiday}, members{"Holiday": []any{"2024-05-01T00:00:00Z", "May Day"}})
		w.keeps(&forms.Mixed{Phase: forms.Phase{Z: 0.5 + 1.5i}}, members{"Phase": []any{0.5, 1.5}})
		drawing := &forms.Mixed{Drawing: forms.Drawing{Title: "a", Shape: &forms.Square{Side: 2}}}
		w.keeps(drawing, members{"Drawing": members{"Title": "a", "Shape": members{"Side": int64(2)}}})
	})
}

func TestEmptyOutputDoesNotGiveWayToWhatItMasks(t *testing.T) {
	in(t, binary, func(w way) { w.refusesToWrite(&forms.Mixed{Masked: "secret"}, "Masked", "does not read back") })
}

func TestPromotedFieldsCountAsExported(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Mixed{Guarded: forms.Guarded{Square: forms.Square{Side: 2}}}, members{"Guarded": members{"Side": int64(2)}})
	})
}

func TestAMethodAddsWhatItDerivesFromTheFields(t *testing.T) {
	in(t, binary, func(w way) {
		input := w.marshal(members{"Folder": members{"Name": "a", "Children": []any{members{"Name": "b", "Children": []any{members{"Name": "c"}}}}}})
		for _, got := range []forms.Mixed{{}, {Folder: &forms.Folder{Name: "used"}}} {
			if err := w.Unmarshal(input, &got); err != nil {
				w.Fatal(err)
			}
			a := got.Folder
			b := a.Children[0]
			if c := b.Children[0]; a.Name+b.Name+c.Name != "abc" || b.Parent() != a || c.Parent() != b {
				w.Errorf("the folders are not linked: %+v, %+v, %+v", a, b, c)
			}
			w.reads(&got, &got)
		}
	})
}

func TestAnUnknownKeyDoesNotHidePromotedFields(t *testing.T) {
	in(t, binary, func(w way) {
		want := &forms.Mixed{Invoice: &forms.Invoice{Money: forms.NewMoney("EUR", 0)}}
		w.reads(members{"Invoice": members{"Currency": "EUR", "Removed": 1}}, want)
	})
}

func TestAJSONMethodReadsALabelledSet(t *testing.T) {
	in(t, []string{"cbor"}, func(w way) {
		w.reads(members{"Prices": rawCBOR(w, "d90102 82 01 02")}, &forms.Own{Prices: forms.NewPrices(1, 2)})
	})
}

// A link is written as the last one of its list.
type link struct{ Next *link }

func (l *link) MarshalCBOR() ([]byte, error) {
	if l.Next == nil {
		return cbor.Marshal("end")
	}
	return cbor.Marshal(l.Next)
}

func TestACyclicValueDoesNotChangeHowItsTypeIsWritten(t *testing.T) {
	in(t, []string{"cbor"}, func(w way) {
		cycle := new(link)
		cycle.Next = cycle
		w.refusesToWrite(cycle, "without end")
		w.reads(new(link), new("end"))
	})
}

func TestBothFormsAreToldApartAtAnyDepth(t *testing.T) {
	in(t, binary, func(w way) {
		var invoice *forms.Invoice
		var former any
		for range 100 {
			invoice = &forms.Invoice{Money: forms.NewMoney("EUR", 0), Lines: []int{1}, Earlier: invoice}
			former = members{"Currency": "EUR", "Lines": []int{1}, "Earlier": former}
		}
		want := &forms.Mixed{Invoice: invoice}
		w.reads(want, want)
		w.reads(members{"Invoice": former}, want)
	})
}
