package tagged

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

func init() {
	stored.Packed("shadowing", &Shadowing{ID: 1})
	stored.MessagePack("go_name_kept", &Open{1, map[string]int{"ID": 2}}, msgpack.Options{})
	stored.CBOR("tags", &Tags{
		cbor.Tag{Number: 30, Content: []any{int64(1), int64(3)}}, cbor.Tag{Number: 29, Content: int64(0)}, Fraction{-2, 27315},
	}, cbor.Options{})

	contested := &Contested{Name: "a"}
	for _, c := range []*stored.Case{
		stored.MessagePack("contested", contested, msgpack.Options{}),
		stored.CBOR("contested", contested, cbor.Options{}),
		stored.Binc("contested", contested, binc.Options{}),
		stored.Simple("contested", contested, simple.Options{}),
		stored.MessagePack("noinline", &NotInlined{Base{7}}, msgpack.Options{}),
		stored.MessagePack("spelt", &Spelt{1, 2, 3}, msgpack.Options{}),
		stored.MessagePack("as_array", &Tuple{A: 1, B: 2}, msgpack.Options{}),
		stored.MessagePack("as_array_to_array", &Tuple{A: 1, B: 2}, msgpack.Options{ToArray: true}),
		stored.JSON("quoted_opt", &Quoted{kiln.Some[int64](7), kiln.Some(true), kiln.Some(`"a"`)}, json.Options{}),
	} {
		c.Superseded = true
	}
}
