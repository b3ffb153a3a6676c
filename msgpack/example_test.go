package msgpack_test

import (
	"fmt"
	"net/netip"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/msgpack"
)

func Example() {
	type Point struct {
		X     int    `json:"x"`
		Label string `msgpack:"l,omitempty" json:"label"`
	}
	data, err := msgpack.Marshal(Point{X: 1, Label: "a"})
	fmt.Printf("% x %v\n", data, err)

	var p Point
	err = msgpack.Unmarshal(data, &p)
	fmt.Println(p, err)
	// Output:
	// 82 a1 78 01 a1 6c a1 61 <nil>
	// {1 a} <nil>
}

func ExampleOptions_extensions() {
	options := msgpack.Options{Extensions: []kiln.Extension{
		kiln.Ext(7, func(a netip.Addr) (string, error) { return a.String(), nil }, netip.ParseAddr),
	}}
	data, _ := options.Marshal(netip.IPv6Loopback())

	var known, unknown any
	fmt.Println(options.Unmarshal(data, &known), msgpack.Unmarshal(data, &unknown))
	fmt.Printf("%T %[1]v\n%+v\n", known, unknown)
	// Output:
	// <nil> <nil>
	// netip.Addr ::1
	// {Tag:7 Data:[163 58 58 49]}
}

func ExampleRawMessage() {
	data, _ := msgpack.Marshal(map[string]any{"Kind": "sum", "Body": []int{1, 2}})

	var envelope struct {
		Kind string
		Body msgpack.RawMessage
	}
	err := msgpack.Unmarshal(data, &envelope)
	fmt.Printf("%s % x %v\n", envelope.Kind, envelope.Body, err)
	// Output: sum 92 01 02 <nil>
}
