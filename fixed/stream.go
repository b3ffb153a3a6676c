package fixed

import (
	"io"
	"iter"

	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/format/fixed"
)

// An Encoder writes values to a stream, one after another.
type Encoder struct{ stream fixed.Encoder }

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return &Encoder{fixed.NewEncoder(w, &defaults)} }

// Encode writes v in one call of Write, or nothing if v cannot be encoded.
// Once the writer has failed, every call returns its error.
func (e *Encoder) Encode(v any) error { return e.stream.Encode(v) }

// EncodeSeq writes what Encode would for a slice of the items, in pieces of about 32 KiB.
// If an error follows a piece that has been sent, the encoder returns it from then on.
func EncodeSeq[T any](e *Encoder, items iter.Seq[T]) error { return codec.EncodeSeq(&e.stream, items) }

// A Decoder reads values from a stream. Like binary.Read it reads no byte beyond a value, so others
// can read from the stream between its calls. Give it a bufio.Reader where small reads are slow.
type Decoder struct{ stream fixed.Decoder }

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader) *Decoder { return &Decoder{fixed.NewDecoder(r, defaults)} }

// Decode reads the next value into v, as [UnmarshalFirst] does. It returns io.EOF at
// a clean end and io.ErrUnexpectedEOF within a value. After a varint that only
// does not fit its field, the next value can still be read.
func (d *Decoder) Decode(v any) error { return d.stream.Decode(v) }

// InputOffset returns the number of bytes up to the end of the last whole value.
// After io.ErrUnexpectedEOF, that is where the good data ends.
func (d *Decoder) InputOffset() int64 { return d.stream.InputOffset() }

// Values returns the values that follow each other in r, each decoded into a zero T. It reads
// ahead, and holds one value at a time. A value with a varint that does not fit its field comes
// with an error, and iteration can go on; any other error is the last thing yielded.
// For a torn last value it holds a [kiln.TruncatedError].
func Values[T any](r io.Reader) iter.Seq2[T, error] { return For[T](Options{}).Values(r) }
