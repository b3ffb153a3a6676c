package json

import (
	"io"
	"iter"

	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/format/json"
)

// An Encoder writes values to a stream, one on a line.
type Encoder struct{ stream json.Encoder }

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return &Encoder{codec.NewEncoder(w, defaults.Writer, nil)} }

// Encode writes v and a newline in one call of Write, or nothing if v cannot
// be encoded. Once the writer has failed, every call returns its error.
func (e *Encoder) Encode(v any) error { return e.stream.Encode(v) }

// SetIndent lays later values out as [MarshalIndent] does. Two empty strings turn that off.
func (e *Encoder) SetIndent(prefix, indent string) {
	e.stream.Writer.Layout = json.LayoutOf(prefix, indent)
}

// SetEscapeHTML says whether <, > and & in strings are escaped, as they are by default.
func (e *Encoder) SetEscapeHTML(on bool) { e.stream.Writer.SetEscapeHTML(on) }

// EncodeSeq writes items as one array and a newline, in pieces as it goes. After an
// error part of the array may have been written, and if so every later call of e fails.
func EncodeSeq[T any](e *Encoder, items iter.Seq[T]) error { return codec.EncodeSeq(&e.stream, items) }

// A Decoder reads values from a stream, and holds one at a time. It may read
// beyond the value that it returns, but never waits for more than that value needs.
type Decoder struct{ stream json.Decoder }

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader) *Decoder { return newDecoder(r, &defaults) }

func newDecoder(r io.Reader, c *json.Config) *Decoder {
	d := new(Decoder)
	d.stream.Init(r, c)
	return d
}

// UseNumber sets [Options.UseNumber].
func (d *Decoder) UseNumber() { d.stream.Options().UseNumber = true }

// DisallowUnknownFields sets [Options.DisallowUnknownFields].
func (d *Decoder) DisallowUnknownFields() { d.stream.Options().DisallowUnknownFields = true }

// Buffered returns the input that has been read but not decoded. It is valid until the next call.
func (d *Decoder) Buffered() io.Reader { return d.stream.Buffered() }

// InputOffset returns the number of bytes up to the end of the last value or token returned.
func (d *Decoder) InputOffset() int64 { return d.stream.InputOffset() }

// Decode reads the next value into v, as [Unmarshal] does. It returns io.EOF at
// a clean end and io.ErrUnexpectedEOF within a value. After a value that only
// does not fit v, the next can still be read.
func (d *Decoder) Decode(v any) error { return d.stream.Decode(v) }

// More reports whether the current array or object has another element or member.
func (d *Decoder) More() bool { return d.stream.More() }

// Token returns the next bracket, key or scalar, and io.EOF at the end of the
// input. It checks that brackets match, and passes over commas and colons.
// Calls of Token and Decode can be mixed.
func (d *Decoder) Token() (Token, error) { return d.stream.Token() }

// Values returns the values that follow each other in r, such as the lines of NDJSON,
// each decoded into a zero T. It holds one at a time. A value that only does not fit T, or that
// an unmarshal method refuses, comes with an error, and iteration can go on. Any other error is the
// last thing yielded, unless [Options.LineDelimited] is set. For a torn last value it holds a [kiln.TruncatedError].
func Values[T any](r io.Reader) iter.Seq2[T, error] { return For[T](Options{}).Values(r) }

// Elements is [Values] for the elements of one array in the document that r holds.
// path leads to that array by exact keys, and by indices in decimal. Null counts as
// an empty array. All else is checked, to the end of r, but not kept.
func Elements[T any](r io.Reader, path ...string) iter.Seq2[T, error] {
	return For[T](Options{}).Elements(r, path...)
}
