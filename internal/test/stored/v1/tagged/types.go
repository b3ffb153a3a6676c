// Package tagged has stored bytes of structs whose tags have gained a meaning, or whose fields share a key.
package tagged

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
)

//lint:file-ignore SA5008 Kiln takes the option string for an Opt too.

//go:generate go tool kiln gen -formats msgpack

type Base struct{ ID int }

type Other struct{ ID int }

//kiln:generate msgpack,cbor,binc,simple
type Shadowing struct {
	Base
	ID int
}

//kiln:generate msgpack,cbor,binc,simple
type Contested struct {
	Base
	Other
	Name string
}

//kiln:generate
type NotInlined struct {
	Base `msgpack:",noinline"`
}

//kiln:generate
type Spelt struct {
	Unnamed int `msgpack:"alias:former"`
	Quoted  int `msgpack:"'a:b'"`
	Dashed  int `msgpack:"-,omitempty"`
}

//kiln:generate
type Tuple struct {
	//lint:ignore U1000 the field is there for its tag
	_msgpack struct{} `msgpack:",as_array"`
	A        int
	Secret   int `json:"-"`
	B        int
}

// Open keeps a member whose key is a field's Go name.
//
//kiln:generate
type Open struct {
	ID   int            `json:"id"`
	Rest map[string]int `json:"-" kiln:",unknown"`
}

//kiln:generate json
type Quoted struct {
	ID   kiln.Opt[int64]  `json:"id,omitzero,string"`
	Done kiln.Opt[bool]   `json:"done,omitzero,string"`
	Text kiln.Opt[string] `json:"text,omitzero,string"`
}

//kiln:generate cbor
type Tags struct {
	Typed cbor.Tag
	Held  any
	Own   Fraction
}

// Fraction writes a tag by hand, and reads what is behind it.
type Fraction struct{ Exponent, Mantissa int64 }

func (f Fraction) MarshalKiln(w *kiln.Writer) error {
	w.Value(cbor.Tag{Number: 4, Content: []int64{f.Exponent, f.Mantissa}})
	return nil
}

func (f *Fraction) UnmarshalKiln(r *kiln.Reader) error {
	r.BeginArray()
	f.Exponent, f.Mantissa = r.Int(), r.Int()
	r.EndArray()
	return nil
}
