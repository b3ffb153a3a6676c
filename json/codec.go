package json

import (
	"cmp"
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/json/engine"
)

// A Codec writes and reads one type with fixed options, without the look-ups
// that each call of [Marshal] or [Unmarshal] makes. It is safe for concurrent use.
type Codec[T any] struct {
	config   config
	compiled engine.Cached
}

// For returns the codec of T. It finds T's generated code on first use, so it
// can initialise a package-level variable.
func For[T any](o Options) *Codec[T] {
	c := &Codec[T]{config: o.resolve()}
	c.config.seal()
	return c
}

// pointerType returns the compiled form of *T.
func (c *Codec[T]) pointerType() *engine.Type {
	if t := c.compiled.Current(); t != nil {
		return t
	}
	return c.compiled.Renew(c.config.engine, reflect.TypeFor[*T]())
}

// Marshal is [Marshal] of v.
func (c *Codec[T]) Marshal(v *T) ([]byte, error) { return c.Append(nil, v) }

// Append is [Append] of v.
func (c *Codec[T]) Append(dst []byte, v *T) ([]byte, error) {
	return c.config.append(dst, c.pointerType(), v)
}

// Encode writes v and a newline to w, as an [Encoder] does.
func (c *Codec[T]) Encode(w io.Writer, v *T) error {
	encodeErr, writeErr := c.config.writeLine(w, v)
	return cmp.Or(encodeErr, writeErr)
}

// Unmarshal is [Unmarshal] into v.
func (c *Codec[T]) Unmarshal(data []byte, v *T) error {
	return c.config.unmarshal(data, c.pointerType(), v)
}

// Values is [Values] with the codec's options.
func (c *Codec[T]) Values(r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		source := &values{records{newDecoder(r, c.config), c.pointerType()}}
		if c.config.workers > 1 {
			decodeInParallel(source, yield)
		} else {
			stream.Records(source, yield)
		}
	}
}

// Elements is [Elements] with the codec's options.
func (c *Codec[T]) Elements(r io.Reader, path ...string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		stream.Records(stream.Elements(&document{records{newDecoder(r, c.config), c.pointerType()}}, path), yield)
	}
}

// Generated reports whether T has current generated code for the codec's
// dialect. If not, the reflection engine gives the same results more slowly.
func (c *Codec[T]) Generated() bool { return c.config.err == nil && c.pointerType().TargetGenerated() }

// Err reports a bad option, a bad tag, or a type within T that JSON cannot
// hold. As in encoding/json, the last fails only the calls that come to a value of it.
func (c *Codec[T]) Err() error {
	if c.config.err != nil {
		return c.config.err
	}
	if err := engine.Problem(c.pointerType()); err != nil {
		return standardize(err)
	}
	return nil
}
