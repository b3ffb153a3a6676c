// Package alike has structs that the first release stored by their fields, and whose JSON methods would misread that form.
package alike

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
		stored.MessagePack("alike", &record, msgpack.Options{}),
		stored.CBOR("alike", &record, cbor.Options{}),
		stored.Binc("alike", &record, binc.Options{Symbols: true}),
		stored.Simple("alike", &record, simple.Options{}),
		stored.CBOR("alike_array", &record, cbor.Options{}), // written with ToArray, which reading did not need
	} {
		c.Superseded = true
	}
}
