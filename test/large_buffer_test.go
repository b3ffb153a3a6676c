package test_test

import (
	"runtime"
	"testing"

	"github.com/kiln/kiln/xml"
)

// Where int has 32 bits, positions in a buffer of more than 1 GiB leave little room for arithmetic.
func TestAppendToMoreThanAGibibyteOfRoom(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector and emulators make the buffer costly")
	}
	type wordy struct {
		N int `json:"a_key_that_is_too_long_to_be_written_by_words" xml:"a_name_that_is_too_long_to_be_written_by_words"`
	}
	defer runtime.GC()
	room := make([]byte, 0, 1<<30+1<<20) // all but its first page stays untouched
	all := map[string]options{"xml": xml.Options{}}
	for _, name := range formatNames {
		all[name] = format{name: name}.options()
	}
	for name, o := range all {
		want, wantErr := o.Marshal(wordy{1})
		if got, err := o.Append(room, wordy{1}); err != nil || wantErr != nil || string(got) != string(want) {
			t.Errorf("%s: got %q, %v, want %q, %v", name, got, err, want, wantErr)
		}
	}
}
