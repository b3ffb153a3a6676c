package protobuf

import (
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln/internal/format/protobuf"
)

// A Codec writes and reads one type with fixed options, without the look-ups
// that each call of [Marshal] or [Unmarshal] makes. It is safe for concurrent use.
type Codec[T any] struct{ codec protobuf.Codec }

// For returns the codec of T. It finds T's generated code on first use, so it
// can initialise a package-level variable.
func For[T any](o Options) *Codec[T] {
	c := new(Codec[T])
	c.codec.Init(protobuf.Sealed(o.config()), reflect.TypeFor[*T]())
	return c
}

// Marshal is [Marshal] of v.
func (c *Codec[T]) Marshal(v *T) ([]byte, error) { return c.codec.Append(nil, v) }

// Append is [Append] of v.
func (c *Codec[T]) Append(dst []byte, v *T) ([]byte, error) { return c.codec.Append(dst, v) }

// Encode writes v to w after its length, as an [Encoder] does.
func (c *Codec[T]) Encode(w io.Writer, v *T) error { return c.codec.Encode(w, v) }

// Unmarshal is [Unmarshal] into v.
func (c *Codec[T]) Unmarshal(data []byte, v *T) error { return c.codec.Unmarshal(data, v) }

// Values is [Values] with the codec's options.
func (c *Codec[T]) Values(r io.Reader) iter.Seq2[T, error] { return protobuf.Values[T](&c.codec, r) }

// Generated reports whether T has current generated code. If not, the
// reflection engine or protobuf-go gives the same results more slowly.
func (c *Codec[T]) Generated() bool { return c.codec.Generated() }

// Err reports a bad option, a bad tag, or a type within T that Protocol Buffers cannot hold.
func (c *Codec[T]) Err() error { return c.codec.Err() }
