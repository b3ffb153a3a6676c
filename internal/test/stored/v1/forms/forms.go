// Package forms has the types whose methods the binary formats of the first release used otherwise, or not at all.
package forms

import (
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

//go:generate go tool kiln gen -formats msgpack,cbor,binc,simple

func init() {
	for _, c := range []*stored.Case{
		stored.MessagePack("forms", &record, msgpack.Options{}),
		stored.CBOR("forms", &record, cbor.Options{}),
		stored.Binc("forms", &record, binc.Options{}),
		stored.Simple("forms", &record, simple.Options{}),
		stored.MessagePack("forms_array", &record, msgpack.Options{ToArray: true}),
		stored.CBOR("forms_array", &record, cbor.Options{ToArray: true}),
		stored.CBOR("forms_indefinite", &record, cbor.Options{Indefinite: true}),
		stored.Binc("forms_symbols", &record, binc.Options{Symbols: true}),
	} {
		c.Superseded = true
	}
}
