package workload

import (
	"bytes"
	"encoding/json"
)

// Digest takes two members of each status in the twitter document, and skips the rest.
//
//kiln:generate
//easyjson:json
type Digest struct {
	Statuses []Headline `json:"statuses"`
}

type plainDigest Digest

// Headline is the part of a status that a digest keeps.
type Headline struct {
	ID   int64  `json:"id"`
	Text string `json:"text"`
}

// sortedKeys rewrites a document with its keys in alphabetical order, which is not that of its type's fields.
func sortedKeys(document func() ([]byte, error)) func() ([]byte, error) {
	return func() ([]byte, error) {
		data, err := document()
		if err != nil {
			return nil, err
		}
		var value any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		return json.Marshal(value)
	}
}
