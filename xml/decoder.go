package xml

import (
	stdxml "encoding/xml"
	"errors"
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

func init() {
	wire.Own.Unmarshaler = reflect.TypeFor[Unmarshaler]()
	schema.DeclareMethod(schema.UnmarshalKilnXML, wire.Own.Unmarshaler)
	wire.Own.UnmarshalXML = func(v any, c *wire.Cursor, start StartElement) error {
		rules := c.Rules()
		d := &Decoder{Strict: rules.Strict, AutoClose: rules.AutoClose, Entity: rules.Entity, DefaultSpace: c.DefaultSpace(), cursor: c}
		return v.(Unmarshaler).UnmarshalXML(d, start)
	}
}

// A Decoder reads elements and tokens from a stream. It may read beyond those that it has returned.
// Malformed input, a limit on its length or depth, and a reader's error end the stream: every later call fails alike.
//
// Its fields can be changed between calls, but that has no effect within an UnmarshalXML method.
// From the first call of RawToken, or the first with Strict false or an Entity, encoding/xml makes the
// tokens, which is much slower. Then MaxBytes also bounds a token that is skipped, and MaxMemory the tokens of an element.
type Decoder struct {
	// Strict is true on a new Decoder. If it is false, an end tag also ends the elements that were left open
	// within its own, an attribute needs neither quotes nor a value, and a bad or unknown reference stays as text.
	Strict bool
	// AutoClose names, in any case, the elements that end right after their start tags if Strict is false.
	AutoClose []string
	// Entity has the text for each entity beyond XML's five. That text counts against MaxBytes and MaxMemory.
	// Over the whole stream, entities may add MaxBytes and 100 times the length of the input.
	Entity map[string]string
	// CharsetReader is [Options.CharsetReader].
	CharsetReader func(charset string, input io.Reader) (io.Reader, error)
	// DefaultSpace is the namespace of elements without a prefix, where the document declares none.
	DefaultSpace string

	// cursor takes the place of the stream inside an UnmarshalXML method.
	cursor *wire.Cursor
	stream *xml.Decoder
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader) *Decoder {
	return &Decoder{Strict: true, stream: xml.NewDecoder(r, &defaults)}
}

// NewTokenDecoder returns a decoder that reads the tokens of t, balances them and resolves their prefixes.
// They have no bytes, so innerxml stays empty, and an error has a path but no line.
// If t is a Decoder, that is returned. If it is encoding/xml's, the result starts with its fields and sets them.
func NewTokenDecoder(t TokenReader) *Decoder { return newTokenDecoder(t, &defaults) }

func newTokenDecoder(t TokenReader, c *xml.Config) *Decoder {
	if d, ok := t.(*Decoder); ok {
		return d
	}
	s := stdxml.NewTokenDecoder(t)
	return &Decoder{Strict: s.Strict, AutoClose: s.AutoClose, Entity: s.Entity, DefaultSpace: s.DefaultSpace, stream: xml.NewTokenDecoder(s, c)}
}

// current returns the stream, with the fields that the user may have set since the last call.
func (d *Decoder) current() *xml.Decoder {
	d.stream.In.Converter, d.stream.In.Namespaces.Default = d.CharsetReader, d.DefaultSpace
	if !d.Strict || len(d.Entity) > 0 || d.stream.Delegated() {
		d.delegate()
	}
	return d.stream
}

func (d *Decoder) delegate() {
	d.stream.Delegate(wire.Rules{Strict: d.Strict, AutoClose: d.AutoClose, Entity: d.Entity})
}

// Decode reads the next element into the value that v points to, as [Unmarshal] does.
// It returns io.EOF if the stream has no more.
func (d *Decoder) Decode(v any) error { return d.DecodeElement(v, nil) }

// DecodeElement is Decode for the element whose start [Decoder.Token] has returned. If start is nil, it is Decode.
func (d *Decoder) DecodeElement(v any, start *StartElement) error {
	if d.cursor == nil {
		return d.current().Decode(v, start)
	}
	if err := xml.CheckPointer(v); err != nil {
		return err
	}
	return d.cursor.Decode(v, start, standardize)
}

// Token returns the next token, or io.EOF at the end of the stream, or of the element that an
// UnmarshalXML method is to read. Tags are balanced, and names have their namespaces' URLs.
// The token's bytes are valid until the next call; [CopyToken] keeps them.
func (d *Decoder) Token() (Token, error) {
	if d.cursor != nil {
		return d.cursor.Token()
	}
	return d.current().Token()
}

// RawToken is like Token, but leaves prefixes as they are, and does not match end tags to start tags.
// It opens no element, so MaxDepth does not apply. An UnmarshalXML method cannot use it.
func (d *Decoder) RawToken() (Token, error) {
	if d.cursor != nil {
		return nil, &kiln.Error{Kind: kiln.KindUsage, Err: errors.New("xml: cannot use RawToken from UnmarshalXML method")}
	}
	d.delegate()
	return d.current().RawToken()
}

// Skip passes the rest of the innermost open element, however long that is.
func (d *Decoder) Skip() error {
	if d.cursor != nil {
		return d.cursor.Skip()
	}
	return d.current().Skip()
}

// InputOffset returns the number of bytes, in UTF-8, before the next token.
func (d *Decoder) InputOffset() int64 { return d.position().Offset }

// InputPos returns the line and the column, in characters, at which the next token starts. Both count from 1.
func (d *Decoder) InputPos() (line, column int) {
	at := d.position()
	return at.Lines + 1, at.Columns + 1
}

func (d *Decoder) position() place.Position {
	if d.cursor != nil {
		return d.cursor.Position()
	}
	return d.stream.In.Position()
}

// Values returns the outermost elements that follow each other in r, each decoded into
// a zero T. It holds one at a time. An element that only does not fit T, or that an unmarshal
// method refuses, comes with an error, and iteration can go on. Any other error is the last
// thing yielded. For a torn last element it holds a [kiln.TruncatedError].
func Values[T any](r io.Reader) iter.Seq2[T, error] { return For[T](Options{}).Values(r) }

// Elements is like [Values] for the elements that path leads to, in a document of any
// size. All else is checked and skipped. The path starts with the outermost element, and
// each step is a name as in a tag: "entry", or "http://www.w3.org/2005/Atom entry".
// Without a path, it returns every child of the outermost element.
func Elements[T any](r io.Reader, path ...string) iter.Seq2[T, error] {
	return For[T](Options{}).Elements(r, path...)
}
