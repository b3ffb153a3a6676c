package codec

import (
	"io"
	"reflect"

	"github.com/kiln/kiln/internal/core/engine"
)

// A Codec is a Config for one type. That type is not among its parameters, so that each costs a program little code.
type Codec[E, K, D, S, W, R any] struct {
	Config   Config[E, K, D, S, W, R]
	pointer  reflect.Type
	compiled engine.Cached[E, K, D]
}

// Init sets the codec up for the target of a pointer type. It compiles
// nothing, since the type's generated code may not be registered yet.
func (c *Codec[E, K, D, S, W, R]) Init(config Config[E, K, D, S, W, R], pointer reflect.Type) {
	c.Config, c.pointer = config, pointer
	c.Config.Pin()
}

// Type returns the compiled form of the pointer type.
func (c *Codec[E, K, D, S, W, R]) Type() *engine.Type[E, K, D] {
	if t := c.compiled.Current(); t != nil {
		return t
	}
	return c.compiled.Renew(c.Config.Engine, c.pointer)
}

// Append appends the target of pointer to dst.
func (c *Codec[E, K, D, S, W, R]) Append(dst []byte, pointer any) ([]byte, error) {
	t := c.compiled.Current() // which is inlined, as Type is not
	if t == nil {
		t = c.Type()
	}
	return c.Config.Append(dst, t, pointer)
}

// Unmarshal decodes data into the target of pointer.
func (c *Codec[E, K, D, S, W, R]) Unmarshal(data []byte, pointer any) error {
	t := c.compiled.Current()
	if t == nil {
		t = c.Type()
	}
	return c.Config.Unmarshal(data, t, pointer)
}

// Encode writes the target of pointer to w.
func (c *Codec[E, K, D, S, W, R]) Encode(w io.Writer, pointer any) error {
	if c.Config.Err != nil {
		return c.Config.Err
	}
	encodeErr, writeErr := c.Config.Format.Write(c.Config.Writer, w, pointer)
	if encodeErr != nil {
		return encodeErr
	}
	return writeErr
}

// Generated reports whether the type has current generated code.
func (c *Codec[E, K, D, S, W, R]) Generated() bool {
	return c.Config.Err == nil && c.Type().TargetGenerated()
}

// Err reports a bad option, a bad tag, or a type that the format cannot hold.
func (c *Codec[E, K, D, S, W, R]) Err() error {
	if c.Config.Err != nil {
		return c.Config.Err
	}
	return c.Config.Format.Problem(c.Config.Writer, c.Type())
}
