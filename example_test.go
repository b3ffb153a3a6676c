package kiln_test

import (
	"fmt"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/json"
)

func Example_required() {
	var user struct {
		ID    int    `json:"id" kiln:",required"`
		Email string `json:"email" kiln:",required"`
		Name  string `json:"name"`
	}
	err := json.Unmarshal([]byte(`{"name":"Ada"}`), &user)
	fmt.Println(err)
	// Output: json: missing required fields "id", "email" (line 1, column 1)
}

func Example_default() {
	var server struct {
		Port    int           `json:"port" kiln:",default=8080"`
		Retries int           `json:"retries" kiln:",default=3"`
		Timeout time.Duration `json:"timeout" kiln:",default=30s"`
	}
	err := json.Unmarshal([]byte(`{"retries":0}`), &server)
	fmt.Printf("%+v %v\n", server, err)
	// Output: {Port:8080 Retries:0 Timeout:30s} <nil>
}

func Example_unknown() {
	var item struct {
		Count int            `json:"count"`
		Rest  map[string]any `json:"-" kiln:",unknown"`
	}
	if err := json.Unmarshal([]byte(`{"colour":"red","count":1}`), &item); err != nil {
		panic(err)
	}
	item.Count++
	data, err := json.Marshal(&item)
	fmt.Println(string(data), err)
	// Output: {"count":2,"colour":"red"} <nil>
}

func Example_format() {
	at := time.Date(2024, time.March, 9, 12, 0, 0, 0, time.UTC)
	data, err := json.Marshal(struct {
		Seen time.Time     `kiln:",format=unixmilli"`
		Due  time.Time     `kiln:",format='Jan 2, 2006'"`
		Wait time.Duration `kiln:",format=string"`
		Hash [2]byte       `kiln:",format=hex"`
	}{at, at, 90 * time.Second, [2]byte{0xca, 0xfe}})
	fmt.Println(string(data), err)
	// Output: {"Seen":1709985600000,"Due":"Mar 9, 2024","Wait":"1m30s","Hash":"cafe"} <nil>
}

func Example_intern() {
	var lines []struct {
		Level   string `kiln:",intern"` // equal values share their memory
		Message string `kiln:",nocopy"` // may point into input
	}
	input := []byte(`[{"Level":"info","Message":"up"},{"Level":"info","Message":"down"}]`)
	err := json.Unmarshal(input, &lines)
	fmt.Println(lines, err)
	// Output: [{info up} {info down}] <nil>
}

func Example_recycle() {
	type Request struct {
		Path string
		Tags []string
	}
	requests := json.For[Request](json.Options{Recycle: true, ZeroCopy: true})
	var request Request
	for _, input := range []string{`{"Path":"/a","Tags":["x","y"]}`, `{"Path":"/b"}`} {
		// Absent members would keep their old values, so clear all but the memory.
		clear(request.Tags)
		request = Request{Tags: request.Tags[:0]}
		err := requests.Unmarshal([]byte(input), &request)
		fmt.Println(request, err)
	}
	// Output:
	// {/a [x y]} <nil>
	// {/b []} <nil>
}

func Example_shareBlocks() {
	// The names of many small messages are cut from one block.
	names := json.For[[]string](json.Options{ShareBlocks: true})
	for _, message := range []string{`["red","ruby"]`, `["teal"]`} {
		var list []string
		err := names.Unmarshal([]byte(message), &list)
		fmt.Println(list, err)
	}
	// Output:
	// [red ruby] <nil>
	// [teal] <nil>
}

func ExampleLimits() {
	strict := json.Options{Limits: kiln.Limits{MaxDepth: 2, MaxBytes: 16, MaxMemory: 1000}}
	var pages [][100]int64
	for _, input := range []string{`[[[1]]]`, `[[1, 2, 3, 4, 5, 6]]`, `[[],[]]`} {
		fmt.Println(strict.Unmarshal([]byte(input), &pages))
	}
	// Output:
	// invalid character '[' exceeded max depth: the value is nested deeper than Limits.MaxDepth (2) (line 1, column 3, at [0][0])
	// json: the value is longer than Limits.MaxBytes (16) (line 1, column 1)
	// json: the decoded value needs more than Limits.MaxMemory (1000 bytes) (line 1, column 5, at [1])
}

func ExampleOpt() {
	var patch struct {
		Name  kiln.Opt[string] `json:"name,omitzero"`
		Email kiln.Opt[string] `json:"email,omitzero"`
		Age   kiln.Opt[int]    `json:"age,omitzero"`
	}
	if err := json.Unmarshal([]byte(`{"name":"Ada","email":null}`), &patch); err != nil {
		panic(err)
	}
	fmt.Println(patch.Name.Get())
	fmt.Println(patch.Email.IsNull(), patch.Age.IsZero())

	patch.Name, patch.Age = kiln.Opt[string]{}, kiln.Some(0)
	data, err := json.Marshal(&patch)
	fmt.Println(string(data), err)
	// Output:
	// Ada true
	// true true
	// {"email":null,"age":0} <nil>
}

type (
	Payment interface{ isPayment() }
	Card    struct{ Last4 string }
	Voucher struct{ Code int }
)

func (Card) isPayment()    {}
func (Voucher) isPayment() {}

func init() {
	kiln.Union("method", map[string]Payment{"card": Card{}, "voucher": Voucher{}})
}

func ExampleUnion() {
	// At start-up:
	//	kiln.Union("method", map[string]Payment{"card": Card{}, "voucher": Voucher{}})
	data, err := json.Marshal([]Payment{Card{"4242"}})
	fmt.Println(string(data), err)

	var payment Payment
	err = json.Unmarshal([]byte(`{"Code":7,"method":"voucher"}`), &payment)
	fmt.Printf("%T%v %v\n", payment, payment, err)
	// Output:
	// [{"method":"card","Last4":"4242"}] <nil>
	// kiln_test.Voucher{7} <nil>
}

// Span is written as [from, to].
type Span struct{ from, to int64 }

func (s Span) MarshalKiln(w *kiln.Writer) error {
	w.BeginArray()
	w.Int(s.from)
	w.Int(s.to)
	w.EndArray()
	return nil
}

func (s *Span) UnmarshalKiln(r *kiln.Reader) error {
	if !r.Null() {
		r.BeginArray()
		s.from, s.to = r.Int(), r.Int()
		r.EndArray()
	}
	return nil
}

func ExampleMarshaler() {
	var span Span
	if err := json.Unmarshal([]byte(`[1, 5]`), &span); err != nil {
		panic(err)
	}
	data, err := cbor.Marshal(span)
	fmt.Printf("% x %v\n", data, err)
	// Output: 82 01 05 <nil>
}
