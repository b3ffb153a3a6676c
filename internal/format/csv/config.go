// Package csv is the engine of CSV: it writes and reads the rows of Go types for package csv.
package csv

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Config is the options of package csv, in the form that the layers below take.
type Config struct {
	Table   table.Options
	Reading wire.ReadOptions
	Writing wire.WriteOptions

	ByteOrderMark, DisallowUnknownFields, AllowMissingColumns bool

	types *engine.Cache[Type]
	err   error // what is wrong with the options
}

var format = engine.Caches[Type]{Schema: schema.CSV, Compile: compile}

// Resolve checks and completes a config of which only the switches are set. switchErr says what is wrong with those.
func (c *Config) Resolve(limits kiln.Limits, dialect kiln.Dialect, switchErr error) {
	limits, limitErr := limit.Resolve(limits, limit.TextDepth)
	types, dialectErr := format.For(dialect)
	if limitErr != nil || dialectErr != nil || switchErr != nil {
		c.err = codec.BadOptions("csv", limitErr, dialectErr, switchErr)
		types, _ = format.For(kiln.Dialect{}) // since a call looks its type up before it comes to the error
	}
	c.types, c.Table.MaxBytes, c.Reading.MaxMemory = types, limits.MaxBytes, limits.MaxMemory
}

func usage(err error) error {
	return &kiln.Error{Kind: kiln.KindUsage, Err: fmt.Errorf("csv: %w", err)}
}

// Type returns the compiled form of t.
func (c *Config) Type(t reflect.Type) *Type { return c.types.Entry(t).Get() }

// Generated reports whether the rows of t have current generated code.
func (c *Config) Generated(t reflect.Type) bool { return c.err == nil && c.Type(t).generated }

// Err reports a bad option, a bad tag, or a type that cannot be both written and read.
func (c *Config) Err(t reflect.Type) error {
	compiled := c.Type(t)
	return cmp.Or(c.err, compiled.encodeErr, compiled.decodeErr)
}
