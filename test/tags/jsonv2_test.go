//go:build go1.27 && goexperiment.jsonv2

package tags

import (
	standard "encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/streaming"
	"github.com/kiln/kiln/json"
)

func TestOptionsOfGo127MeanWhatTheyDoToEncodingJSON(t *testing.T) {
	if !json.For[streaming.Options](json.Options{}).Generated() {
		t.Fatal("the fixture's generated code is stale")
	}
	onBothPaths(t, func(t *testing.T, d kiln.Dialect) {
		o := json.Options{Dialect: d}
		for _, text := range []string{
			`{}`, `{"exact":1,"loose":2,"usual":3}`, `{"EXACT":1,"LOOSE":2,"USUAL":3,"lo_ose":4}`,
			`{"Width":1,"height":2,"Text":"a","named":{"Width":3},"more":4}`,
		} {
			var got, want streaming.Options
			if err := standard.Unmarshal([]byte(text), &want); err != nil {
				t.Fatal(err)
			}
			if err := o.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s is read as %+v, %v; want %+v", text, got, err, want)
			}
			if len(want.Unknown) > 1 {
				continue // whose order is free
			}
			wantText, _ := standard.Marshal(want)
			if gotText, err := o.Marshal(want); err != nil || string(gotText) != string(wantText) {
				t.Errorf("got %s, %v; want %s", gotText, err, wantText)
			}
		}
	})
}

func TestCaseIgnoreOutranksTheOption(t *testing.T) {
	onBothPaths(t, func(t *testing.T, d kiln.Dialect) {
		var got streaming.Options
		err := json.Options{Dialect: d, CaseSensitive: true}.Unmarshal([]byte(`{"LOOSE":2,"USUAL":3}`), &got)
		if err != nil || got.Loose != 2 || got.Usual != 0 {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestAnEmbeddedFieldIsStillReadWhereItWasStoredNested(t *testing.T) {
	want := streaming.Options{Size: streaming.Size{Width: 1}, Label: &streaming.Label{Text: "a"}}
	onBothPaths(t, func(t *testing.T, d kiln.Dialect) {
		var got streaming.Options
		err := json.Options{Dialect: d}.Unmarshal([]byte(`{"Size":{"Width":1,"Height":0},"Label":{"Text":"a"}}`), &got)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestEmbedOnAMapNamesTheTagThatItNeeds(t *testing.T) {
	_, err := json.Marshal(struct {
		Rest map[string]any `json:",embed"`
	}{})
	if err == nil || !strings.Contains(err.Error(), `kiln:",unknown"`) {
		t.Errorf("got %v", err)
	}
}
