// Package xml reads and writes XML with the results of encoding/xml in Go 1.26,
// several times faster. For most programs changing the import is enough;
// "go tool kiln gen -formats xml" then makes it faster still.
//
// Tags, marshal methods and the treatment of each Go type are as documented for
// [encoding/xml.Marshal] and [encoding/xml.Unmarshal]. Documents in every encoding
// that golang.org/x/text knows are read. No entity that a DTD declares is ever
// expanded or fetched. The deliberate differences are listed in docs/xml.md.
//
// A [Decoder] also reads sloppy feeds and most HTML, within the same limits:
//
//	d := xml.NewDecoder(r)
//	d.Strict, d.AutoClose, d.Entity = false, xml.HTMLAutoClose, xml.HTMLEntity
//	err := d.Decode(&feed)
package xml

import (
	stdxml "encoding/xml"
	"io"

	"github.com/kiln/kiln/internal/format/xml"
)

// Header is a declaration to write before the output of [Marshal], which adds none.
const Header = stdxml.Header

// These are the standard library's own tables, for the fields of a [Decoder].
var (
	// HTMLAutoClose names the elements of HTML 4 that have no end tag.
	HTMLAutoClose = stdxml.HTMLAutoClose
	// HTMLEntity has the entities of HTML 4.
	HTMLEntity = stdxml.HTMLEntity
)

// These are the standard library's own types, so values pass freely between the two packages.
type (
	// A Name is a local name and the URL of its namespace.
	Name = stdxml.Name
	// An Attr is an attribute.
	Attr = stdxml.Attr
	// A Token is a StartElement, EndElement, CharData, Comment, ProcInst or Directive.
	Token = stdxml.Token
	// A StartElement is a start tag.
	StartElement = stdxml.StartElement
	// An EndElement is an end tag.
	EndElement = stdxml.EndElement
	// CharData is text, with its references replaced.
	CharData = stdxml.CharData
	// A Comment is the text between <!-- and -->.
	Comment = stdxml.Comment
	// A ProcInst is a processing instruction.
	ProcInst = stdxml.ProcInst
	// A Directive is the text between <! and >.
	Directive = stdxml.Directive
	// A TokenReader is a source of tokens, as a [Decoder] is.
	TokenReader = stdxml.TokenReader
	// MarshalerAttr is a type that writes itself as an attribute.
	MarshalerAttr = stdxml.MarshalerAttr
	// UnmarshalerAttr is a type that reads itself from an attribute.
	UnmarshalerAttr = stdxml.UnmarshalerAttr
)

// Marshaler is a type that writes itself as any number of elements.
// An [encoding/xml.Marshaler] is called just the same.
type Marshaler interface {
	MarshalXML(e *Encoder, start StartElement) error
}

// Unmarshaler is a type that reads one element, all of it, into itself.
// An [encoding/xml.Unmarshaler] is called just the same.
type Unmarshaler interface {
	UnmarshalXML(d *Decoder, start StartElement) error
}

var defaults = new(Options).config()

func init() { defaults.Pin() }

// Marshal returns the XML of v.
func Marshal(v any) ([]byte, error) { return defaults.Append(nil, nil, v) }

// Append appends the XML of v to dst. On an error it returns dst as it came.
// It allocates nothing if dst has room, and may use all of that room as working space.
func Append(dst []byte, v any) ([]byte, error) { return defaults.Append(dst, nil, v) }

// MarshalIndent is like Marshal, with each element on a line of its own. A line
// starts with prefix, and one indent for each level of nesting.
func MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	c := defaults
	c.Writer.Prefix, c.Writer.Indent = prefix, indent
	return c.Append(nil, nil, v)
}

// Unmarshal decodes the first element of data into the value that v points to, which
// never points back into data. It returns io.EOF if there is no element. Malformed input
// leaves that value as it was. After any other fault in the input the other fields are
// still decoded, and the first error is returned.
func Unmarshal(data []byte, v any) error { return xml.Unmarshal(&defaults, data, nil, v) }

// CopyToken returns a token whose bytes and attributes are its own.
func CopyToken(t Token) Token { return stdxml.CopyToken(t) }

// EscapeText writes text to w as it would stand in an element or an attribute.
func EscapeText(w io.Writer, text []byte) error { return stdxml.EscapeText(w, text) }

// Escape is [EscapeText] without the error.
func Escape(w io.Writer, text []byte) { stdxml.Escape(w, text) }
