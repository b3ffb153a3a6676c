package codec

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/engine"
)

// A Config is a format with its options, checked. It may be copied.
type Config[E, K, D, S, W, R any] struct {
	Format *Format[engine.Type[E, K, D], W, R]
	Engine *engine.Engine[E, K, D]
	Writer W
	Reader R
	// Err says what is wrong with the options. Every call returns it.
	Err error

	// SmallWriting and SmallReading are nil where the options rule a type's small functions out.
	SmallWriting, SmallReading *S

	MaxBytes int64
	// Recycle lets malformed input leave a destination partly written.
	Recycle bool
	// ChecksFirst says that Check refuses input which Decode would take.
	ChecksFirst bool
	// InStream leaves errors unfinished, for a decoder that knows where in its stream the data stands.
	InStream bool
}

// Append appends v to dst, or returns dst as it came. t is the type of v, or nil to have that looked up.
func (c *Config[E, K, D, S, W, R]) Append(dst []byte, t *engine.Type[E, K, D], v any) ([]byte, error) {
	if t == nil {
		t = c.Engine.TypeOf(v)
	}
	if small, _ := t.Small().(*call.Small[S]); small != nil && small.Append != nil && c.SmallWriting != nil {
		if appended, ok := small.Append(dst, c.SmallWriting, v); ok {
			return appended, nil
		}
	}
	if c.Err != nil {
		return dst, c.Err
	}
	return c.Format.Append(c.Writer, dst, t, v)
}

// Unmarshal decodes data into the target of v. t is as for Append.
//
// Malformed input must leave the target as it was. So the input is checked first, unless
// the target is zero: that is decoded in one pass, and zeroed again if the input was malformed.
func (c *Config[E, K, D, S, W, R]) Unmarshal(data []byte, t *engine.Type[E, K, D], v any) error {
	if c.Err != nil {
		return c.Err
	}
	if int64(len(data)) > c.MaxBytes {
		return c.finish(data, TooLong(c.Format.Name, c.MaxBytes))
	}
	if t == nil {
		t = c.Engine.TypeOf(v)
	}
	usable, zero := t.Destination(v)
	if !usable {
		return c.finish(data, c.Format.Refuse(c.Reader, data, t, v))
	}

	if len(data) <= call.MaxSmall && zero && c.SmallReading != nil {
		if small, _ := t.Small().(*call.Small[S]); small != nil && small.Read != nil {
			if small.Read(data, c.SmallReading, v) {
				return nil
			}
			if _, untouched := t.Destination(v); !untouched { // looking costs less than zeroing
				setZero(v)
			}
		}
	}

	if c.ChecksFirst || !zero && !c.Recycle {
		if err := c.Format.Check(c.Reader, data); err != nil {
			return c.finish(data, err)
		}
	}
	fault, complete := c.Format.Decode(c.Reader, data, t, v)
	if complete && fault == nil {
		return nil
	}
	if !complete {
		// Malformed input outranks a fault.
		if err := c.Format.Check(c.Reader, data); err != nil {
			if zero {
				setZero(v)
			}
			return c.finish(data, err)
		}
	}
	if fault == nil {
		return c.finish(data, InputChanged(c.Format.Name))
	}
	return c.finish(data, c.Format.Describe(c.Reader, data, t, fault))
}

func (c *Config[E, K, D, S, W, R]) finish(data []byte, err error) error {
	if c.InStream {
		return err
	}
	return c.Format.Finish(c.Reader, data, err)
}

func setZero(pointer any) { reflect.ValueOf(pointer).Elem().SetZero() }
