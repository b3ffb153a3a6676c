package forms_test

import (
	"errors"
	"io/fs"
	"reflect"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fixture/forms"
)

func TestJSONMethodsKeepWhatFieldsWouldLose(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Own{Money: forms.NewMoney("EUR", 1234)}, members{"Money": "1234 EUR"})
		w.keeps(&forms.Own{Pattern: forms.NewPattern("a+")}, members{"Pattern": members{"Source": "a+"}})
		w.keeps(&forms.Own{Prices: forms.NewPrices(1, 2)}, members{"Prices": []any{int64(1), int64(2)}})
	})
}

func TestFieldsThatLoseNothingGoBeforeJSONMethods(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Own{Public: forms.Public{Name: "Ann"}}, members{"Public": members{"Name": "Ann"}})
	})
}

func TestJSONMethodsDoNotShowWhatATagLeavesOut(t *testing.T) {
	in(t, binary, func(w way) {
		w.writes(&forms.Own{Private: forms.Private{Name: "Ann", Token: "secret"}}, members{"Private": members{"Name": "Ann"}})
	})
}

func TestANumberThatWouldBeMisreadIsNotWritten(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Own{Amount: forms.NewAmount(1234)}, members{"Amount": 12.34})
		w.refusesToWrite(&forms.Own{Amount: forms.NewAmount(1250)}, "Amount", "12.5", "as strings")
	})
}

func TestMarshalJSONWithoutItsTwin(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Own{Receipt: forms.NewReceipt("Roma", 0)}, members{"Receipt": members{"Shop": "Roma"}})
		w.refusesToWrite(&forms.Own{Receipt: forms.NewReceipt("Roma", 5)}, "Receipt", "UnmarshalJSON", "format=json")
	})
}

func TestMethodsOfOtherLibraries(t *testing.T) {
	pair := &forms.Own{Pair: forms.Pair{A: 1, B: 2}}
	byFields := members{"Pair": members{"A": int64(1), "B": int64(2)}}
	in(t, withLibraries, func(w way) {
		w.keeps(pair, members{"Pair": []any{int64(2), int64(1)}})
		w.reads(byFields, pair)
		w.writes(&forms.Own{Login: forms.Login{User: "ann", Password: "secret"}}, members{"Login": members{"User": "ann", "Password": "***"}})
	})
	in(t, []string{"binc", "simple"}, func(w way) { w.keeps(pair, byFields) })
}

func TestMsgpMethods(t *testing.T) {
	in(t, []string{"msgpack"}, func(w way) {
		w.keeps(&forms.Own{Counter: forms.Counter{N: 7}}, members{"Counter": int64(7)})
		w.refusesToRead(members{"Counter": 200}, new(forms.Own), "UnmarshalMsg", "1 bytes")
		w.keeps(&forms.Own{Mirrored: forms.Mirrored{Name: "Ann"}}, members{"Mirrored": members{"name": "Ann"}})
	})
}

func TestALibraryMethodGetsExactlyItsValue(t *testing.T) {
	in(t, withLibraries, func(w way) {
		value := w.marshal([]string{"a", "b"})
		want := &forms.Own{Verbatim: forms.NewVerbatim(value), Err: errors.New("after it")}
		data, got := w.marshal(want), new(forms.Own)
		err := w.Unmarshal(data, got)
		clear(data)
		if err != nil || !reflect.DeepEqual(got, want) {
			w.Errorf("got %+v (error %v), want %+v", got, err, want)
		}

		for _, output := range [][]byte{{}, value[:len(value)-1], append(value, 1)} {
			w.refusesToWrite(&forms.Own{Verbatim: forms.NewVerbatim(output)}, "Verbatim", "not one well-formed value")
		}
	})
}

func TestLimitsHoldForALibraryMethod(t *testing.T) {
	nested := rawCBOR(t, "81 81 81 81 01")
	limited := cbor.Options{Limits: kiln.Limits{MaxDepth: 3}}
	_, writing := limited.Marshal(forms.NewVerbatim(nested))
	for _, err := range []error{writing, limited.Unmarshal(nested, new(forms.Verbatim))} {
		if e, _ := errors.AsType[*kiln.Error](err); e == nil || e.Kind != kiln.KindLimit {
			t.Errorf("got %v, want an error of KindLimit", err)
		}
	}
}

func TestMethodsThatCallKiln(t *testing.T) {
	in(t, withLibraries, func(w way) {
		adapter := &forms.Own{Adapter: forms.Adapter{Name: "plug"}}
		w.keeps(adapter, members{"Adapter": members{"Name": "plug"}})
		w.reads(members{"Adapter": members{"Name": "plug", "Volts": 230}}, adapter)
		w.refusesToWrite(&forms.Own{Wrapper: &forms.Wrapper{}}, "Wrapper", "on its own type")

		var tree forms.Tree
		for range 200 {
			tree = forms.Tree{Children: []forms.Tree{tree}}
		}
		w.reads(&forms.Own{Tree: tree}, &forms.Own{Tree: tree})
	})
}

func TestOutputThatWouldBeMisreadGivesWayToTheFields(t *testing.T) {
	in(t, []string{"cbor"}, func(w way) {
		chain := &forms.Chain{Metres: 2}
		w.keeps(&forms.Own{Chain: chain}, members{"Chain": members{"Metres": int64(2), "Next": nil}})
		for range 60 { // which would never end if each level doubled the work
			chain = &forms.Chain{Metres: 2, Next: chain}
		}
		w.reads(&forms.Own{Chain: chain}, &forms.Own{Chain: chain})
	})
}

type codedError struct {
	Code    int
	message string
}

func (e *codedError) Error() string { return e.message }

func TestAnErrorKeepsItsMessage(t *testing.T) {
	in(t, binary, func(w way) {
		failed := &forms.Own{Err: &codedError{404, "not found"}, Errs: []error{fs.ErrClosed, nil, (*codedError)(nil)}}
		w.writes(failed, members{"Err": "not found", "Errs": []any{"file already closed", nil, nil}})
		w.reads(failed, &forms.Own{Err: errors.New("not found"), Errs: []error{errors.New("file already closed"), nil, nil}})
		w.refusesToRead(members{"Err": members{"Code": 404}}, new(forms.Own), "Err", "a map")
	})
}

func TestAppendTextStandsInForMarshalText(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Own{Appended: forms.Appended{Word: "hi"}}, members{"Appended": "hi"})
	})
}

type payment interface{}

func TestAVariantMustStayAMap(t *testing.T) {
	kiln.Union("kind", map[string]payment{"cash": forms.Money{}, "pair": forms.Pair{}})
	in(t, binary, func(w way) {
		w.reads(new(payment(forms.Pair{A: 1, B: 2})), new(payment(forms.Pair{A: 1, B: 2})))
		w.reads(new(payment(forms.NewMoney("EUR", 0))), new(payment(forms.NewMoney("EUR", 0))))
		w.refusesToWrite(new(payment(forms.NewMoney("EUR", 5))), "variant", "lose data")
	})
}
