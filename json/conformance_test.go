package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/json"
)

func forFiles(t *testing.T, folder string, test func(t *testing.T, name string, data []byte)) {
	paths, err := filepath.Glob(filepath.Join(shareddata.Path(t, folder), "*.json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files in %s: %v", folder, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if testing.Short() && len(data) > 1<<20 {
				t.Skip("too large for a short run")
			}
			test(t, filepath.Base(path), data)
		})
	}
}

// In JSONTestSuite, y_ files must be accepted, n_ files rejected, and i_ files may go either way.
func TestJSONTestSuite(t *testing.T) {
	forFiles(t, "json", func(t *testing.T, name string, data []byte) {
		if !strings.HasPrefix(name, "i_") {
			want := strings.HasPrefix(name, "y_")
			if err := json.Unmarshal(data, new(any)); (err == nil) != want || json.Valid(data) != want {
				t.Errorf("Unmarshal gives %v, and Valid %t", err, json.Valid(data))
			}
		}
		checkText(t, data)
		checkStream(t, data, reflect.TypeFor[any](), 0)
		checkEncodeAsStandard(t, json.Options{}, json.RawMessage(data))
		for _, padding := range []string{"", strings.Repeat(" ", 1100)} {
			if !bytes.HasPrefix(data, []byte("\ufeff")) || padding == "" {
				data := slices.Concat([]byte(padding), data)
				for _, v := range []any{new(any), new([]string), new([]float64), new([]int64), new([]uint64), new([]json.Number), new(fixture.Table)} {
					checkDecodeAsStandard(t, data, zeroOf(reflect.TypeOf(v).Elem()))
				}
			}
			skipped := slices.Concat([]byte(padding+`{"skipped":`), data, []byte(`,"N":1}`))
			checkDecodeAsStandard(t, skipped, zeroOf(reflect.TypeFor[fixture.Record]()))
		}
	})
}

func TestUnclosedNestingIsRejected(t *testing.T) {
	for _, open := range []string{"[", `[{"":`} {
		checkDecodeAsStandard(t, nested(open, "", "", 100_000), zeroOf(reflect.TypeFor[any]()))
	}
}

func TestCorpus(t *testing.T) {
	forFiles(t, "corpus", func(t *testing.T, _ string, data []byte) {
		var got, streamed, want any
		if err := json.Unmarshal(data, &got); err != nil {
			t.Fatal(err)
		}
		if err := json.NewDecoder(inPieces(data, func() int { return 4000 })).Decode(&streamed); err != nil {
			t.Fatal(err)
		}
		if err := stdjson.Unmarshal(data, &want); err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(streamed, want) {
			t.Errorf("the value differs from encoding/json's (%v)", err)
		}
		checkEncodeAsStandard(t, json.Options{}, got)
		checkText(t, data)
	})
}
