package xml

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// pieceSize is how much output of tokens or of a sequence is held before it is sent.
const pieceSize = 64 << 10

// An Encoder writes values and tokens to a stream.
type Encoder struct {
	writer *wire.Writer
	// w is nil inside a MarshalXML method, whose output is part of another value's.
	w      io.Writer
	wrap   Wrap
	err    error
	closed bool
}

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer, c *Config) *Encoder {
	return &Encoder{writer: new(wire.NewWriter(c.Engine, c.Writer.EncodeOptions)), w: w, wrap: c.Writer.wrap, err: c.Err}
}

// MethodEncoder returns the encoder for a MarshalXML method.
func MethodEncoder(writer *wire.Writer, wrap Wrap) *Encoder {
	return &Encoder{writer: writer, wrap: wrap}
}

// Indent sets the layout of later output.
func (e *Encoder) Indent(prefix, indent string) { e.writer.Indent(prefix, indent) }

// Encode writes v, with start as its start tag unless that is nil, and flushes.
func (e *Encoder) Encode(v any, start *xml.StartElement) error {
	if e.err != nil {
		return e.err
	}
	if err := e.writer.Value(v, start); err != nil {
		return e.wrap(err)
	}
	return e.Flush()
}

// EncodeToken adds a token to the buffer.
func (e *Encoder) EncodeToken(t xml.Token) error {
	if e.err != nil {
		return e.err
	}
	if err := e.writer.Token(t); err != nil {
		return e.wrap(err)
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

// Close sends what is buffered, and reports an element that a token has left open.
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

// EncodeSeq writes items one after another, in pieces. Those before one that fails are written whole.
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
			return e.wrap(err)
		}
		if err := e.flushIfDue(); err != nil {
			return err
		}
	}
	return e.Flush()
}
