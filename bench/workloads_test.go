package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/bench/traffic"
	"github.com/kiln/kiln/bench/traffic/service"
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/internal/test/shareddata"
)

// whole lists the workloads whose types hold every member.
var whole = slices.Concat(workload.Corpus, workload.Sizes, traffic.Messages, traffic.Documents, service.Messages)

func TestTypesLoseNothing(t *testing.T) {
	shareddata.Path(t, "corpus")
	for _, w := range whole {
		t.Run(w.Name, func(t *testing.T) {
			for _, document := range load(t, w) {
				v := w.New(workload.Generated)
				decodeStrictly(t, document, v)
				encoded, err := json.Marshal(v)
				if err != nil {
					t.Fatal(err)
				}
				var got, want any
				decodeStrictly(t, encoded, &got)
				decodeStrictly(t, document, &want)
				if err := compare(got, want); err != nil {
					t.Fatalf("a document changed at $%v", err)
				}
			}
		})
	}
}

func TestDocumentsAreRepeatable(t *testing.T) {
	shareddata.Path(t, "corpus")
	for _, w := range slices.Concat(whole, traffic.Producers) {
		if !slices.EqualFunc(load(t, w), load(t, w), bytes.Equal) {
			t.Errorf("%s changes from call to call", w.Name)
		}
	}
}

func TestFormsAreInterchangeable(t *testing.T) {
	for _, w := range slices.Concat(whole, traffic.Producers) {
		generated, plain := reflect.TypeOf(w.New(workload.Generated)), reflect.TypeOf(w.New(workload.Plain))
		if generated == plain || !generated.ConvertibleTo(plain) {
			t.Errorf("%s: %v is not a copy of %v", w.Name, plain, generated)
		}
		if w.HasKilnCode(workload.Plain, "json") || w.HasKilnCode(workload.Plain, "msgpack") {
			t.Errorf("%s: generated code would be timed as the engine", w.Name)
		}
		// Such methods would make every library run the code of the one that wrote them.
		if plain.Implements(reflect.TypeFor[json.Marshaler]()) || plain.Implements(reflect.TypeFor[json.Unmarshaler]()) {
			t.Errorf("%s: %v has the methods of encoding/json", w.Name, plain)
		}
	}
}

func TestMessagesHaveTheirSizes(t *testing.T) {
	for i, want := range []int{80, 500_000} {
		if size := len(load(t, workload.Sizes[i])[0]); size < want*99/100 || size > want*101/100 {
			t.Errorf("%s: %d bytes, want about %d", workload.Sizes[i].Name, size, want)
		}
	}
}

func load(t *testing.T, w workload.Workload) [][]byte {
	t.Helper()
	documents, err := w.Documents()
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

func decodeStrictly(t *testing.T, data []byte, v any) {
	t.Helper()
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	d.UseNumber()
	if err := d.Decode(v); err != nil {
		t.Fatal(err)
	}
}

// compare says where two JSON values differ, if they do.
func compare(got, want any) error {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		if !ok || !slices.Equal(slices.Sorted(maps.Keys(object)), slices.Sorted(maps.Keys(want))) {
			break
		}
		for key := range want {
			if err := compare(object[key], want[key]); err != nil {
				return fmt.Errorf(".%s%w", key, err)
			}
		}
		return nil
	case []any:
		array, ok := got.([]any)
		if !ok || len(array) != len(want) {
			break
		}
		for i := range want {
			if err := compare(array[i], want[i]); err != nil {
				return fmt.Errorf("[%d]%w", i, err)
			}
		}
		return nil
	case json.Number:
		if number, ok := got.(json.Number); ok && sameNumber(number, want) {
			return nil
		}
	default:
		if got == want {
			return nil
		}
	}
	return fmt.Errorf(": got %.40v, want %.40v", got, want)
}

// sameNumber compares integers exactly, and lets 6.0 equal 6.
func sameNumber(a, b json.Number) bool {
	_, errA := a.Int64()
	_, errB := b.Int64()
	if errA == nil && errB == nil {
		return a == b
	}
	x, errA := a.Float64()
	y, errB := b.Float64()
	return errA == nil && errB == nil && x == y
}
