package place_test

import (
	"testing"

	"github.com/kiln/kiln/internal/place"
)

func TestPaths(t *testing.T) {
	for want, steps := range map[string][]place.Step{
		`orders[3].price`:    {place.Key("orders"), place.Index(3), place.Key("price")},
		`[0][1].é`:           {place.Index(0), place.Index(1), place.Key("é")},
		`$ref.@id.a-b_c.1`:   {place.Key("$ref"), place.Key("@id"), place.Key("a-b_c"), place.Key("1")},
		`["a.b"][""]["[0]"]`: {place.Key("a.b"), place.Key(""), place.Key("[0]")},
		`["\n\xff"].a`:       {place.Key("\n\xff"), place.Key("a")},
	} {
		var path []byte
		for _, step := range steps {
			path = step.Append(path)
		}
		if string(path) != want {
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
