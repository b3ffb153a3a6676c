package forms_test

import (
	stdjson "encoding/json"
	"log/slog"
	"reflect"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/forms"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/xml"
)

func TestFormatText(t *testing.T) {
	in(t, binary, func(w way) {
		kelvin := forms.NewDecimal("273.15")
		w.keeps(&forms.Chosen{Decimal: kelvin, Decimals: map[string]*forms.Decimal{"a": &kelvin, "b": nil}, Time: noon},
			members{"Decimal": "273.15", "Decimals": members{"a": "273.15", "b": nil}, "Time": "2024-03-09T12:00:00Z"})

		// The tag can be added or removed later.
		w.reads(&forms.Standard{Decimal: kelvin}, &forms.Chosen{Decimal: kelvin})
		w.reads(&forms.Chosen{Decimal: kelvin}, &forms.Standard{Decimal: kelvin})
		w.reads(members{"Time": noon}, &forms.Chosen{Time: noon})
	})
}

func TestFormatJSON(t *testing.T) {
	in(t, binary, func(w way) {
		raw := stdjson.RawMessage(`{"a":[1,true,null]}`)
		w.keeps(&forms.Chosen{Number: "12", Raw: raw, Public: forms.Public{Name: "Ann"}},
			members{"Number": int64(12), "Raw": members{"a": []any{int64(1), true, nil}}, "Public": "Ann"})
		w.writes(&forms.Chosen{Number: "1.50", Raw: stdjson.RawMessage(`[1e2]`)}, members{"Number": 1.5, "Raw": []any{100.0}})
		w.reads(members{"Raw": []byte(raw), "Number": "12"}, &forms.Chosen{Raw: raw, Number: "12"})

		w.refusesToWrite(&forms.Chosen{Number: "0.1234567890123456789012"}, "Number", "digits")
		w.refusesToWrite(&forms.Chosen{Number: "twelve"}, "Number", "no number")
		w.refusesToWrite(&forms.Chosen{Raw: stdjson.RawMessage(`{`)}, "Raw")
		if large := (&forms.Chosen{Raw: stdjson.RawMessage(`123456789012345678901234567890`)}); w.format == "cbor" {
			w.reads(large, large)
		} else {
			w.refusesToWrite(large, "Raw", "as a string")
		}
	})
}

func TestFormatFields(t *testing.T) {
	in(t, binary, func(w way) {
		w.keeps(&forms.Chosen{Money: forms.Money{Currency: "EUR"}, Levels: []slog.Level{slog.LevelWarn}, Tree: &forms.Tree{}},
			members{"Money": members{"Currency": "EUR"}, "Levels": []any{int64(4)}, "Tree": members{"Children": nil}})
	})
}

func TestFormatsInText(t *testing.T) {
	const (
		asJSON = `{"Shouted":"HI","Level":4,"Levels":[8],"Money":{"Currency":"EUR"}}`
		asXML  = `<Texts><Shouted>HI</Shouted><Level>4</Level><Levels>8</Levels><Money><Currency>EUR</Currency></Money></Texts>`
	)
	if !json.For[forms.Texts](json.Options{}).Generated() || !xml.For[forms.Texts](xml.Options{}).Generated() {
		t.Error("the generated code is not used")
	}
	v := forms.Texts{Shouted: "hi", Level: slog.LevelWarn, Levels: []slog.Level{slog.LevelError}, Money: &forms.Money{Currency: "EUR"}}
	for _, c := range []struct {
		options
		want string
	}{
		{json.Options{}, asJSON},
		{json.Options{Dialect: kiln.Dialect{Tags: "none,json"}}, asJSON},
		{xml.Options{}, asXML},
		{xml.Options{Dialect: kiln.Dialect{Tags: "none,xml"}}, asXML},
	} {
		var read forms.Texts
		data, err := c.Marshal(v)
		if err != nil || string(data) != c.want || c.Unmarshal(data, &read) != nil || !reflect.DeepEqual(read, v) {
			t.Errorf("got %s (error %v), which reads as %+v\nwant %s", data, err, read, c.want)
		}
	}
}

func tagged(value any, format string) any {
	field := reflect.StructField{Name: "F", Type: reflect.TypeOf(value), Tag: reflect.StructTag(`kiln:",format=` + format + `"`)}
	return reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface()
}

func TestAFormatWorksOrIsAnError(t *testing.T) {
	for _, c := range []struct {
		options
		value        any
		format, want string
	}{
		{cbor.Options{}, 0, "text", "needs the method MarshalText on int"},
		{cbor.Options{}, []forms.Email{}, "json", "needs the method MarshalJSON on forms.Email"},
		{cbor.Options{}, time.Time{}, "fields", "would lose all of time.Time"},
		{cbor.Options{}, forms.Stamped{}, "text", "would lose fields of forms.Stamped"},
		{cbor.Options{}, 0, "percent", "is for floats"},
		{json.Options{}, forms.Stamped{}, "fields", "would lose a struct that forms.Stamped embeds"},
		{xml.Options{}, forms.Money{}, "json", "has no meaning in xml"},
		{fixed.Options{}, forms.NullID{}, "text", "has no meaning in fixed"},
	} {
		_, err := c.Marshal(tagged(c.value, c.format))
		expectError(t, err, c.want)
	}
}
