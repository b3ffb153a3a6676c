package fixed

import (
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln/internal/fixed"
)

// A Codec writes and reads one type with fixed options, without the look-ups
// that each call of [Marshal] or [Unmarshal] makes. It is safe for concurrent use.
type Codec[T any] struct{ codec fixed.Codec }

// For returns the codec of T. It finds T's generated code on first use, so it
// can initialise a package-level variable.
func For[T any](o Options) *Codec[T] {
	config := o.config()
	return &Codec[T]{config.Codec(reflect.TypeFor[*T]())}
}

// Marshal is [Marshal] of v.
func (c *Codec[T]) Marshal(v *T) ([]byte, error) { return c.codec.Append(nil, v) }

// Append is [Append] of v.
func (c *Codec[T]) Append(dst []byte, v *T) ([]byte, error) { return c.codec.Append(dst, v) }

// Size is [Size] of v.
func (c *Codec[T]) Size(v *T) (int, error) { return c.codec.Size(v) }

// Encode writes v to w, as an [Encoder] does.
func (c *Codec[T]) Encode(w io.Writer, v *T) error {
	encodeErr, writeErr := c.codec.Write(w, v)
	if encodeErr != nil {
		return encodeErr
	}
	return writeErr
}

// Unmarshal is [Unmarshal] into v.
func (c *Codec[T]) Unmarshal(data []byte, v *T) error {
	_, err := c.codec.Unmarshal(data, v, fixed.All)
	return err
}

// UnmarshalFirst is [UnmarshalFirst] into v.
func (c *Codec[T]) UnmarshalFirst(data []byte, v *T) (rest []byte, err error) {
	return c.codec.Unmarshal(data, v, fixed.First)
}

// Values is [Values] with the codec's options.
func (c *Codec[T]) Values(r io.Reader) iter.Seq2[T, error] { return fixed.Values[T](c.codec, r) }

// Generated reports whether T has current generated code for the codec's
// dialect. If not, the reflection engine gives the same results more slowly.
func (c *Codec[T]) Generated() bool { return c.codec.Generated() }

// Err reports a bad option, a bad tag, or a field within T that has no layout or cannot be decoded.
func (c *Codec[T]) Err() error { return c.codec.Err() }
