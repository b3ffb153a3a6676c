//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json/v2"
)

type Order struct {
	ID    int      `json:"id"`
	Items []string `json:"items"`
}

func Example() {
	data, _ := json.Marshal(Order{ID: 7})
	fmt.Println(string(data))

	err := json.Unmarshal([]byte(`{"id":7,"items":["tea",2]}`), new(Order))
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		fmt.Println(mismatch.JSONPointer, mismatch.ByteOffset, mismatch.GoType)
	}
	// Output:
	// {"id":7,"items":[]}
	// /items/1 23 string
}

func ExampleFor() {
	orders := json.For[Order](json.RejectUnknownMembers(true)).WithLimits(kiln.Limits{MaxBytes: 1 << 20})

	err := orders.Unmarshal([]byte(`{"ID":7}`), new(Order))
	fmt.Println(errors.Is(err, json.ErrUnknownName))
	// Output: true
}

func ExampleElements() {
	input := strings.NewReader(`{"page":1,"orders":[{"id":1},{"id":2}]}`)
	for order, err := range json.Elements[Order](input, "orders") {
		fmt.Println(order.ID, err)
	}
	// Output:
	// 1 <nil>
	// 2 <nil>
}
