//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json"
	jsonv2 "github.com/kiln/kiln/internal/format/json/v2"
)

// A Codec writes and reads one type with fixed options, without the look-ups
// that each call of [Marshal] or [Unmarshal] makes. It is safe for concurrent use.
type Codec[T any] struct {
	codec json.Codec

	options Options
	limits  kiln.Limits
	dialect kiln.Dialect
}

// For returns the codec of T. It finds T's generated code on first use, so it can initialise a package-level variable.
func For[T any](opts ...Options) *Codec[T] {
	return newCodec[T](JoinOptions(opts...), kiln.Limits{}, kiln.Dialect{})
}

func newCodec[T any](options Options, limits kiln.Limits, dialect kiln.Dialect) *Codec[T] {
	c := &Codec[T]{options: options, limits: limits, dialect: dialect}
	c.codec.Init(jsonv2.Resolve(options, limits, dialect), reflect.TypeFor[*T]())
	return c
}

// WithLimits returns a codec like c, with other limits than the defaults.
func (c *Codec[T]) WithLimits(limits kiln.Limits) *Codec[T] {
	return newCodec[T](c.options, limits, c.dialect)
}

// WithDialect returns a codec like c, which names and omits fields as a dialect says.
func (c *Codec[T]) WithDialect(dialect kiln.Dialect) *Codec[T] {
	return newCodec[T](c.options, c.limits, dialect)
}

// Marshal returns the JSON of v.
func (c *Codec[T]) Marshal(v *T) ([]byte, error) { return c.codec.Append(nil, v) }

// Append appends the JSON of v to dst. It allocates nothing if dst has room.
func (c *Codec[T]) Append(dst []byte, v *T) ([]byte, error) { return c.codec.Append(dst, v) }

// MarshalWrite writes the JSON of v to w, in one call of Write.
func (c *Codec[T]) MarshalWrite(w io.Writer, v *T) error {
	return jsonv2.MarshalWrite(&c.codec.Config, w, c.codec.Type(), v)
}

// Unmarshal decodes data into v.
func (c *Codec[T]) Unmarshal(data []byte, v *T) error { return c.codec.Unmarshal(data, v) }

// UnmarshalRead decodes all of r, which may have up to Limits.MaxBytes, into v.
func (c *Codec[T]) UnmarshalRead(r io.Reader, v *T) error {
	return jsonv2.UnmarshalRead(&c.codec.Config, r, c.codec.Type(), v)
}

// Values is [Values] with the codec's options.
func (c *Codec[T]) Values(r io.Reader) iter.Seq2[T, error] { return json.Values[T](&c.codec, r) }

// Elements is [Elements] with the codec's options.
func (c *Codec[T]) Elements(r io.Reader, path ...string) iter.Seq2[T, error] {
	return json.Elements[T](&c.codec, r, path)
}

// Generated reports whether the codec's calls run generated code for T. They do not if that is
// missing or stale, if it is for another dialect, or if T or an option sends them to the standard package.
func (c *Codec[T]) Generated() bool { return jsonv2.IsNative(&c.codec.Config) && c.codec.Generated() }

// Err reports a bad limit or dialect, a bad tag, a type within T that has no JSON form, such as a
// channel, and a feature of Kiln's that cannot go with the options. A call may fail only where it comes to such a value.
func (c *Codec[T]) Err() error { return c.codec.Err() }

// Values returns the values that follow each other in r, such as the lines of NDJSON, each decoded into a zero T.
// It holds one at a time. A value that only does not fit T comes with an error, and iteration can go on.
// Any other error is the last thing yielded.
//
// An error about the input is a [*kiln.Error], with the record's number and its place in the stream.
// If the value does not fit, [errors.As] finds a [SemanticError] in it, which counts from the start of the record.
func Values[T any](r io.Reader, opts ...Options) iter.Seq2[T, error] {
	return For[T](opts...).Values(r)
}

// Elements is [Values] for the elements of one array in the document that r holds.
// path leads to that array by exact names, and by indices in decimal. Null counts as
// an empty array. The rest of r is checked against JSON's grammar, but not kept.
func Elements[T any](r io.Reader, path ...string) iter.Seq2[T, error] {
	return For[T]().Elements(r, path...)
}
