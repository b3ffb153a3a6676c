package xml_test

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/xml"
)

// FuzzUnmarshal holds tokens, decoding and then encoding against encoding/xml.
func FuzzUnmarshal(f *testing.F) {
	for n, typ := range markup.Types {
		f.Add(document(typ, 2), uint8(n), false)
		f.Add(document(typ, 4), uint8(n), true)
	}
	node := uint8(slices.Index(markup.Types, reflect.TypeFor[markup.Node]()))
	for _, piece := range contentPieces {
		f.Add([]byte("<a>"+piece+"</a>"), node, true)
	}
	w := fuzzing.NewWatcher(f)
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
		for _, o := range paths {
			w.Decode(t, data, typ, o.Unmarshal)
		}
		w.Decode(t, data, typ, func(data []byte, v any) error { return xml.NewDecoder(bytes.NewReader(data)).Decode(v) })
		compareTokens(t, data)
		v := fresh()
		err := xml.Unmarshal(data, v)
		if compareUnmarshal(t, data, fresh, fresh) && err == nil {
			compareMarshal(t, v, "", []string{"", " "}[len(data)%2])
		}
		fuzzing.Record(t, dump(v), err)
	})
}
