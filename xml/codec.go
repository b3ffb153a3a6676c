package xml

import (
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/xml/engine"
	"github.com/kiln/kiln/internal/format/xml/input"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// A Codec writes and reads one type with fixed options, without the look-ups
// that each call of [Marshal] or [Unmarshal] makes. It is safe for concurrent use.
type Codec[T any] struct {
	config   config
	key      *wire.Key
	compiled engine.Cached
}

// For returns the codec of T. It finds T's generated code on first use, so it
// can initialise a package-level variable.
func For[T any](o Options) *Codec[T] {
	return &Codec[T]{config: o.resolve(), key: wire.RootKey(reflect.TypeFor[*T]())}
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
	return c.config.append(dst, c.pointerType(), c.key, v)
}

// Encode writes v to w in one call of Write, or nothing if v cannot be encoded.
func (c *Codec[T]) Encode(w io.Writer, v *T) error {
	return c.config.write(w, c.pointerType(), c.key, v)
}

// Unmarshal is [Unmarshal] into v.
func (c *Codec[T]) Unmarshal(data []byte, v *T) error {
	return c.config.unmarshal(data, c.pointerType(), v)
}

// Values is [Values] with the codec's options.
func (c *Codec[T]) Values(r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		stream.Records(newRecords(r, c.config, c.pointerType(), input.AnyPath(1)), yield)
	}
}

// Elements is [Elements] with the codec's options.
func (c *Codec[T]) Elements(r io.Reader, path ...string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		parsed, err := input.ParsePath(path)
		if err != nil {
			yield(*new(T), &kiln.Error{Kind: kiln.KindUsage, Err: err})
			return
		}
		if len(path) == 0 {
			parsed = input.AnyPath(2)
		}
		source := newRecords(r, c.config, c.pointerType(), parsed)
		source.needsRoot = true
		stream.Records(source, yield)
	}
}

// Generated reports whether T has current generated code for the codec's
// dialect. If not, the reflection engine gives the same results more slowly.
func (c *Codec[T]) Generated() bool { return c.config.err == nil && c.pointerType().TargetGenerated() }

// Err reports a bad option, a bad tag, or a type within T that XML cannot hold. As in
// encoding/xml, that type or a bad xml tag fails only the calls that come to a value of it.
func (c *Codec[T]) Err() error {
	if c.config.err != nil {
		return c.config.err
	}
	return standardize(engine.Problem(c.pointerType()))
}
