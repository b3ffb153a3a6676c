package xml

import (
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln/internal/format/xml"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

func init() {
	schema.DeclareMethod(schema.MarshalKilnXML, reflect.TypeFor[Marshaler]())
	wire.Own.MarshalXML = func(v any, w *wire.Writer, start StartElement) error {
		return v.(Marshaler).MarshalXML(&Encoder{xml.MethodEncoder(w, standardize)}, start)
	}
}

// An Encoder writes values and tokens to a stream. What cannot be encoded adds nothing
// to it. Once the writer has failed, every call returns its error.
type Encoder struct{ stream *xml.Encoder }

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return &Encoder{xml.NewEncoder(w, &defaults)} }

// Indent lays later output out as [MarshalIndent] does. Two empty strings turn that off.
func (e *Encoder) Indent(prefix, indent string) { e.stream.Indent(prefix, indent) }

// Encode writes v, after any tokens that are buffered, in one call of Write.
func (e *Encoder) Encode(v any) error { return e.stream.Encode(v, nil) }

// EncodeElement is Encode, with start as the start tag of v's element.
func (e *Encoder) EncodeElement(v any, start StartElement) error { return e.stream.Encode(v, &start) }

// EncodeToken adds a token, and fails if that would make the XML malformed.
// Tokens are buffered until Flush, Close or Encode is called.
func (e *Encoder) EncodeToken(t Token) error { return e.stream.EncodeToken(t) }

// Flush sends what is buffered.
func (e *Encoder) Flush() error { return e.stream.Flush() }

// Close sends what is buffered, and reports an element that a token has left open. It does not close the writer.
func (e *Encoder) Close() error { return e.stream.Close() }

// EncodeSeq writes items as [Encoder.Encode] writes a slice of them, one element after
// another, and sends them in pieces as it goes. Put tokens around it for the element that holds
// them. If an item cannot be encoded, those before it are written whole and the error is returned.
func EncodeSeq[T any](e *Encoder, items iter.Seq[T]) error { return xml.EncodeSeq(e.stream, items) }
