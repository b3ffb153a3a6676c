package json_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
)

type Book struct {
	Title     string   `json:"title"`
	PageCount int      `json:",omitempty"`
	Authors   []string `json:"authors"`
}

func ExampleMarshal() {
	data, err := json.Marshal(&Book{Title: "Emma", Authors: []string{"Austen"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", data)
	// Output: {"title":"Emma","authors":["Austen"]}
}

func ExampleAppend() {
	buffer := make([]byte, 0, 1024)
	for _, title := range []string{"Emma", "Ulysses"} {
		var err error
		if buffer, err = json.Append(buffer[:0], &Book{Title: title}); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\n", buffer)
	}
	// Output:
	// {"title":"Emma","authors":null}
	// {"title":"Ulysses","authors":null}
}

func ExampleUnmarshal() {
	var book Book
	if err := json.Unmarshal([]byte(`{"title": "Emma", "pagecount": 474}`), &book); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", book)
	// Output: {Title:Emma PageCount:474 Authors:[]}
}

func ExampleUnmarshal_error() {
	var books []Book
	err := json.Unmarshal([]byte(`[
  {"title": "Emma", "authors": ["Austen", 1815]}
]`), &books)
	if e, ok := errors.AsType[*kiln.Error](err); ok {
		fmt.Printf("%v at %d:%d: %s must be a %v\n", e.Kind, e.Line, e.Column, e.Path, e.Type)
	}
	// Output: type mismatch at 2:43: [0].authors[1] must be a string
}

func ExampleOptions() {
	options := json.Options{Indent: "  ", NilAsEmpty: true, Dialect: kiln.Dialect{Naming: kiln.SnakeCase}}
	if err := options.NewEncoder(os.Stdout).Encode(&Book{Title: "Emma", PageCount: 474}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {
	//   "title": "Emma",
	//   "page_count": 474,
	//   "authors": []
	// }
}

func ExampleFor() {
	strict := json.For[Book](json.Options{DisallowUnknownFields: true})
	var book Book
	fmt.Println(strict.Unmarshal([]byte(`{"titel": "Emma"}`), &book))
	// Output: json: unknown field "titel" (line 1, column 2, at titel)
}

func ExampleDecoder() {
	d := json.NewDecoder(strings.NewReader(`{"title": "Emma"} {"title": "Ulysses"}`))
	for {
		var book Book
		if err := d.Decode(&book); err == io.EOF {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(book.Title)
	}
	// Output:
	// Emma
	// Ulysses
}
