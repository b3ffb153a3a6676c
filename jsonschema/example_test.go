package jsonschema_test

import (
	"fmt"
	"log"

	"github.com/kiln/kiln/jsonschema"
)

func ExampleFor() {
	type Search struct {
		Query string   `json:"query"`
		Limit uint8    `json:"limit" kiln:",default=10"`
		Tags  []string `json:"tags,omitempty"`
	}
	schema, err := jsonschema.For[Search](jsonschema.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", schema)
	// Output:
	// {
	//   "$schema": "https://json-schema.org/draft/2020-12/schema",
	//   "title": "Search",
	//   "type": "object",
	//   "properties": {
	//     "query": {"type": "string"},
	//     "limit": {"type": "integer", "minimum": 0, "maximum": 255, "default": 10},
	//     "tags": {"type": "array", "items": {"type": "string"}}
	//   },
	//   "required": ["query", "limit"],
	//   "additionalProperties": false
	// }
}
