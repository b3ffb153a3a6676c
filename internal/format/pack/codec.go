package pack

import (
	"cmp"
	"io"
	"reflect"

	"github.com/kiln/kiln/internal/format/pack/engine"
)

// A Codec is a Config for one type. It is not generic, so that each T costs a format's package little code.
type Codec struct {
	config   Config
	pointer  reflect.Type
	compiled engine.Cached
}

// Init sets the codec up for the target of a pointer type.
func (c *Codec) Init(config Config, pointer reflect.Type) {
	c.config, c.pointer = config, pointer
	c.config.Seal()
}

func (c *Codec) pointerType() *engine.Type {
	if t := c.compiled.Current(); t != nil {
		return t
	}
	return c.compiled.Renew(c.config.engine, c.pointer)
}

// Append appends the encoding of the target of pointer.
func (c *Codec) Append(dst []byte, pointer any) ([]byte, error) {
	t := c.compiled.Current()
	if t == nil {
		t = c.pointerType()
	}
	return c.config.append(dst, t, pointer)
}

// Encode writes the target of pointer to w.
func (c *Codec) Encode(w io.Writer, pointer any) error {
	encodeErr, writeErr := c.config.write(w, pointer, nil)
	return cmp.Or(encodeErr, writeErr)
}

// Unmarshal decodes data into the target of pointer.
func (c *Codec) Unmarshal(data []byte, pointer any) error {
	return c.config.unmarshal(data, c.pointerType(), pointer)
}

// Generated reports whether the type has current generated code.
func (c *Codec) Generated() bool { return c.config.err == nil && c.pointerType().TargetGenerated() }

// Err reports a bad option, a bad tag or an unsupported type.
func (c *Codec) Err() error { return c.config.problem(c.pointerType()) }
