// Package fixed is the engine of fixed binary layouts, and all of package fixed but its names.
package fixed

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Config is the options of package fixed, checked.
type Config struct {
	types  *engine.Cache[Type]
	limits kiln.Limits
	mode   wire.Mode
	err    error // what is wrong with the options
}

var format = engine.Caches[Type]{Schema: schema.Fixed, Compile: compile}

// NewConfig checks the options.
func NewConfig(limits kiln.Limits, dialect kiln.Dialect, order binary.ByteOrder, zeroCopy, recycle bool) Config {
	limits, limitErr := limit.Resolve(limits, limit.PackedDepth)
	types, dialectErr := format.For(dialect)
	mode, orderErr := modeOf(order)
	if limitErr != nil || dialectErr != nil || orderErr != nil {
		types, _ = format.For(kiln.Dialect{}) // since a call looks its type up before it comes to the error
		return Config{types: types, err: codec.BadOptions("fixed", limitErr, dialectErr, orderErr)}
	}
	if zeroCopy {
		mode |= wire.ZeroCopy
	}
	if recycle {
		mode |= wire.Recycle
	}
	return Config{types: types, limits: limits, mode: mode}
}

func usage(err error) error {
	return &kiln.Error{Kind: kiln.KindUsage, Err: fmt.Errorf("fixed: %w", err)}
}

var orderProbe = []byte{1, 2, 3, 4, 5, 6, 7, 8}

// modeOf tells an order by what it does, since there is also binary.NativeEndian, and users have their own.
func modeOf(order binary.ByteOrder) (wire.Mode, error) {
	if order == nil {
		return 0, nil
	}
	for _, m := range []wire.Mode{0, wire.LittleEndian} {
		if order.Uint16(orderProbe) == m.Uint16(orderProbe) && order.Uint32(orderProbe) == m.Uint32(orderProbe) && order.Uint64(orderProbe) == m.Uint64(orderProbe) {
			return m, nil
		}
	}
	return 0, fmt.Errorf("Options.Order is %v, which is neither big-endian nor little-endian", order)
}

// A Codec is a Config for the target of one pointer type. It is not generic, so that each T costs little code.
type Codec struct {
	*Config
	entry *engine.Entry[Type]
}

// Codec returns the codec of a pointer type.
func (c *Config) Codec(pointer reflect.Type) Codec { return Codec{c, c.types.Entry(pointer)} }

// Addressed returns a pointer for v, which is v itself if it is one, and the codec of that pointer.
// A copy of a slice still leads to the same elements.
func (c *Config) Addressed(v any) (Codec, any) {
	t := reflect.TypeOf(v)
	switch {
	case t == nil:
		v = (*struct{})(nil)
	case t.Kind() != reflect.Pointer:
		pointer := reflect.New(t)
		pointer.Elem().Set(reflect.ValueOf(v))
		v = pointer.Interface()
	}
	return c.Codec(reflect.TypeOf(v)), v
}

// Generated reports whether the type has current generated code.
func (c Codec) Generated() bool { return c.err == nil && len(c.entry.Get().registered) > 0 }

// Err reports a bad option, a bad tag, or a type that cannot be both written and read.
func (c Codec) Err() error { return cmp.Or(c.err, c.entry.Get().decodeErr) }
