package simple_test

import (
	"bytes"
	"fmt"
	"log"
	"slices"

	"github.com/kiln/kiln/simple"
)

func ExampleValues() {
	var stream bytes.Buffer
	e := simple.NewEncoder(&stream)
	for _, v := range []any{1, "two", 3} {
		if err := e.Encode(v); err != nil {
			log.Fatal(err)
		}
	}
	for n, err := range simple.Values[int](&stream) {
		fmt.Println(n, err)
	}
	// Output:
	// 1 <nil>
	// 0 simple: cannot decode a string into int (record 2, offset 2)
	// 3 <nil>
}

func ExampleElements() {
	data, err := simple.Marshal(map[string]any{"page": 1, "cities": []string{"Oslo", "Lima"}})
	if err != nil {
		log.Fatal(err)
	}
	for city, err := range simple.Elements[string](bytes.NewReader(data), "cities") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(city)
	}
	// Output:
	// Oslo
	// Lima
}

func ExampleEncodeSeq() {
	var out bytes.Buffer
	if err := simple.EncodeSeq(simple.NewEncoder(&out), slices.Values([]bool{true, false})); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n", out.Bytes())
	// Output: e9 02 03 02
}
