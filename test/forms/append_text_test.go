package forms_test

import (
	stdjson "encoding/json"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture/forms"
	"github.com/kiln/kiln/json"
)

type appendedByAddress struct{ Word string }

func (a *appendedByAddress) AppendText(b []byte) ([]byte, error) { return append(b, a.Word...), nil }

// encoding/json calls AppendText from Go 1.27 on.
func TestAppendTextInJSON(t *testing.T) {
	word := forms.Appended{Word: "<hi>"}
	for _, v := range []any{word, &word, []*forms.Appended{nil, &word}, appendedByAddress{"a"}, &appendedByAddress{"a"}, map[forms.Appended]int{word: 1}} {
		want, wantErr := stdjson.Marshal(v)
		if got, err := json.Marshal(v); string(got) != string(want) || (err == nil) != (wantErr == nil) {
			t.Errorf("%T: got %s (error %v), want %s (error %v)", v, got, err, want, wantErr)
		}
	}
}
