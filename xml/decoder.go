package xml

import (
	"io"
	"reflect"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml/engine"
	"github.com/kiln/kiln/internal/format/xml/input"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

func init() {
	wire.Own.Unmarshaler = reflect.TypeFor[Unmarshaler]()
	schema.DeclareMethod(schema.UnmarshalKilnXML, wire.Own.Unmarshaler)
	wire.Own.UnmarshalXML = func(v any, c *wire.Cursor, start StartElement) error {
		return v.(Unmarshaler).UnmarshalXML(&Decoder{cursor: c}, start)
	}
}

// A Decoder reads elements and tokens from a stream. It may read beyond those that it has returned.
// Malformed input, a limit on its length or depth, and a reader's error end the stream: every later call fails alike.
type Decoder struct {
	// CharsetReader is [Options.CharsetReader].
	CharsetReader func(charset string, input io.Reader) (io.Reader, error)
	// DefaultSpace is the namespace of elements without a prefix, where the document declares none.
	DefaultSpace string

	// cursor takes the place of all that follows, inside an UnmarshalXML method.
	cursor  *wire.Cursor
	config  *config
	reader  *input.Reader
	element input.Element
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader) *Decoder { return newDecoder(r, defaults) }

func newDecoder(r io.Reader, c config) *Decoder {
	c.decoding.MakeTransient()
	return &Decoder{CharsetReader: c.converter, config: &c, reader: input.NewReader(r, c.decoding.Limits)}
}

// applyFields passes on what the user may have set since the last call.
func (d *Decoder) applyFields() {
	d.reader.Converter, d.reader.Namespaces.Default = d.CharsetReader, d.DefaultSpace
}

// Decode reads the next element into the value that v points to, as [Unmarshal] does.
// It returns io.EOF if the stream has no more.
func (d *Decoder) Decode(v any) error { return d.DecodeElement(v, nil) }

// DecodeElement is Decode for the element whose start [Decoder.Token] has returned. If start is nil, it is Decode.
func (d *Decoder) DecodeElement(v any, start *StartElement) error {
	if d.cursor != nil {
		if err := engine.CheckPointer(v); err != nil {
			return err
		}
		return d.cursor.Decode(v, start, standardize)
	}
	t := d.config.engine.TypeOf(v)
	err := d.config.checkDestination(t, v)
	if err != nil {
		return err
	}
	d.applyFields()
	if start == nil {
		err = d.reader.Next(&d.element)
	} else {
		err = d.reader.Rest(&d.element, start)
	}
	if err != nil {
		return d.streamError(err)
	}
	switch failure := engine.DecodeElement(t, &d.element, v, &d.config.decoding).(type) {
	case *core.UserError:
		err = failure.Err
	case *kiln.Error:
		d.element.Place(failure)
		err = standardize(failure)
	}
	d.reader.Done(&d.element)
	return err
}

func (d *Decoder) streamError(err error) error {
	if own := d.reader.Own(err); own != nil {
		return standardize(own)
	}
	return err
}

// Token returns the next token, or io.EOF at the end of the stream, or of the element that an
// UnmarshalXML method is to read. Tags are balanced, and names have their namespaces' URLs.
// The token's bytes are valid until the next call; [CopyToken] keeps them.
func (d *Decoder) Token() (Token, error) {
	switch {
	case d.cursor != nil:
		return d.cursor.Token()
	case d.config.err != nil:
		return nil, d.config.err
	}
	d.applyFields()
	token, err := d.reader.Token()
	return token, d.streamError(err)
}

// Skip passes the rest of the innermost open element, however long that is.
func (d *Decoder) Skip() error {
	switch {
	case d.cursor != nil:
		return d.cursor.Skip()
	case d.config.err != nil:
		return d.config.err
	}
	d.applyFields()
	return d.streamError(d.reader.Skip())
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
	return d.reader.Position()
}
