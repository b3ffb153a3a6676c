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

	// SmallWriting and SmallReading are nil where the format's own options rule a type's small functions out.
	SmallWriting, SmallReading *S

	// These are set by Adopt.
	maxBytes   int64
	smallLimit int
	recycle    bool

	// inStream leaves errors unfinished, for a decoder that knows where in its stream the data stands.
	inStream bool

	// pinned is the config itself once Pin has been called, and so is not in a copy. Calls go
	// through it to pass a pointer to the options, without making every config escape to the heap.
	pinned *Config[E, K, D, S, W, R]
}

// Pin is for a config that stays where it is, and serves many calls.
func (c *Config[E, K, D, S, W, R]) Pin() { c.pinned = c }

// Adopt takes in the Reader's common options. It must follow the setting of SmallReading, and any change to them.
func (c *Config[E, K, D, S, W, R]) Adopt(options *call.DecodeOptions) {
	c.maxBytes, c.recycle = options.MaxBytes, options.Recycle
	c.smallLimit = -1
	if c.SmallReading != nil {
		c.smallLimit = options.SmallLimit(c.Format.MaxSmall)
	}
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
	if c.pinned == c {
		return c.Format.Append(&c.pinned.Writer, dst, t, v)
	}
	return c.Format.AppendOnce(c.Writer, dst, t, v)
}

// Unmarshal decodes data into the target of v. t is as for Append.
//
// Malformed input must leave the target as it was. So the input is checked first, unless
// the target is zero: that is decoded in one pass, and zeroed again if the input was malformed.
func (c *Config[E, K, D, S, W, R]) Unmarshal(data []byte, t *engine.Type[E, K, D], v any) error {
	if c.Err != nil {
		return c.Err
	}
	if int64(len(data)) > c.maxBytes {
		return c.finish(data, TooLong(c.Format.Name, c.maxBytes))
	}
	if t == nil {
		t = c.Engine.TypeOf(v)
	}
	usable, zero := t.Destination(v)
	if !usable {
		return c.finish(data, c.Format.Refuse(c.Reader, data, t, v))
	}

	if len(data) <= c.smallLimit && zero {
		if small, _ := t.Small().(*call.Small[S]); small != nil && small.Read != nil {
			if small.Read(data, c.SmallReading, v) {
				return nil
			}
			if _, untouched := t.Destination(v); !untouched { // looking costs less than zeroing
				setZero(v)
			}
		}
	}

	if c.Format.Replace != nil {
		return c.Format.Replace(c.Reader, data, t, v, zero)
	}
	if !zero && !c.recycle {
		if err := c.Format.Check(c.Reader, data); err != nil {
			return c.finish(data, err)
		}
	}
	var fault *call.Fault
	var complete bool
	if c.pinned == c {
		fault, complete = c.Format.Decode(&c.pinned.Reader, data, t, v)
	} else {
		fault, complete = c.Format.DecodeOnce(c.Reader, data, t, v)
	}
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
	if c.inStream {
		return err
	}
	return c.Format.Finish(c.Reader, data, err)
}

func setZero(pointer any) { reflect.ValueOf(pointer).Elem().SetZero() }
