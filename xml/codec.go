package xml

import (
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln/internal/format/xml"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// A Codec writes and reads one type with fixed options, without the look-ups
// that each call of [Marshal] or [Unmarshal] makes. It is safe for concurrent use.
type Codec[T any] struct{ codec xml.Codec }

// For returns the codec of T. It finds T's generated code on first use, so it
// can initialise a package-level variable.
func For[T any](o Options) *Codec[T] {
	config := o.config()
	config.Writer.Root = wire.RootKey(reflect.TypeFor[*T]())
	c := new(Codec[T])
	c.codec.Init(config, reflect.TypeFor[*T]())
	return c
}

// Marshal is [Marshal] of v.
func (c *Codec[T]) Marshal(v *T) ([]byte, error) { return c.codec.Append(nil, v) }

// Append is [Append] of v.
func (c *Codec[T]) Append(dst []byte, v *T) ([]byte, error) { return c.codec.Append(dst, v) }

// Encode writes v to w in one call of Write, or nothing if v cannot be encoded.
func (c *Codec[T]) Encode(w io.Writer, v *T) error { return c.codec.Encode(w, v) }

// Unmarshal is [Unmarshal] into v.
func (c *Codec[T]) Unmarshal(data []byte, v *T) error {
	return xml.Unmarshal(&c.codec.Config, data, c.codec.Type(), v)
}

// Values is [Values] with the codec's options.
func (c *Codec[T]) Values(r io.Reader) iter.Seq2[T, error] { return xml.Values[T](&c.codec, r) }

// Elements is [Elements] with the codec's options.
func (c *Codec[T]) Elements(r io.Reader, path ...string) iter.Seq2[T, error] {
	return xml.Elements[T](&c.codec, r, path)
}

// Generated reports whether T has current generated code for the codec's
// dialect. If not, the reflection engine gives the same results more slowly.
func (c *Codec[T]) Generated() bool { return c.codec.Generated() }

// Err reports a bad option, a bad tag, or a type within T that XML cannot hold. As in
// encoding/xml, that type or a bad xml tag fails only the calls that come to a value of it.
func (c *Codec[T]) Err() error { return c.codec.Err() }
