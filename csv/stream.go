package csv

import (
	"io"
	"iter"

	"github.com/kiln/kiln/internal/format/csv"
)

// An Encoder writes one table to a stream, row by row. It buffers, so it must be flushed at the end.
type Encoder struct{ stream csv.Encoder }

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return newEncoder(w, defaults) }

func newEncoder(w io.Writer, c *csv.Config) *Encoder {
	e := new(Encoder)
	e.stream.Init(w, c)
	return e
}

// Encode adds a row or a slice of rows, after the header if they are the first. If v cannot
// be encoded, it adds nothing. Once the writer has failed, every call returns its error.
func (e *Encoder) Encode(v any) error { return e.stream.Encode(v) }

// Flush writes the rows that are still in the buffer.
func (e *Encoder) Flush() error { return e.stream.Flush() }

// EncodeSeq adds items as rows, up to one that cannot be encoded, and flushes. With no items, the table still gets its header.
func EncodeSeq[T any](e *Encoder, items iter.Seq[T]) error { return csv.EncodeSeq(&e.stream, items) }

// A Decoder reads one table from a stream, and holds one row at a time. It reads
// beyond the row that it returns, but waits for more input only to settle a doubt.
type Decoder struct{ stream *csv.Decoder }

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader) *Decoder { return &Decoder{csv.NewDecoder(r, defaults)} }

// Decode reads the next row into the struct that v points to, or all the rest into a slice.
// Fields without a column stay as they are. It returns io.EOF at a clean end. After a row
// that only does not fit v, or has the wrong number of cells, the next can still be read.
func (d *Decoder) Decode(v any) error { return d.stream.Decode(v) }

// InputOffset returns the number of bytes up to the line break of the last row that has been read
// with one. If that is less than the input's length at its end, the last row may have been cut off.
func (d *Decoder) InputOffset() int64 { return d.stream.InputOffset() }

// Values returns the rows of the table in r, each decoded into a zero T. It holds one at
// a time. A row that only does not fit T, or has the wrong number of cells, comes
// with an error, and iteration can go on; any other error is the last thing yielded.
func Values[T any](r io.Reader) iter.Seq2[T, error] { return csv.Values[T](defaults, r) }
