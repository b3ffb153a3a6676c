package forms_test

import (
	"math/big"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/forms"
	"github.com/kiln/kiln/json"
)

var noon = time.Date(2024, 3, 9, 12, 0, 0, 0, time.UTC)

func TestAPromotedMethodHidesNoField(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Stamped{Time: noon, Name: "Ann"}, members{"Time": noon, "Name": "Ann"})

		var v forms.Embedding
		v.Priced.Decimal, v.Priced.Item = forms.NewDecimal("2.5"), "tea"
		v.Paid.Money, v.Paid.Payer = forms.NewMoney("EUR", 250), "Ann"
		v.Both.Time, v.Both.Decimal = noon, forms.NewDecimal("1")
		v.Counted.Unit = "kg"
		v.Zoned = forms.NewZoned(noon, "Rome")
		w.keeps(&v, members{
			"Priced":  members{"Decimal": []byte("\x012.5"), "Item": "tea"},
			"Paid":    members{"Money": "250 EUR", "Payer": "Ann"},
			"Both":    members{"Time": noon, "Decimal": []byte("\x011")},
			"Counted": members{"Int": nil, "Unit": "kg"},
			"Zoned":   []any{"2024-03-09T12:00:00Z", "Rome"},
		})
		w.refusesToWrite(&forms.Embedding{Unexported: &forms.Unexported{Name: "Ann"}}, "Unexported", "give it marshal methods")
	})
}

func TestAPromotedMethodThatHidesNothingIsUsed(t *testing.T) {
	in(t, binary, func(w way) {
		binary, _ := noon.MarshalBinary()
		v := forms.Embedding{Moment: struct{ time.Time }{noon}, Big: &struct{ *big.Int }{big.NewInt(12)}}
		w.keeps(&v, members{"Moment": binary, "Big": "12"})
	})
}

func TestANilEmbeddedPointerIsNull(t *testing.T) {
	in(t, binary, func(w way) {
		w.writes(&forms.Embedding{Big: new(struct{ *big.Int })}, members{"Big": nil})

		used := struct{ *big.Int }{big.NewInt(12)}
		if err := w.Unmarshal(w.marshal(nil), &used); err != nil || used.Int != nil {
			w.Errorf("null has left %v (error %v)", used.Int, err)
		}
	})
}

type (
	// Ticket is exported so that its methods can be called where it is embedded.
	Ticket struct{ number int64 }
	seated struct {
		*Ticket
		Seat string
	}
)

func (t Ticket) MarshalKiln(w *kiln.Writer) error {
	w.Int(t.number)
	return nil
}

func (t *Ticket) UnmarshalKiln(r *kiln.Reader) error {
	t.number = r.Int()
	return nil
}

func TestAPromotedMarshalKilnHidesNoField(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&seated{&Ticket{7}, "A1"}, members{"Ticket": int64(7), "Seat": "A1"})
		w.reads(7, &seated{Ticket: &Ticket{7}})
	})

	if data, err := json.Marshal([]any{seated{Ticket: &Ticket{7}}, &seated{}}); err != nil || string(data) != "[7,null]" {
		t.Errorf("got %s (error %v), want [7,null]", data, err)
	}
	_, err := json.Marshal(&seated{&Ticket{7}, "A1"})
	expectError(t, err, "would lose the field Seat")
}

// Whether a generic type's method is its own is told from the file that reflection gives for it.
type boxed[T any] struct {
	time.Time
	Value T
}

func (b boxed[T]) MarshalText() ([]byte, error) { return []byte("own"), nil }
func (b *boxed[T]) UnmarshalText([]byte) error  { return nil }

type (
	constant struct{}
	labelled struct {
		constant
		Name string
	}
	relabelled struct {
		constant
		Name string
	}
)

func (constant) MarshalText() ([]byte, error) { return nil, nil }

func (r relabelled) MarshalText() ([]byte, error) { return r.constant.MarshalText() }

func TestOwnMethodsAreToldFromPromotedOnes(t *testing.T) {
	in(t, binary, func(w way) {
		w.reads(boxed[int]{}, new("own"))
		w.reads(relabelled{Name: "Ann"}, new(""))
		w.writes(labelled{Name: "Ann"}, members{"Name": "Ann"})
	})
}
