package test_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/json"
)

func TestTimeFormats(t *testing.T) {
	day, second := time.Date(2024, time.March, 9, 0, 0, 0, 0, time.UTC), time.Unix(1, 0).UTC()
	inAllFormats(t, func(t *testing.T, f format) {
		for text, v := range map[string]features.Times{
			`{"Unix":1709942400}`:              {Unix: day},
			`{"Milli":-1}`:                     {Milli: time.UnixMilli(-1).UTC()},
			`{"Micro":1000001}`:                {Micro: time.UnixMicro(1000001).UTC()},
			`{"Nano":9223372036854775807}`:     {Nano: time.Unix(0, math.MaxInt64).UTC()},
			`{"Nano":-9223372036854775808}`:    {Nano: time.Unix(0, math.MinInt64).UTC()},
			`{"Date":"2024-03-09"}`:            {Date: day},
			`{"Layout":"Mar 9, 2024 <01:00>"}`: {Layout: day.Add(time.Hour)},
			`{"Pointer":1}`:                    {Pointer: &second},
			`{"Slice":["0001-01-01"]}`:         {Slice: []time.Time{{}}},
			`{"Map":{"k":1000}}`:               {Map: map[string]time.Time{"k": second}},
			`{"Opt":-62135596800}`:             {Opt: kiln.Some(time.Time{})},
			`{"Opt":null}`:                     {Opt: kiln.Null[time.Time]()},
			`{"Deep":[[1],[null]]}`:            {Deep: [][1]**time.Time{{new(&second)}, {}}},
		} {
			f.roundTrips(t, v, text)
		}
		f.reads(t, `{"Unix":null,"Date":null,"Pointer":null}`, features.Times{})
		// A count is rounded down, and a layout is in the time's own zone.
		f.writes(t, features.Times{Unix: time.Unix(0, -1), Date: day.In(time.FixedZone("", -3600))}, `{"Unix":-1,"Date":"2024-03-08"}`)
	})
}

func TestTimeFormatErrors(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for text, path := range map[string]string{
			`{"Unix":"1",`: "Unix", `{"Milli":1.5,`: "Milli", `{"Nano":1e19,`: "Nano", `{"Date":1,`: "Date",
			`{"Date":"2024-02-30",`: "Date", `{"Layout":"",`: "Layout",
		} {
			var got features.Times
			expectError(t, f.decode(t, text+`"Micro":0}`, &got), kiln.KindTypeMismatch, path, "")
			expectEqual(t, text, got, features.Times{Micro: time.Unix(0, 0).UTC()})
		}
		expectError(t, f.decode(t, `{"Slice":["2024-01-01","x"]}`, new(features.Times)), kiln.KindTypeMismatch, "Slice[1]", `"x"`)
		f.refusesToWrite(t, features.Times{Nano: time.Unix(0, math.MaxInt64).Add(1)}, kiln.KindUnsupported, "Nano", "out of the range")
		f.refusesToWrite(t, features.Times{Nano: time.Unix(0, math.MinInt64).Add(-1)}, kiln.KindUnsupported, "Nano", "out of the range")
	})
}

// time.Unix wraps around for the largest counts, to a time before year 1.
func TestHugeUnixCountDoesNotWrap(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		expectError(t, f.decode(t, `{"Unix":9223372036854775807}`, new(features.Times)), kiln.KindTypeMismatch, "Unix", "range")
	})
}

func TestDurationFormat(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for text, v := range map[string]features.Durations{
			`{"Plain":5,"Text":"1h30m0s"}`:         {Plain: 5, Text: 90 * time.Minute},
			`{"Text":"-2562047h47m16.854775808s"}`: {Text: math.MinInt64},
			`{"Pointer":"0s","Slice":["1.5µs"]}`:   {Pointer: new(time.Duration(0)), Slice: []time.Duration{1500}},
			`{"Map":{"k":"1ns"},"Opt":"1s"}`:       {Map: map[string]time.Duration{"k": 1}, Opt: kiln.Some(time.Second)},
		} {
			f.roundTrips(t, v, text)
		}
		f.reads(t, `{"Text":null,"Pointer":null}`, features.Durations{})
		for _, value := range []string{`5`, `"5"`, `""`, `"9999999h"`} {
			expectError(t, f.decode(t, `{"Text":`+value+`}`, new(features.Durations)), kiln.KindTypeMismatch, "Text", "")
		}
	})
}

func TestLayoutRefusesAYearThatItCannotReadBack(t *testing.T) {
	_, err := json.Marshal(features.Times{Date: time.Date(10000, time.January, 1, 0, 0, 0, 0, time.UTC)})
	if detail, ok := errors.AsType[*kiln.Error](err); !ok || detail.Kind != kiln.KindUnsupported || detail.Path != "Date" {
		t.Errorf("got %v, want an unsupported value at Date", err)
	}
}
