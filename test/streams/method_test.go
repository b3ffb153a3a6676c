package streams_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/journal"
	"github.com/kiln/kiln/json"
)

// secondIsRefused has a level that is written, but that UnmarshalText refuses.
var secondIsRefused = []entry{{ID: 1, Note: "one"}, {ID: 2, Level: 25, Note: "two"}, {ID: 3, Level: 1, Note: "three"}}

func expectSecondRefused(t *testing.T, all entries, path string) {
	t.Helper()
	good, errs := collect(all)
	if !slices.Equal(good, []entry{secondIsRefused[0], secondIsRefused[2]}) || len(errs) != 1 {
		t.Fatalf("got %v, %v", good, errs)
	}
	own := ownError(t, errs[0])
	if !errors.Is(errs[0], journal.ErrLevel) || own.Kind != kiln.KindTypeMismatch || own.Record != 2 || own.Path != path || own.Offset == 0 {
		t.Errorf("got %#v, want the method's error in record 2 at %s", own, path)
	}
}

func TestAMethodsErrorHasItsPlaceAndTheLoopGoesOn(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		if f.name == "fixed" {
			return // which calls no methods
		}
		data, _ := f.write(t, secondIsRefused...)
		expectSecondRefused(t, f.Values(bytes.NewReader(data)), "level")

		path := "[1].level"
		if f.name == "xml" {
			path = "Entry[1].level"
		}
		expectSecondRefused(t, f.entryCodec.(arrayCodec).Elements(bytes.NewReader(f.array(t, secondIsRefused...))), path)

		d := f.newDecoder(bytes.NewReader(data))
		decoded := func(yield func(entry, error) bool) {
			for range secondIsRefused {
				var record entry
				err := d.Decode(&record)
				yield(record, err)
			}
		}
		if !strings.HasPrefix(f.name, "json") && f.name != "xml" {
			expectSecondRefused(t, decoded, "level")
		} else if good, errs := collect(decoded); len(good) != 2 || !slices.Equal(errs, []error{journal.ErrLevel}) {
			t.Errorf("got %v, %v; want the error bare, as the standard library's Decoder returns it", good, errs)
		}
	})
}

// An amount passes on the error of a nested call, which has a place of its own.
type amount int

func (a *amount) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*int)(a)) }

func TestANestedCallsErrorStaysTheCause(t *testing.T) {
	var errs []error
	for _, err := range json.Values[struct{ Sums []amount }](strings.NewReader("{}\n{\"Sums\":[1,\"x\"]}\n{}")) {
		errs = append(errs, err)
	}
	if len(errs) != 3 || errs[2] != nil {
		t.Fatalf("got %v", errs)
	}
	own := ownError(t, errs[1])
	if _, ok := own.Err.(*json.UnmarshalTypeError); !ok || own.Record != 2 || own.Line != 2 || own.Path != "Sums[1]" {
		t.Errorf("got %#v", own)
	}
}
