// Package sample reads the JSON values that kiln bench measures on, and remembers where each stood.
package sample

import (
	"fmt"
	"iter"

	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// maxDepth is the default limit of package json.
const maxDepth = 10_000

// A Sample is one well-formed JSON value, without white space around it.
type Sample struct {
	File  string
	Start place.Position
	JSON  []byte
}

// Where spells the place of a byte of s as file:line:column.
func (s Sample) Where(offset int) string {
	at := s.Start.After(s.JSON[:min(offset, len(s.JSON))])
	return fmt.Sprintf("%s:%d:%d", s.File, at.Lines+1, at.Columns+1)
}

// part returns the value between two offsets of s.
func (s Sample) part(start, end int) Sample {
	return Sample{s.File, s.Start.After(s.JSON[:start]), s.JSON[start:end]}
}

// rest returns all that follows an offset, so that a long text's lines are counted only once.
func (s Sample) rest(offset int) Sample { return s.part(offset, len(s.JSON)) }

// IsArray reports whether s has [Sample.Elements].
func (s Sample) IsArray() bool { return s.JSON[0] == '[' }

// IsObject reports whether s has [Sample.Members].
func (s Sample) IsObject() bool { return s.JSON[0] == '{' }

// Elements yields the values in an array.
func (s Sample) Elements() iter.Seq[Sample] {
	return func(yield func(Sample) bool) {
		for rest := s.next(1); rest.JSON[0] != ']'; {
			end := syntax.SkipValue(rest.JSON, 0, maxDepth)
			if !yield(rest.part(0, end)) {
				return
			}
			rest = rest.next(end)
		}
	}
}

// Members yields the keys and values of an object.
func (s Sample) Members() iter.Seq2[string, Sample] {
	return func(yield func(string, Sample) bool) {
		for rest := s.next(1); rest.JSON[0] != '}'; {
			keyEnd := syntax.SkipString(rest.JSON, 0)
			start := syntax.SkipColon(rest.JSON, keyEnd)
			end := syntax.SkipValue(rest.JSON, start, maxDepth)
			if !yield(string(syntax.Text(rest.JSON[:keyEnd])), rest.part(start, end)) {
				return
			}
			rest = rest.next(end)
		}
	}
}

// next passes the white space and comma at an offset within an array or object.
func (s Sample) next(offset int) Sample {
	offset = syntax.SkipSpace(s.JSON, offset)
	if s.JSON[offset] == ',' {
		offset = syntax.SkipSpace(s.JSON, offset+1)
	}
	return s.rest(offset)
}
