package forms_test

import (
	"database/sql"
	"log/slog"
	"math"
	"math/big"
	"net"
	"net/netip"
	"slices"
	"testing"

	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/forms"
)

func TestTextHasOneMeaning(t *testing.T) {
	in(t, binary, func(w way) {
		want := &forms.Standard{Addr: netip.MustParseAddr("110.111.110.101")}
		w.reads(members{"Addr": "110.111.110.101"}, want)
		w.reads(members{"Addr": []byte("none")}, want)
		w.refusesToRead(members{"Addr": "none"}, new(forms.Standard), `ParseAddr("none")`)
	})
}

func TestThePlainFormIsReadToo(t *testing.T) {
	in(t, binary, func(w way) {
		for _, ip := range []net.IP{net.ParseIP("192.0.2.1"), net.ParseIP("2001:db8::1"), net.IP("abcd")} {
			w.reads(members{"IP": []byte(ip)}, &forms.Standard{IP: ip})
		}
		w.reads(members{"Level": 4}, &forms.Standard{Level: slog.LevelWarn})
		w.reads(members{"Email": members{"Address": "a@b"}}, &forms.Standard{Email: forms.Email{Address: "a@b"}})
	})
}

func TestThePlainFormMustBeAValidValue(t *testing.T) {
	in(t, binary, func(w way) {
		w.refusesToRead(members{"IP": []byte{1, 2, 3}}, new(forms.Standard), "IP", "no valid net.IP")
		w.refusesToRead(members{"Email": members{"Address": "nobody"}}, new(forms.Standard), "Email", "needs an @")
		w.refusesToRead(members{"Email": members{"Other": "a@b"}}, new(forms.Standard), "Email", "a map")
		w.refusesToRead(members{"Addr": members{}}, new(forms.Standard), "Addr", "a map")
	})
}

// vmihailenco/msgpack writes what MarshalText gives as bytes.
func TestTextAsBytesInMessagePack(t *testing.T) {
	in(t, []string{"msgpack"}, func(w way) {
		for _, text := range []string{"192.0.2.1", "2001:db8::8a:2e3", "1::1"} {
			w.reads(members{"IP": []byte(text)}, &forms.Standard{IP: net.ParseIP(text)})
		}
		w.reads(members{"Level": []byte("WARN")}, &forms.Standard{Level: slog.LevelWarn})
	})
}

func TestNumbersIntoTypesThatHoldThemAsText(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Standard{Number: "1.50"}, members{"Number": "1.50"})
		w.reads(members{"Number": 12, "Decimal": -12}, &forms.Standard{Number: "12", Decimal: forms.NewDecimal("-12")})
		w.reads(members{"Number": 0.1, "Decimal": 273.15}, &forms.Standard{Number: "0.1", Decimal: forms.NewDecimal("273.15")})
		w.reads(members{"Number": uint64(math.MaxUint64)}, &forms.Standard{Number: "18446744073709551615"})
		w.refusesToRead(members{"Number": math.NaN()}, new(forms.Standard), "Number", "NaN")
		w.refusesToRead(members{"Decimal": true}, new(forms.Standard), "Decimal", "is no decimal")
	})
}

func TestExactNumbersOfCBOR(t *testing.T) {
	in(t, []string{"cbor"}, func(w way) {
		for input, want := range map[string]string{
			"c4 82 21 196ab3":                   "273.15",
			"c4 9f 21 196ab3 ff":                "273.15",
			"c4 82 21 1896":                     "1.50",
			"c4 82 23 24":                       "-0.0005",
			"c4 82 02 03":                       "300",
			"c4 82 02 00":                       "0",
			"c4 82 20 c2 49 010000000000000000": "1844674407370955161.6",
			"c5 82 20 03":                       "1.5",
			"c5 82 03 22":                       "-24",
			"c2 49 010000000000000000":          "18446744073709551616",
		} {
			number := rawCBOR(w, input)
			w.reads(members{"Decimal": number}, &forms.Standard{Decimal: forms.NewDecimal(want)})
			w.reads(members{"Decimal": number}, &forms.Chosen{Decimal: forms.NewDecimal(want)})
			var got forms.Standard
			if err := w.Unmarshal(w.marshal(members{"Number": number}), &got); err != nil || string(got.Number) != want {
				w.Errorf("%s reads as the Number %s (error %v), want %s", input, got.Number, err, want)
			}
		}
		w.reads(members{"Rat": rawCBOR(w, "d81e 82 01 03")}, &forms.Standard{Rat: big.NewRat(1, 3)})
		w.reads(members{"Amount": rawCBOR(w, "c4 82 21 1904e2")}, &forms.Own{Amount: forms.NewAmount(1250)})

		for input, want := range map[string]string{
			"d81e 82 01 03":       "is no decimal",
			"d81e 82 01 00":       "denominator",
			"c4 82 1a7fffffff 01": "exponent",
			"c4 81 01":            "two integers",
			"c4 9f 01 01 01 ff":   "two integers",
			"c4 82 01 6131":       "two integers",
		} {
			w.refusesToRead(members{"Decimal": rawCBOR(w, input)}, new(forms.Standard), "Decimal", want)
		}
	})
}

func TestNoValueIsAnEmptyCell(t *testing.T) {
	type row struct {
		Name string
		ID   forms.NullID
	}
	var read []row
	data, err := csv.Marshal([]row{{Name: "Ann"}})
	if err != nil || string(data) != "Name,ID\nAnn,\n" || csv.Unmarshal(data, &read) != nil || !slices.Equal(read, []row{{Name: "Ann"}}) {
		t.Errorf("got %q (error %v), which reads as %v", data, err, read)
	}
}

func TestNullableWrappers(t *testing.T) {
	in(t, binary, func(w way) {
		w.writes(&forms.Standard{ID: &forms.NullID{}}, members{"ID": nil})
		w.writes(&forms.Chosen{ID: &forms.NullID{}}, members{"ID": nil})
		w.keeps(&forms.Standard{ID: &forms.NullID{ID: [2]byte{1, 2}, Valid: true}}, members{"ID": []byte{1, 2}})
		w.reads(members{"ID": []byte{}}, &forms.Standard{ID: &forms.NullID{}})

		used := forms.NullID{ID: [2]byte{1, 2}, Valid: true}
		if err := w.Unmarshal(w.marshal(forms.NullID{}), &used); err != nil || used != (forms.NullID{}) {
			w.Errorf("no value has left %+v (error %v)", used, err)
		}

		w.reads(forms.NullName{}, new(""))
		empty := forms.NullName{NullString: sql.NullString{Valid: true}}
		w.keeps(&forms.Standard{Name: empty}, members{"Name": members{"String": "", "Valid": true}})
		w.keeps(&forms.Standard{Secret: forms.SomeSecret("a")}, members{"Secret": "a"})
		w.refusesToWrite(&forms.Standard{Secret: forms.SomeSecret("")}, "Secret", "does not read back", "format=json")
	})
}
