package place_test

import (
	"testing"

	"github.com/kiln/kiln/internal/core/place"
)

func TestPaths(t *testing.T) {
	for want, steps := range map[string][]place.Step{
		`orders[3].price`:    {{Key: "orders", IsKey: true}, {Index: 3}, {Key: "price", IsKey: true}},
		`[0][1].é`:           {{Index: 0}, {Index: 1}, {Key: "é", IsKey: true}},
		`$ref.@id.a-b_c.1`:   {{Key: "$ref", IsKey: true}, {Key: "@id", IsKey: true}, {Key: "a-b_c", IsKey: true}, {Key: "1", IsKey: true}},
		`["a.b"][""]["[0]"]`: {{Key: "a.b", IsKey: true}, {Key: "", IsKey: true}, {Key: "[0]", IsKey: true}},
		`["\n\xff"].a`:       {{Key: "\n\xff", IsKey: true}, {Key: "a", IsKey: true}},
	} {
		if path := place.Path(steps); path != want {
			t.Errorf("got %s, want %s", path, want)
		}
	}
}

func TestPositionIsTheSameHoweverTextIsSplit(t *testing.T) {
	text := []byte("one\r\n\nü😀 日本語 and more é")
	want := place.Position{Offset: int64(len(text)), Lines: 2, Columns: 17}
	for split := range len(text) + 1 {
		if got := (place.Position{}).After(text[:split]).After(text[split:]); got != want {
			t.Errorf("split at %d: got %+v, want %+v", split, got, want)
		}
	}
}
