package cbor_test

import (
	"fmt"

	"github.com/kiln/kiln/cbor"
)

func Example() {
	type Point struct {
		X     int    `json:"x"`
		Label string `cbor:"l,omitempty" json:"label"`
	}
	data, err := cbor.Marshal(Point{X: 1, Label: "a"})
	fmt.Printf("% x %v\n", data, err)

	var p Point
	err = cbor.Unmarshal(data, &p)
	fmt.Println(p, err)
	// Output:
	// a2 61 78 01 61 6c 61 61 <nil>
	// {1 a} <nil>
}

func ExampleOptions_canonical() {
	type Key struct {
		Curve int     `cbor:"-1,keyasint"`
		Scale float64 `cbor:"2,keyasint"`
	}
	data, err := cbor.Options{Canonical: true}.Marshal(Key{Curve: 6, Scale: 1.5})
	fmt.Printf("% x %v\n", data, err)
	// Output: a2 02 f9 3e 00 20 06 <nil>
}

func ExampleTag() {
	data, _ := cbor.Marshal(cbor.Tag{Number: 32, Content: "https://example.com/"})

	var v any
	var text string
	fmt.Println(cbor.Unmarshal(data, &v), cbor.Unmarshal(data, &text))
	fmt.Printf("%+v\n%s\n", v, text)
	// Output:
	// <nil> <nil>
	// {Number:32 Content:https://example.com/}
	// https://example.com/
}
