package test_test

import (
	"math"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/test/fixture/features"
)

func allDefaults() features.Defaults {
	return features.Defaults{
		Bool: true, Int: -1, Int8: -128, Int16: 16, Int32: 32, Int64: math.MinInt64,
		Uint: 1, Uint8: 255, Uint16: 16, Uint32: 32, Uint64: math.MaxUint64, Uintptr: 8,
		Float32: 0.1, Float64: 1e300, String: `a, "b"`, Level: 3, Quoted: 5,
		Wait: 90 * time.Second, Timeout: new(2 * time.Second), Retries: new(0), Name: new(""),
	}
}

func TestDefaultsFillAbsentFields(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.reads(t, `{}`, allDefaults())
		f.reads(t, `[{},null]`, []features.Defaults{allDefaults(), {}})
		f.reads(t, `{"k":{"other":1}}`, map[string]*features.Defaults{"k": new(allDefaults())})
	})
}

func TestDefaultsLeavePresentFields(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		want := allDefaults()
		want.Bool, want.Int, want.String, want.Uint, want.Retries = false, 0, "", 0, nil
		f.reads(t, `{"Bool":false,"Int":0,"String":"","Uint":null,"Retries":null}`, want)

		var got features.Defaults
		f.unmarshal(t, f.marshal(t, features.Defaults{}), &got)
		expectEqual(t, "the zero value", got, features.Defaults{})
	})
}

func TestDefaultsLeaveWhatTheDestinationHolds(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		got, want := features.Defaults{Int: 4, Retries: new(2)}, allDefaults()
		want.Int, want.Retries = 4, new(2)
		f.unmarshal(t, f.input(t, `{}`), &got)
		expectEqual(t, "over data", got, want)
	})
}

func TestDefaultPointersAreNotShared(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got [2]features.Defaults
		f.unmarshal(t, f.input(t, `[{},{}]`), &got)
		if got[0].Retries == got[1].Retries {
			t.Error("two values point to one default")
		}
	})
}

func TestDefaultsAllocateNoEmbeddedPointer(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got features.InheritsDefaults
		_ = f.decode(t, `{}`, &got) // the team is missing
		expectEqual(t, "{}", got, features.InheritsDefaults{Port: 80})
		f.reads(t, `{"team":"a"}`, features.InheritsDefaults{Team: &features.Team{Team: "a", Seat: 7}, Port: 80})
	})
}

func TestMalformedInputSetsNoDefault(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for _, before := range []features.Defaults{{}, {Int: 4}} {
			got := before
			if err := f.options().Unmarshal(append(f.input(t, `{}`), 1), &got); err == nil {
				t.Error("a byte after the value is accepted")
			}
			expectEqual(t, "the destination", got, before)
		}
	})
}

func TestRequiredAndDefaultFieldsAreNeverOmitted(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.roundTrips(t, features.Terse{}, `{"Need":0,"Port":0}`)
		f.dialect.OmitEmpty = true
		f.roundTrips(t, features.Account{}, `{"id":0,"email":null}`)
	})
}
