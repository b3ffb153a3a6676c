//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"errors"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/streaming"
	"github.com/kiln/kiln/json"
)

func TestStreamingMethodsAreCalled(t *testing.T) {
	if !json.For[streaming.Holder](json.Options{}).Generated() {
		t.Errorf("no current generated code: %v", kiln.Verify())
	}
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		expectJSON(t, o, streaming.Holder{Value: streaming.Value{Text: "<"}, Map: map[string]streaming.Value{"k": {}}},
			`{"Value":"to \u003c","Pointer":null,"Map":{"k":"to "}}`)
		expectValue(t, unmarshal[streaming.Holder](t, o, `{"Value":null,"Pointer":[1],"Map":{"k":2}}`), &streaming.Holder{
			Value:   streaming.Value{Text: "from null"},
			Pointer: &streaming.Value{Text: "from [1]"},
			Map:     map[string]streaming.Value{"k": {Text: "from 2"}},
		})

		err := marshalError(o, streaming.Holder{Value: streaming.Value{Text: "fail"}})
		expectError(t, err, kiln.KindMarshaler, "MarshalJSONTo")
		if !errors.Is(err, fixture.ErrRefused) {
			t.Errorf("errors.Is does not find the cause in %v", err)
		}
		if err := o.Unmarshal([]byte(`{"Value":false}`), new(streaming.Holder)); err != fixture.ErrRefused {
			t.Errorf("got %s, want the bare error", describe(err))
		}
	})
}
