package workload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/test/shareddata"
)

func TestTypesLoseNothing(t *testing.T) {
	shareddata.Path(t, "corpus")
	for _, w := range slices.Concat(Corpus, Messages) {
		t.Run(w.Name, func(t *testing.T) {
			document, err := w.Document()
			if err != nil {
				t.Fatal(err)
			}
			v := w.New(Generated)
			decodeStrictly(t, document, v)
			encoded, err := json.Marshal(v)
			if err != nil {
				t.Fatal(err)
			}
			var got, want any
			decodeStrictly(t, encoded, &got)
			decodeStrictly(t, document, &want)
			if err := compare(got, want); err != nil {
				t.Errorf("the document changed at $%v", err)
			}
		})
	}
}

func TestFormsAreInterchangeable(t *testing.T) {
	for _, w := range slices.Concat(Corpus, Messages) {
		generated, plain := reflect.TypeOf(w.New(Generated)), reflect.TypeOf(w.New(Plain))
		if generated == plain || !generated.ConvertibleTo(plain) {
			t.Errorf("%s: %v is not a copy of %v", w.Name, plain, generated)
		}
		// Such methods would make every library run the code of the one that wrote them.
		if generated.Implements(reflect.TypeFor[json.Marshaler]()) || generated.Implements(reflect.TypeFor[json.Unmarshaler]()) {
			t.Errorf("%s: %v has the methods of encoding/json", w.Name, generated)
		}
	}
}

func TestMessagesHaveTheirSizes(t *testing.T) {
	for i, want := range []int{80, 500_000} {
		if document, err := Messages[i].Document(); err != nil || len(document) < want*99/100 || len(document) > want*101/100 {
			t.Errorf("%s: %d bytes, want about %d; error %v", Messages[i].Name, len(document), want, err)
		}
	}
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
