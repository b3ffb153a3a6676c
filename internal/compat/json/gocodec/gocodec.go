// Package gocodec writes and reads go-codec's dialect of JSON, for the package that stands in for that library.
package gocodec

import (
	"fmt"
	"io"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/compat/json/engine"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// Options are those of a JsonHandle, under their names there.
type Options struct {
	// Tags lists the tag keys, separated by commas.
	Tags string
	// MaxDepth is the number of containers that may be open at once.
	MaxDepth int

	StructToArray, Canonical, RecursiveEmptyCheck, StringToRaw, TimeNotBuiltin bool
	HTMLCharsAsIs, MapKeyAsString, TermWhitespace                              bool
	Indent                                                                     int8
	IntegerAsString                                                            byte
	ChanRecvTimeout                                                            time.Duration

	MapType, SliceType                               reflect.Type
	SignedInteger, PreferFloat, PreferArrayOverSlice bool
	MapValueReset, SliceElementReset, InterfaceReset bool
	ErrorIfNoField, ErrorIfNoArrayExpand             bool
	ValidateUnicode, ZeroCopy                        bool
	// Transient says that the input is a stream's buffer, into which nothing may point.
	Transient bool
	// Implementation, if set, returns a new value for a nil interface of some type, or the zero Value.
	Implementation func(reflect.Type) reflect.Value

	// Extensions says that the Handle has some, and BytesExtension that it has a RawBytesExt.
	Extensions, BytesExtension bool
}

// A Config is Options, checked and in the form that the layers below take. It is safe for concurrent use.
type Config struct {
	writing, reading *engine.Engine
	encoding         wire.EncodeOptions
	decoding         wire.DecodeOptions
	encodeMode       wire.EncodeMode
	decodeMode       wire.DecodeMode
	rules            schema.Rules
	dynamic          wire.DynamicOptions
	indent           int8
	extensions       bool
	endsInSpace      bool
}

// quoteFrom gives wire.EncodeMode.QuoteFrom by IntegerAsString.
var quoteFrom = map[byte]uint64{'A': 1, 'L': 1<<53 + 2}

// New checks options.
func New(o Options) (*Config, error) {
	limits, err := limit.Resolve(kiln.Limits{MaxDepth: o.MaxDepth}, limit.PackedDepth)
	if err != nil {
		return nil, fmt.Errorf("MaxDepth: %w", err)
	}
	dialect := schema.Dialect{Rules: compat.GoCodec, Tags: o.Tags, Switches: o.switches()}
	writing, err := engine.ForDialect(dialect)
	if err != nil {
		return nil, fmt.Errorf("TypeInfos: %w", err)
	}
	// Without the switches that only shape output, reading may still have generated code.
	dialect.Switches &^= compat.RecursiveEmpty | compat.StructToArray | schema.Sorted | schema.StringsAsBytes
	reading, _ := engine.ForDialect(dialect) // its tags have passed
	c := &Config{writing: writing, reading: reading, rules: *compat.GoCodec, indent: o.Indent, extensions: o.Extensions, endsInSpace: o.TermWhitespace}
	c.rules.FreshElements, c.rules.MergesEntries = o.SliceElementReset, !o.MapValueReset
	c.dynamic = wire.DynamicOptions{
		MapType: o.MapType, SliceType: o.SliceType, SignedIntegers: o.SignedInteger,
		Floats: o.PreferFloat, Arrays: o.PreferArrayOverSlice, KeysAreQuoted: o.MapKeyAsString,
		InterfaceReset: o.InterfaceReset, Implementation: o.Implementation,
	}
	// go-codec limits the depth of what it reads only.
	c.encoding = wire.EncodeOptions{MaxDepth: max(limits.MaxDepth, limit.TextDepth), EscapeHTML: !o.HTMLCharsAsIs, UnsortedMaps: !o.Canonical, CaseSensitive: true}
	c.decoding = wire.DecodeOptions{
		DecodeOptions:    call.DecodeOptions{Limits: limits, DisallowUnknownFields: o.ErrorIfNoField, ZeroCopy: o.ZeroCopy && !o.Transient, Transient: o.Transient},
		OwnDecodeOptions: wire.OwnDecodeOptions{CaseSensitive: true, RejectInvalidUTF8: o.ValidateUnicode},
	}
	c.encodeMode = wire.EncodeMode{Rules: &c.rules, Call: encodeByHook, QuoteFrom: quoteFrom[o.IntegerAsString], QuoteKeys: o.MapKeyAsString, ChanTimeout: o.ChanRecvTimeout}
	c.decodeMode = wire.DecodeMode{Rules: &c.rules, Call: decodeByHook, Dynamic: &c.dynamic, FreshArrays: o.SliceElementReset, RefusesSurplus: o.ErrorIfNoArrayExpand}
	return c, nil
}

func (o *Options) switches() (all schema.Switches) {
	set := func(s schema.Switches, on bool) {
		if on {
			all |= s
		}
	}
	set(schema.TimeNotBuiltin, o.TimeNotBuiltin)
	set(compat.RecursiveEmpty, o.RecursiveEmptyCheck)
	set(compat.StructToArray, o.StructToArray)
	set(schema.Sorted, o.Canonical)
	set(schema.StringsAsBytes, o.StringToRaw)
	set(schema.BytesExtension, o.BytesExtension)
	set(schema.Extensions, o.Extensions)
	return all
}

// Append appends the JSON of v to dst. On an error, which is a *kiln.Error, it returns dst as it came.
func (c *Config) Append(dst []byte, v any, h EncodeHooks) ([]byte, error) {
	mode := c.encodeMode
	mode.Hooks = h
	if c.extensions {
		mode.Extends = h.Extends
	}
	output, err := engine.AppendIn(c.writing, dst, v, &c.encoding, &mode)
	if err != nil {
		return dst, err
	}
	if c.indent != 0 {
		output = append(dst, indented(output[len(dst):], int(c.indent))...)
	}
	if c.endsInSpace {
		output = append(output, ' ')
	}
	return output, nil
}

// Decode reads the first value of data into the target of pointer, and returns its end.
// The error is io.EOF if there is only white space, that of a hook or a user's method, or a *kiln.Error.
func (c *Config) Decode(data []byte, pointer any, h DecodeHooks) (end int, err error) {
	start := syntax.SkipByteOrderMark(data)
	if syntax.SkipSpace(data, start) == len(data) {
		return len(data), io.EOF
	}
	mode := c.decodeMode
	mode.Hooks = h
	if c.extensions {
		mode.Extends = h.Extends
	}
	return engine.DecodeIn(c.reading, data, start, pointer, false, &c.decoding, &mode)
}
