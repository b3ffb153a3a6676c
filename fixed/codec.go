package fixed

import (
	"cmp"
	"io"
	"iter"
	"reflect"
	"sync/atomic"

	"github.com/kiln/kiln/internal/format/fixed"
)

// A Codec writes and reads one type with fixed options, without the look-ups
// that each call of [Marshal] or [Unmarshal] makes. It is safe for concurrent use.
type Codec[T any] struct {
	codec  fixed.Codec
	direct atomic.Pointer[fixed.Direct[T]] // nil until the first use
}

// For returns the codec of T. It finds T's generated code on first use, so it
// can initialise a package-level variable.
func For[T any](o Options) *Codec[T] {
	config := o.config()
	return &Codec[T]{codec: config.Codec(reflect.TypeFor[*T]())}
}

// general returns the way that serves every call, and prepares the direct one for the next.
func (c *Codec[T]) general() fixed.Codec {
	if c.direct.Load() == nil {
		c.direct.Store(fixed.DirectOf[T](c.codec))
	}
	return c.codec
}

// Marshal is [Marshal] of v.
func (c *Codec[T]) Marshal(v *T) ([]byte, error) { return c.codec.Append(nil, v) }

// Append is [Append] of v.
func (c *Codec[T]) Append(dst []byte, v *T) ([]byte, error) {
	if d := c.direct.Load(); d != nil && d.Put != nil && v != nil && cap(dst)-len(dst) >= d.Size {
		longer := dst[:len(dst)+d.Size]
		d.Put(longer[len(dst):], d.Mode, v)
		return longer, nil
	}
	return c.general().Append(dst, v)
}

// Size is [Size] of v.
func (c *Codec[T]) Size(v *T) (int, error) { return c.codec.Size(v) }

// Encode writes v to w, as an [Encoder] does.
func (c *Codec[T]) Encode(w io.Writer, v *T) error {
	if d := c.direct.Load(); d != nil && d.Put != nil && v != nil {
		if spare := fixed.Spare(w); cap(spare) >= d.Size {
			d.Put(spare[:d.Size], d.Mode, v)
			_, err := w.Write(spare[:d.Size])
			return err
		}
	}
	return cmp.Or(c.general().Write(w, v))
}

// Unmarshal is [Unmarshal] into v.
func (c *Codec[T]) Unmarshal(data []byte, v *T) error {
	if d := c.direct.Load(); d != nil && d.Get != nil && v != nil && len(data) == d.Size {
		d.Get(data, d.Mode, v)
		return nil
	}
	_, err := c.general().Unmarshal(data, v, fixed.All)
	return err
}

// UnmarshalFirst is [UnmarshalFirst] into v.
func (c *Codec[T]) UnmarshalFirst(data []byte, v *T) (rest []byte, err error) {
	if d := c.direct.Load(); d != nil && d.Get != nil && v != nil && len(data) >= d.Size {
		return d.Get(data, d.Mode, v), nil
	}
	return c.general().Unmarshal(data, v, fixed.First)
}

// Values is [Values] with the codec's options.
func (c *Codec[T]) Values(r io.Reader) iter.Seq2[T, error] { return fixed.Values[T](c.codec, r) }

// Generated reports whether T has current generated code for the codec's
// dialect. If not, the reflection engine gives the same results more slowly.
func (c *Codec[T]) Generated() bool { return c.codec.Generated() }

// Err reports a bad option, a bad tag, or a field within T that has no layout or cannot be decoded.
func (c *Codec[T]) Err() error { return c.codec.Err() }
