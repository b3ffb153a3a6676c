package xml

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

func init() {
	schema.DeclareMethod(schema.MarshalKilnXML, reflect.TypeFor[Marshaler]())
	wire.Own.MarshalXML = func(v any, w *wire.Writer, start StartElement) error {
		return v.(Marshaler).MarshalXML(&Encoder{writer: w}, start)
	}
}

// pieceSize is how much output of tokens or of a sequence is held before it is sent.
const pieceSize = 64 << 10

// An Encoder writes values and tokens to a stream. What cannot be encoded adds nothing
// to it. Once the writer has failed, every call returns its error.
type Encoder struct {
	writer *wire.Writer
	// w is nil inside a MarshalXML method, whose output is part of another value's.
	w      io.Writer
	err    error
	closed bool
}

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return newEncoder(w, defaults) }

func newEncoder(w io.Writer, c config) *Encoder {
	return &Encoder{writer: new(wire.NewWriter(c.engine, c.encoding)), w: w, err: c.err}
}

// Indent lays later output out as [MarshalIndent] does. Two empty strings turn that off.
func (e *Encoder) Indent(prefix, indent string) { e.writer.Indent(prefix, indent) }

// Encode writes v, after any tokens that are buffered, in one call of Write.
func (e *Encoder) Encode(v any) error { return e.encode(v, nil) }

// EncodeElement is Encode, with start as the start tag of v's element.
func (e *Encoder) EncodeElement(v any, start StartElement) error { return e.encode(v, &start) }

func (e *Encoder) encode(v any, start *StartElement) error {
	if e.err != nil {
		return e.err
	}
	if err := e.writer.Value(v, start); err != nil {
		return standardize(err)
	}
	return e.Flush()
}

// EncodeToken adds a token, and fails if that would make the XML malformed.
// Tokens are buffered until Flush, Close or Encode is called.
func (e *Encoder) EncodeToken(t Token) error {
	if e.err != nil {
		return e.err
	}
	if err := e.writer.Token(t); err != nil {
		return standardize(err)
	}
	return e.flushIfDue()
}

func (e *Encoder) flushIfDue() error {
	if len(e.writer.Pending()) < pieceSize {
		return nil
	}
	return e.Flush()
}

// Flush sends what is buffered.
func (e *Encoder) Flush() error {
	if e.w == nil || e.closed {
		return nil
	}
	if pending := e.writer.Pending(); len(pending) > 0 && e.err == nil {
		e.err = call.Write(e.w, pending)
	}
	e.writer.Sent()
	return e.err
}

// Close sends what is buffered, and reports an element that a token has left open. It does not close the writer.
func (e *Encoder) Close() error {
	if e.closed {
		return nil
	}
	err := e.Flush()
	e.closed = true
	if err != nil {
		return err
	}
	e.err = &kiln.Error{Kind: kiln.KindUsage, Err: errors.New("use of closed Encoder")}
	if name := e.writer.Unclosed(); name != "" {
		return &kiln.Error{Kind: kiln.KindUsage, Err: fmt.Errorf("unclosed tag <%s>", name)}
	}
	return nil
}

// EncodeSeq writes items as [Encoder.Encode] writes a slice of them, one element after
// another, and sends them in pieces as it goes. Put tokens around it for the element that holds
// them. If an item cannot be encoded, those before it are written whole and the error is returned.
func EncodeSeq[T any](e *Encoder, items iter.Seq[T]) error {
	if e.err != nil {
		return e.err
	}
	var item T
	var count int64
	for item = range items {
		count++
		if err := e.writer.Value(&item, nil); err != nil {
			err.Record = count
			if e.Flush() != nil {
				return e.err
			}
			return standardize(err)
		}
		if err := e.flushIfDue(); err != nil {
			return err
		}
	}
	return e.Flush()
}
