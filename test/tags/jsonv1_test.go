//go:build !(go1.27 && goexperiment.jsonv2)

package tags

import (
	"testing"

	"github.com/kiln/kiln/json"
)

func TestLaterOptionsAreIgnoredAsEncodingJSONIgnoresThem(t *testing.T) {
	var v struct {
		ID    int             `json:"id,case:strict"`
		Inner struct{ X int } `json:",embed"`
	}
	if err := json.Unmarshal([]byte(`{"ID":1,"X":2}`), &v); err != nil {
		t.Fatal(err)
	}
	const want = `{"id":1,"Inner":{"X":0}}`
	if got, err := json.Marshal(&v); err != nil || string(got) != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}
