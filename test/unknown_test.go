package test_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

func TestUnknownMembersAreKeptAndWrittenBack(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.strict = true // a member that is kept is not unknown
		f.roundTrips(t, features.Open{ID: 1}, `{"id":1}`)
		f.roundTrips(t, features.Open{ID: 1, Name: "n", Rest: map[string]any{"x": []any{nil}}}, `{"id":1,"name":"n","x":[null]}`)
		f.reads(t, `{"":1.5,"id":1,"Rest":null,",unknown":true}`, features.Open{ID: 1, Rest: map[string]any{"": 1.5, "Rest": nil, ",unknown": true}})
		f.roundTrips(t, features.OpenCounts{}, `{}`)
		f.roundTrips(t, features.OpenCounts{Rest: features.Counts{"a": 1}}, `{"a":1}`)
		f.roundTrips(t, features.InheritsOpen{}, `{"own":false}`)
		f.roundTrips(t, features.InheritsOpen{Open: &features.Open{Rest: map[string]any{"x": "y"}}}, `{"id":0,"own":false,"x":"y"}`)
	})
}

func TestManyUnknownMembers(t *testing.T) {
	want := features.OpenCounts{Rest: features.Counts{}}
	for n := range 300 {
		want.Rest[features.Key(strings.Repeat("k", n))] = n
	}
	inAllFormats(t, func(t *testing.T, f format) {
		var got features.OpenCounts
		f.unmarshal(t, f.marshal(t, want), &got)
		expectEqual(t, "a round trip", got, want)
	})
}

func TestAnUnknownMemberWithAKnownKeyIsAnError(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for key, v := range map[string]any{
			"id":   features.Open{ID: 1, Rest: map[string]any{"id": 2}},
			"name": features.Open{Rest: map[string]any{"name": "of a field that is omitted"}},
			"own":  features.InheritsOpen{Open: &features.Open{Rest: map[string]any{"own": true}}},
		} {
			f.refusesToWrite(t, v, kiln.KindUnsupported, "", `unknown member "`+key+`"`)
		}
	})
}

// JSON matches keys to fields whatever their case, so "ID" would overwrite the field when it is read back.
func TestUnknownMembersDoNotOverrideAFieldOnTheWayBack(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		v := features.Open{ID: 1, Rest: map[string]any{"ID": "x"}}
		if f.isJSON() {
			f.refusesToWrite(t, v, kiln.KindUnsupported, "", `the field "id"`)
		} else {
			f.roundTrips(t, v, `{"id":1,"ID":"x"}`)
		}
	})
}

func TestUnknownMembersNeverAliasTheInput(t *testing.T) {
	raws := map[string]any{
		"json": features.OpenRaw{}, "msgpack": features.OpenRawMsgpack{}, "cbor": features.OpenRawCBOR{},
		"binc": features.OpenRawBinc{}, "simple": features.OpenRawSimple{},
	}
	inAllFormats(t, func(t *testing.T, f format) {
		f.zeroCopy = true
		for _, text := range []string{`{"id":1,"extra":null}`, `{"id":1,"extra":{"key":["text","0x0102"]}}`} {
			for _, zero := range []any{features.Open{}, raws[f.name]} {
				data, got := f.input(t, text), reflect.New(reflect.TypeOf(zero))
				f.unmarshal(t, data, got.Interface())
				overwrite(data)
				f.writes(t, got.Elem().Interface(), text)
			}
		}
	})
}

func TestUnknownMembersJoinThoseAlreadyKept(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		got := features.OpenCounts{Rest: features.Counts{"a": 1, "b": 1}}
		f.unmarshal(t, f.input(t, `{"b":2,"c":3}`), &got)
		expectEqual(t, "merged", got.Rest, features.Counts{"a": 1, "b": 2, "c": 3})
	})
}

func TestUnknownMemberErrorsHaveTheirPath(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got features.OpenCounts
		expectError(t, f.decode(t, `{"a":"x","b":2}`, &got), kiln.KindTypeMismatch, "a", "int")
		if got.Rest["b"] != 2 {
			t.Errorf("got %v", got)
		}
		f.refusesToWrite(t, features.Open{Rest: map[string]any{"x": func() {}}}, kiln.KindUnsupported, "x", "func()")
		f.limits.MaxMemory = 20
		if err := f.decode(t, `{"a":1,"b":2,"c":3}`, new(features.OpenCounts)); kindOf(err) != kiln.KindLimit {
			t.Errorf("beyond MaxMemory: %v", err)
		}
	})
}

func TestUnknownMembersAreSortedWithTheFields(t *testing.T) {
	inBinaryFormats(t, func(t *testing.T, f format) {
		f.canonical = true
		got := f.marshal(t, features.Open{ID: 1, Name: "n", Rest: map[string]any{"a": 1, "zz": 2, "longer": 3}})
		want := f.marshal(t, map[string]any{"id": 1, "name": "n", "a": 1, "zz": 2, "longer": 3})
		expectEqual(t, "canonical", f.spell(t, got), f.spell(t, want))
	})
}

func TestUnknownMembersHaveNoPlaceInAnArray(t *testing.T) {
	inBinaryFormats(t, func(t *testing.T, f format) {
		f.writes(t, features.OpenRow{ID: 1}, `[1]`)
		f.refusesToWrite(t, features.OpenRow{Rest: map[string]string{"a": "b"}}, kiln.KindUnsupported, "", "no place")
		f.reads(t, `[1,"b"]`, features.OpenRow{ID: 1})
		f.reads(t, `{"ID":1,"a":"b"}`, features.OpenRow{ID: 1, Rest: map[string]string{"a": "b"}})
	})
}
