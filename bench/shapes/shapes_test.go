package shapes

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/bench/workload"
)

// document returns the document of the workload with a name.
func document(t *testing.T, name string) []byte {
	t.Helper()
	data, err := All[slices.IndexFunc(All, func(w workload.Workload) bool { return w.Name == name })].Document()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestDocumentsAreLargeAndRepeatable(t *testing.T) {
	for _, w := range All {
		first, second := document(t, w.Name), document(t, w.Name)
		if !bytes.Equal(first, second) {
			t.Errorf("%s changes from call to call", w.Name)
		}
		if len(first) < 200e3 || len(first) > 600e3 {
			t.Errorf("%s has %d bytes, want 200 to 600 kB", w.Name, len(first))
		}
	}
}

func TestShuffledLogChangesOnlyTheOrder(t *testing.T) {
	sent := document(t, "shuffled")
	kept, err := json.Marshal(decode[ShuffledLog](t, sent))
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Equal(kept, sent) {
		t.Error("the order is the same")
	}
	if !reflect.DeepEqual(decode[any](t, kept), decode[any](t, sent)) {
		t.Error("the members differ")
	}
}

func TestListingsAreSparseAndVaried(t *testing.T) {
	listings := decode[map[string][]map[string]any](t, document(t, "sparse"))["listings"]
	keys, keySets := map[string]any{}, map[string]bool{}
	for _, listing := range listings {
		if optional := len(listing) - 1; optional < 3 || optional > 10 {
			t.Fatalf("%d optional members in %v", optional, listing)
		}
		maps.Copy(keys, listing)
		keySets[strings.Join(slices.Sorted(maps.Keys(listing)), " ")] = true
	}
	if len(keys) != 101 || len(keySets) < len(listings)*99/100 {
		t.Errorf("%d listings have %d keys, in %d sets", len(listings), len(keys), len(keySets))
	}
}

func TestArticlesAreNotPlainASCII(t *testing.T) {
	text := document(t, "text")
	for _, want := range []string{`\n`, `\"`, `\u0026`, "é", "東"} {
		if n := bytes.Count(text, []byte(want)); n < 20 {
			t.Errorf("%s occurs %d times", want, n)
		}
	}
}
