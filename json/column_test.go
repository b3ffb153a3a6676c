package json_test

import (
	stdjson "encoding/json"
	"errors"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
)

// interop/storage has the tests against a database.

type preferences struct {
	Theme string `json:"theme" kiln:",nocopy"`
	Size  int    `json:"size" kiln:",default=12"`
}

func TestColumnKeepsNoPartOfItsInput(t *testing.T) {
	var scanned, decoded json.Column[preferences]
	buffer := []byte(`{"theme":"dark"}`)
	if err := errors.Join(scanned.Scan(buffer), decoded.UnmarshalJSON(buffer)); err != nil {
		t.Fatal(err)
	}
	clear(buffer)
	expectValue(t, scanned.V, preferences{"dark", 12})
	expectValue(t, decoded.V, preferences{"dark", 12})
}

func TestColumnIsZeroAfterAnError(t *testing.T) {
	for src, kind := range map[any]kiln.Kind{
		"": kiln.KindSyntax, `{"theme":"a","size":"b"}`: kiln.KindTypeMismatch, int64(1): kiln.KindTypeMismatch, true: kiln.KindTypeMismatch,
	} {
		c := json.Column[preferences]{V: preferences{"stale", 1}}
		expectError(t, c.Scan(src), kind, "")
		expectValue(t, c.V, preferences{})
	}
	_, err := json.Column[chan int]{}.Value()
	expectError(t, err, kiln.KindUnsupported, "chan int")
}

func TestColumnAsAFieldIsItsValue(t *testing.T) {
	type wrapped struct {
		P     json.Column[preferences]
		Nil   json.Column[[]int]
		Unset json.Column[[]int] `json:",omitzero"`
	}
	type bare struct {
		P   preferences
		Nil []int
	}
	value := preferences{"<b>", 1}
	row := wrapped{P: json.Column[preferences]{V: value}}
	for name, library := range map[string]struct {
		marshal   func(any) ([]byte, error)
		unmarshal func([]byte, any) error
	}{
		"json":          {json.Marshal, json.Unmarshal},
		"NoEscapeHTML":  {json.Options{NoEscapeHTML: true}.Marshal, json.Unmarshal},
		"encoding/json": {stdjson.Marshal, stdjson.Unmarshal},
		"msgpack":       {msgpack.Marshal, msgpack.Unmarshal},
	} {
		t.Run(name, func(t *testing.T) {
			want, errBare := library.marshal(bare{P: value})
			data, errWrapped := library.marshal(row)
			var got wrapped
			if err := errors.Join(errBare, errWrapped, library.unmarshal(data, &got)); err != nil {
				t.Fatal(err)
			}
			expectValue(t, string(data), string(want))
			expectValue(t, got, row)
		})
	}
}
