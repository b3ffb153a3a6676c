package binc_test

import (
	"fmt"

	"github.com/kiln/kiln/binc"
)

func Example() {
	type Point struct {
		X     int    `json:"x"`
		Label string `binc:"l,omitempty" json:"label"`
	}
	data, err := binc.Marshal(Point{X: 1, Label: "a"})
	fmt.Printf("% x %v\n", data, err)

	var p Point
	err = binc.Unmarshal(data, &p)
	fmt.Println(p, err)
	// Output:
	// 76 45 78 90 45 6c 45 61 <nil>
	// {1 a} <nil>
}

func ExampleOptions_symbols() {
	readings := make([]struct{ Temperature int }, 100)
	plain, _ := binc.Marshal(readings)
	short, _ := binc.Options{Symbols: true}.Marshal(readings)
	fmt.Println(len(plain), len(short), binc.Unmarshal(short, &readings))
	// Output: 1402 414 <nil>
}
