// Package csv is the engine of CSV, and all of package csv but its names.
package csv

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// Options are those of package csv.
type Options struct {
	Limits             kiln.Limits
	Dialect            kiln.Dialect
	Separator, Decimal rune
	DateOrder          cell.Convention
	Charset, Null      string

	SkipLines, SkipFooter int

	NoHeader, IgnoreHeader, Verbatim, CRLF, ByteOrderMark               bool
	Strict, KeepEmptyRows, DisallowUnknownFields, ZeroCopy, ShareBlocks bool
	LazyQuotes, AllowMissingColumns, AllowShortRows, AllRowsAreData     bool
}

// A Config is Options, checked and in the form that the layers below take.
type Config struct {
	types   *engine.Cache[Type]
	table   table.Options
	reading wire.ReadOptions
	writing wire.WriteOptions

	mark, disallowUnknown, allowMissing bool
	err                                 error // what is wrong with the options
}

var format = engine.Caches[Type]{Schema: schema.CSV, Compile: compile}

// NewConfig checks the options.
func NewConfig(o Options) *Config {
	limits, limitErr := limit.Resolve(o.Limits, limit.TextDepth)
	types, dialectErr := format.For(o.Dialect)
	encoding, known := charset.Named(o.Charset)
	if ownErr := o.check(known); limitErr != nil || dialectErr != nil || ownErr != nil {
		c := NewConfig(Options{})
		c.err = codec.BadOptions("csv", limitErr, dialectErr, ownErr)
		return c
	}
	// Output is UTF-8, and only a mark keeps it from being read back in another Charset.
	c := &Config{types: types, mark: o.ByteOrderMark || known && encoding != charset.UTF8 && !o.Verbatim, disallowUnknown: o.DisallowUnknownFields, allowMissing: o.AllowMissingColumns}
	c.table = table.Options{
		Separator: byte(o.Separator), Charset: encoding, HasCharset: known || o.ByteOrderMark && o.Strict, MaxBytes: limits.MaxBytes,
		NoHeader: o.NoHeader, IgnoreHeader: o.IgnoreHeader, KeepEmptyRows: o.KeepEmptyRows, Strict: o.Strict, Verbatim: o.Verbatim,
		Null: o.Null, SkipLines: o.SkipLines, SkipFooter: o.SkipFooter, LazyQuotes: o.LazyQuotes, AllowShortRows: o.AllowShortRows,
		AllRowsAreData: o.AllRowsAreData || o.Strict || o.Verbatim,
	}
	c.reading = wire.ReadOptions{
		DateOrder: o.DateOrder, MaxMemory: limits.MaxMemory, Null: o.Null,
		Strict: o.Strict, Verbatim: o.Verbatim, ZeroCopy: o.ZeroCopy, ShareBlocks: o.ShareBlocks,
	}
	switch o.Decimal {
	case '.':
		c.reading.Decimal = cell.Point
	case ',':
		c.reading.Decimal = cell.Comma
	}
	c.writing = wire.WriteOptions{
		Separator: cmp.Or(byte(o.Separator), ','), DecimalComma: o.Decimal == ',', CRLF: o.CRLF, Verbatim: o.Verbatim, Null: o.Null,
		PadDecimals: o.Separator != 0 && o.Separator != ',' && o.Decimal == 0 && !o.Verbatim && !o.Strict,
	}
	return c
}

func (o *Options) check(charsetKnown bool) error {
	switch {
	case o.Separator != 0 && !table.IsSeparator(o.Separator):
		return fmt.Errorf(`the Separator %q must be ASCII, and no letter, digit, line break, quote, sign, point or colon`, o.Separator)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return fmt.Errorf("the Decimal %q must be a point or a comma", o.Decimal)
	case o.DateOrder > cell.MonthFirst:
		return fmt.Errorf("the DateOrder %d is neither DayFirst nor MonthFirst", o.DateOrder)
	case o.Charset != "" && !charsetKnown:
		return fmt.Errorf("the Charset %q is no label of an encoding, such as windows-1252, shift_jis or utf-16le", o.Charset)
	case o.SkipLines < 0 || o.SkipFooter < 0:
		return errors.New("neither SkipLines nor SkipFooter can be negative")
	case o.Null != "" && !o.canBeNull():
		return fmt.Errorf("the Null %q must need no quotes, and be no number, no bool and no formula", o.Null)
	case o.NoHeader && o.IgnoreHeader:
		return errors.New("with NoHeader there is none for IgnoreHeader")
	}
	return nil
}

// canBeNull reports whether Null is written as it is, and is the text of no value but a string.
func (o *Options) canBeNull() bool {
	_, isBool := cell.Bool([]byte(o.Null))
	_, notFloat := strconv.ParseFloat(o.Null, 64)
	isPlain := o.Null == strings.TrimSpace(o.Null) && !strings.ContainsAny(o.Null, "\"'\r\n"+table.Separators+string(cmp.Or(o.Separator, ',')))
	isFormula := cell.NeedsEscape(o.Null) && strings.Trim(o.Null, "-") != ""
	return isPlain && !isFormula && !isBool && notFloat != nil && !cell.IsNumber([]byte(o.Null))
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
