// Package json reads and writes JSON with the results of encoding/json in Go
// 1.26, several times faster. It has that package's whole API, so changing the
// import is enough; "go tool kiln gen" then makes it faster still.
//
// Tags, marshal methods and the treatment of each Go type are as documented
// for [encoding/json.Marshal] and [encoding/json.Unmarshal]. The few deliberate
// differences are listed in docs/json.md.
package json

import (
	"bytes"
	stdjson "encoding/json"

	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// These are the standard library's own types, so values pass freely between the two packages.
type (
	// Marshaler is a type that writes its own JSON.
	Marshaler = stdjson.Marshaler
	// Unmarshaler is a type that reads its own JSON. It must copy what it keeps.
	Unmarshaler = stdjson.Unmarshaler
	// RawMessage is a value kept as JSON text.
	RawMessage = stdjson.RawMessage
	// Number is a number kept as its text.
	Number = stdjson.Number
	// Token is a Delim, bool, float64, Number, string or nil.
	Token = stdjson.Token
	// Delim is one of [ ] { }.
	Delim = stdjson.Delim
)

var defaults = Options{}.sealed()

func init() { defaults.Pin() }

// Marshal returns the JSON of v.
func Marshal(v any) ([]byte, error) { return defaults.Append(nil, nil, v) }

// Append appends the JSON of v to dst. On an error it returns dst as it came.
// It allocates nothing if dst has room, and may use all of that room as working space.
func Append(dst []byte, v any) ([]byte, error) { return defaults.Append(dst, nil, v) }

// MarshalIndent is like Marshal, with each element and member on a line of its
// own. A line starts with prefix, and one indent for each level of nesting.
func MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	c := defaults
	c.Writer.Layout, c.SmallWriting = json.Layout{Indented: true, Prefix: prefix, Indent: indent}, nil
	return c.Append(nil, nil, v)
}

// Unmarshal decodes data into the value that v points to, which never points
// back into data. Malformed input leaves that value as it was. After a type
// mismatch the other fields are still decoded, and the first error is returned.
func Unmarshal(data []byte, v any) error { return defaults.Unmarshal(data, nil, v) }

// Valid reports whether data is one well-formed value.
func Valid(data []byte) bool { return syntax.Valid(data, limit.TextDepth) }

// Compact appends src to dst without the white space between its tokens.
func Compact(dst *bytes.Buffer, src []byte) error {
	if err := json.CheckSyntax(src, &publicErrors); err != nil {
		return err
	}
	dst.Grow(len(src))
	dst.Write(syntax.AppendCompact(dst.AvailableBuffer(), src, false))
	return nil
}

// Indent appends src to dst, laid out as by [MarshalIndent]. White space
// before the value is dropped, and white space after it is kept.
func Indent(dst *bytes.Buffer, src []byte, prefix, indent string) error {
	if err := json.CheckSyntax(src, &publicErrors); err != nil {
		return err
	}
	dst.Grow(2 * len(src))
	dst.Write(syntax.AppendIndent(dst.AvailableBuffer(), src, prefix, indent))
	return nil
}

// HTMLEscape appends src to dst with <, >, &, U+2028 and U+2029 escaped, so
// that it can stand inside a script element.
func HTMLEscape(dst *bytes.Buffer, src []byte) {
	dst.Grow(len(src))
	dst.Write(syntax.AppendHTMLEscaped(dst.AvailableBuffer(), src))
}
