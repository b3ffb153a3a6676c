package xml_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/fixture/markup"
)

// FuzzUnmarshal holds tokens, decoding and then encoding against encoding/xml.
func FuzzUnmarshal(f *testing.F) {
	for n, typ := range markup.Types {
		f.Add(document(typ, 2), uint8(n), false)
	}
	node := uint8(slices.Index(markup.Types, reflect.TypeFor[markup.Node]()))
	for _, piece := range contentPieces {
		f.Add([]byte("<a>"+piece+"</a>"), node, true)
	}
	f.Fuzz(func(t *testing.T, data []byte, which uint8, prefilled bool) {
		if len(data) > 10_000 { // beyond which it could pass MaxDepth
			t.Skip()
		}
		typ := markup.Types[int(which)%len(markup.Types)]
		fresh := func() any {
			if prefilled {
				return random(typ, uint64(len(data)), false)
			}
			return reflect.New(typ).Interface()
		}
		compareTokens(t, data)
		if v := fresh(); compareUnmarshal(t, data, fresh, fresh) && paths["generated"].Unmarshal(data, v) == nil {
			compareMarshal(t, v, "", " ")
		}
	})
}
