package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/bench/traffic"
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/internal/test/shareddata"
)

// documents returns the documents of the workload with a name.
func documents(t *testing.T, name string) [][]byte {
	t.Helper()
	all := slices.Concat(traffic.Messages, traffic.Documents, traffic.Producers)
	return load(t, all[slices.IndexFunc(all, func(w workload.Workload) bool { return w.Name == name })])
}

func decode[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestMessagesAreManyAndSmall(t *testing.T) {
	shareddata.Path(t, "messages")
	for _, w := range traffic.Messages {
		different, size := map[string]bool{}, 0
		messages := documents(t, w.Name)
		for _, message := range messages {
			different[string(message)] = true
			size += len(message)
		}
		if mean := size / len(messages); len(different) < max(100, len(messages)*95/100) || mean < 60 || mean > 5000 {
			t.Errorf("%s has %d messages of %d bytes on average, of which %d differ", w.Name, len(messages), mean, len(different))
		}
	}
}

func TestProducersChangeOnlyTheSpelling(t *testing.T) {
	shareddata.Path(t, "messages")
	for _, w := range traffic.Producers {
		original, rewritten := documents(t, strings.TrimPrefix(w.Name, w.Group()+"/")), documents(t, w.Name)
		for i := range original {
			if !reflect.DeepEqual(decode[any](t, rewritten[i]), decode[any](t, original[i])) {
				t.Fatalf("%s has %s for %s", w.Name, rewritten[i], original[i])
			}
		}
	}
}

func TestListingsAreSparseAndVaried(t *testing.T) {
	listings := documents(t, "sparse")
	keys, keySets := map[string]any{}, map[string]bool{}
	for _, document := range listings {
		listing := decode[map[string]any](t, document)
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

func TestProseIsNotPlainASCII(t *testing.T) {
	for _, name := range []string{"text", "posts"} {
		text := bytes.Join(documents(t, name), nil)
		for _, want := range []string{`\n`, `\"`, `\u0026`, "é", "東"} {
			if n := bytes.Count(text, []byte(want)); n < 20 {
				t.Errorf("%s: %s occurs %d times", name, want, n)
			}
		}
	}
}

func TestAFewBeaconsAreLong(t *testing.T) {
	beacons := documents(t, "beacons")
	long := slices.DeleteFunc(slices.Clone(beacons), func(beacon []byte) bool { return len(beacon) < 200 })
	if len(long) < len(beacons)/200 || len(long) > len(beacons)/50 {
		t.Errorf("%d of %d are long, want about one in a hundred", len(long), len(beacons))
	}
}
