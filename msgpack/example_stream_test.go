package msgpack_test

import (
	"bytes"
	"fmt"
	"log"
	"slices"

	"github.com/kiln/kiln/msgpack"
)

func ExampleValues() {
	var stream bytes.Buffer
	e := msgpack.NewEncoder(&stream)
	for _, v := range []any{1, "two", 3} {
		if err := e.Encode(v); err != nil {
			log.Fatal(err)
		}
	}
	for n, err := range msgpack.Values[int](&stream) {
		fmt.Println(n, err)
	}
	// Output:
	// 1 <nil>
	// 0 msgpack: cannot decode a string into int (record 2, offset 1)
	// 3 <nil>
}

func ExampleElements() {
	data, err := msgpack.Marshal(map[string]any{"page": 1, "cities": []string{"Oslo", "Lima"}})
	if err != nil {
		log.Fatal(err)
	}
	for city, err := range msgpack.Elements[string](bytes.NewReader(data), "cities") {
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
	if err := msgpack.EncodeSeq(msgpack.NewEncoder(&out), slices.Values([]bool{true, false})); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n", out.Bytes())
	// Output: 92 c3 c2
}
