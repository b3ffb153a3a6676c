package json_test

import (
	stdjson "encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/json"
)

// The indent before an expected key is passed over a word at a time.
func TestIndentsOfEveryKindAndWidth(t *testing.T) {
	want, typ := fixture.Record{S: "text", N: 7}, reflect.TypeFor[fixture.Record]()
	watcher := fuzzing.NewWatcher(t)
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		for _, unit := range []string{" ", "\t", "\t ", " \t"} {
			for _, width := range []int{0, 1, 7, 8, 9, 16, 17, 50} {
				indented, _ := stdjson.MarshalIndent(want, "", strings.Repeat(unit, width))
				for _, input := range bothLengths([]byte(strings.ReplaceAll(string(indented), "\n", lineEnd))) {
					expectValue(t, *unmarshal[fixture.Record](t, json.Options{}, string(input)), want)
					for cut := len(input) - len(indented); cut < len(input); cut += 5 {
						watcher.Decode(t, input[:cut], typ, json.Unmarshal)
					}
				}
			}
		}
	}
}
