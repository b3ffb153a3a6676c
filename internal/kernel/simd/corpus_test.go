package simd

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/kiln/kiln/internal/test/shareddata"
)

var corpusNames = []string{"twitter_status", "string_unicode", "synthea_fhir", "easyjson_example"}

// A corpusString is one string of a real document.
type corpusString struct {
	rest []byte // the document from after the opening quote
	size int    // the bytes up to the closing quote
	text string // the value
}

// corpusStrings returns the string values of a document that callers bring to
// the kernels: all but the short and plain ones.
func corpusStrings(tb testing.TB, name string) []corpusString {
	tb.Helper()
	document, err := os.ReadFile(shareddata.Path(tb, "corpus/"+name+".json"))
	if err != nil {
		tb.Fatal(err)
	}
	var found []corpusString
	for {
		start := bytes.IndexByte(document, '"')
		if start < 0 {
			return found
		}
		end := start + 1
		for ; document[end] != '"'; end++ {
			if document[end] == '\\' {
				end++
			}
		}
		s := corpusString{rest: document[start+1:], size: end - start - 1}
		if err := json.Unmarshal(document[start:end+1], &s.text); err != nil {
			tb.Fatal(err)
		}
		document = document[end+1:]
		isKey := bytes.HasPrefix(document, []byte(":"))
		if isShortAndPlain := s.size <= 16 && s.size == len([]rune(s.text)); !isKey && !isShortAndPlain {
			found = append(found, s)
		}
	}
}
