package protobuf_test

import (
	"bytes"
	"fmt"

	"github.com/kiln/kiln/protobuf"
)

type Line struct {
	SKU      string `json:"sku" protobuf:"1"`
	Quantity int32  `json:"quantity" protobuf:"2"`
}

func Example() {
	data, err := protobuf.Marshal(&Line{SKU: "pot", Quantity: 2})
	fmt.Printf("%x %v\n", data, err)

	var line Line
	err = protobuf.Unmarshal(data, &line)
	fmt.Println(line, err)

	fmt.Println(protobuf.Unmarshal(append(data, data[:3]...), &line))
	// Output:
	// 0a03706f741002 <nil>
	// {pot 2} <nil>
	// protobuf: field 1 has a length of 3 bytes, but only 1 are left (offset 7, at sku)
}

func ExampleValues() {
	var log bytes.Buffer
	encoder := protobuf.NewEncoder(&log)
	for _, sku := range []string{"pot", "lid"} {
		if err := encoder.Encode(&Line{SKU: sku}); err != nil {
			fmt.Println(err)
		}
	}
	for line, err := range protobuf.Values[Line](&log) {
		fmt.Println(line.SKU, err)
	}
	// Output:
	// pot <nil>
	// lid <nil>
}
