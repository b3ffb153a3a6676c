package easyjson

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
)

// A RawMessage is the text of one JSON value. An empty one is written as null.
type RawMessage []byte

// MarshalEasyJSON writes the text.
func (v *RawMessage) MarshalEasyJSON(w *jwriter.Writer) { w.Raw(*v, nil) }

// UnmarshalEasyJSON keeps a copy of the next value's text.
func (v *RawMessage) UnmarshalEasyJSON(l *jlexer.Lexer) { *v = bytes.Clone(l.Raw()) }

// MarshalJSON returns the text.
func (v RawMessage) MarshalJSON() ([]byte, error) {
	if !v.IsDefined() {
		v = RawMessage("null")
	}
	return v, nil
}

// UnmarshalJSON keeps a copy of data.
func (v *RawMessage) UnmarshalJSON(data []byte) error {
	*v = append(RawMessage{}, data...)
	return nil
}

// IsDefined reports whether there is any text.
func (v *RawMessage) IsDefined() bool { return len(*v) != 0 }

// UnknownFieldsProxy, embedded in a struct, keeps the members for which the
// struct has no field, and writes them again after its fields.
type UnknownFieldsProxy struct {
	members map[string]RawMessage
}

// UnmarshalUnknown keeps a copy of one member.
func (s *UnknownFieldsProxy) UnmarshalUnknown(in *jlexer.Lexer, key string) {
	if s.members == nil {
		s.members = map[string]RawMessage{}
	}
	s.members[strings.Clone(key)] = bytes.Clone(in.Raw())
}

// MarshalUnknowns writes the members, sorted by key.
func (s UnknownFieldsProxy) MarshalUnknowns(out *jwriter.Writer, first bool) {
	if len(s.members) == 0 {
		return
	}
	for i, key := range slices.Sorted(maps.Keys(s.members)) {
		if i > 0 || !first {
			out.RawByte(',')
		}
		out.String(key)
		out.RawByte(':')
		out.Raw(s.members[key], nil)
	}
}
