package json_test

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/kiln/kiln/json"
)

func ExampleValues() {
	type Event struct{ ID int }
	lines := strings.NewReader(`{"ID": 1}
{"ID": "two"}
{"ID": 3}
`)
	for event, err := range json.Values[Event](lines) {
		if err != nil {
			fmt.Println(err)
			continue // the loop ends by itself if nothing more can be read
		}
		fmt.Println(event.ID)
	}
	// Output:
	// 1
	// json: cannot unmarshal string into Go struct field Event.ID of type int (record 2, line 2, column 8, at ID)
	// 3
}

func ExampleElements() {
	type Order struct{ Price float64 }
	body := strings.NewReader(`{"page": 1, "data": {"orders": [{"Price": 9.5}, {"Price": 20}]}}`)
	for order, err := range json.Elements[Order](body, "data", "orders") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(order.Price)
	}
	// Output:
	// 9.5
	// 20
}

func ExampleEncodeSeq() {
	e := json.Options{Indent: "  "}.NewEncoder(os.Stdout)
	if err := json.EncodeSeq(e, slices.Values([]string{"Oslo", "Lima"})); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [
	//   "Oslo",
	//   "Lima"
	// ]
}

func ExampleCodec_Values_workers() {
	type Event struct{ ID int }
	events := json.For[Event](json.Options{Workers: runtime.GOMAXPROCS(0)})
	for event, err := range events.Values(strings.NewReader("{\"ID\":1}\n{\"ID\":2}\n{\"ID\":3}\n")) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.ID)
	}
	// Output:
	// 1
	// 2
	// 3
}

type writeCounter int

func (c *writeCounter) Write(p []byte) (int, error) {
	*c++
	return len(p), nil
}

func ExampleOptions_writeInPieces() {
	var writes writeCounter
	if err := (json.Options{WriteInPieces: true}).NewEncoder(&writes).Encode(make([]int, 100_000)); err != nil {
		log.Fatal(err)
	}
	fmt.Println("several writes:", writes > 1)
	// Output: several writes: true
}
