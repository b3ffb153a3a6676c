//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"encoding/json/jsontext"
	"errors"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
)

// streaming has the methods of both generations, and shows which were called.
type streaming struct{ Text string }

func (streaming) MarshalJSON() ([]byte, error) { return []byte(`"old"`), nil }

func (s streaming) MarshalJSONTo(e *jsontext.Encoder) error {
	if s.Text == "fail" {
		return errBroken
	}
	return e.WriteToken(jsontext.String("to " + s.Text))
}

func (s *streaming) UnmarshalJSON([]byte) error {
	s.Text = "old"
	return nil
}

func (s *streaming) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if s.Text = "from " + string(value); string(value) == "false" {
		return errBroken
	}
	return err
}

func TestStreamingMethodsAreCalled(t *testing.T) {
	type holder struct {
		Value   streaming
		Pointer *streaming
		Map     map[string]streaming
	}
	var o json.Options
	expectJSON(t, o, holder{Value: streaming{"<"}, Map: map[string]streaming{"k": {}}}, `{"Value":"to \u003c","Pointer":null,"Map":{"k":"to "}}`)
	expectValue(t, unmarshal[holder](t, o, `{"Value":null,"Pointer":[1],"Map":{"k":2}}`),
		&holder{streaming{"from null"}, &streaming{"from [1]"}, map[string]streaming{"k": {"from 2"}}})

	err := marshalError(o, holder{Value: streaming{"fail"}})
	if expectError(t, err, kiln.KindMarshaler, "MarshalJSONTo"); !errors.Is(err, errBroken) {
		t.Errorf("errors.Is does not find the cause in %v", err)
	}
	if err := json.Unmarshal([]byte(`{"Value":false}`), new(holder)); !errors.Is(err, errBroken) {
		t.Errorf("got %v", err)
	}
}
