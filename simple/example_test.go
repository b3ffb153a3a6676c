package simple_test

import (
	"fmt"

	"github.com/kiln/kiln/simple"
)

func Example() {
	type Point struct {
		X     int    `json:"x"`
		Label string `simple:"l,omitempty" json:"label"`
	}
	data, err := simple.Marshal(Point{X: 1, Label: "a"})
	fmt.Printf("% x %v\n", data, err)

	var p Point
	err = simple.Unmarshal(data, &p)
	fmt.Println(p, err)
	// Output:
	// f1 02 d9 01 78 08 01 d9 01 6c d9 01 61 <nil>
	// {1 a} <nil>
}

func ExampleFor() {
	type Size struct {
		_             struct{} `kiln:",toarray"`
		Width, Height int
	}
	sizes := simple.For[Size](simple.Options{})
	buffer := make([]byte, 0, 64)
	buffer, err := sizes.Append(buffer, &Size{Width: 3, Height: 4})
	fmt.Printf("% x %v\n", buffer, err)
	// Output: e9 02 08 03 08 04 <nil>
}
