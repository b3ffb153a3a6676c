// Package gocodec reads and writes the binary formats as go-codec's Handles do.
package gocodec

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/compat/pack/codecwire"
	dialects "github.com/kiln/kiln/internal/compat/pack/engine"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/extension"
	"github.com/kiln/kiln/internal/model/schema"
)

// Options are a Handle's settings.
type Options struct {
	Format   *format.Format
	Tags     string
	Switches schema.Switches
	// Rules are the extensions. One whose Wire is its Type is a SelfExt.
	Rules []*extension.Rule

	Encoding                 codecwire.EncodeOptions
	Decoding                 codecwire.DecodeOptions
	EncodeDepth, DecodeDepth int

	StructToArray, ErrorIfNoField, ZeroCopy bool
}

// A Config is Options in the form that the layers below take. It is safe for concurrent use.
type Config struct {
	options          Options
	writing, reading *engine.Engine
	encoding         wire.EncodeOptions
	decoding         wire.DecodeOptions
}

// New checks the options.
func New(o Options) (*Config, error) {
	dialect := schema.Dialect{Rules: compat.GoCodec, Tags: o.Tags, Switches: o.Switches}
	writing, _ := dialects.ForDialect(o.Format, dialect)
	dialect.Switches &^= schema.Sorted | compat.RecursiveEmpty // which would keep reading from generated code for nothing
	reading, err := dialects.ForDialect(o.Format, dialect)
	if err != nil {
		return nil, fmt.Errorf("TypeInfos: %w", err)
	}
	var extensions []kiln.Extension
	for _, rule := range o.Rules {
		if o.Format.ID != format.CBORID && uint64(rule.Tag) > 0xff {
			return nil, fmt.Errorf("the tag %d of the extension for %v does not fit in a byte", uint64(rule.Tag), rule.Type)
		}
		extensions = append(extensions, kiln.Extension(extension.New(rule)))
	}
	o.Encoding.Format, o.Decoding.Format, o.Decoding.Rules = o.Format, o.Format, o.Rules
	c := &Config{options: o, writing: writing, reading: reading}
	c.encoding = wire.EncodeOptions{Format: o.Format, Engine: writing, Extensions: extensions, MaxDepth: o.EncodeDepth, ToArray: o.StructToArray}
	c.decoding = wire.DecodeOptions{Format: o.Format, OwnDecodeOptions: wire.OwnDecodeOptions{Engine: reading, Extensions: extensions, ToArray: true}}
	c.decoding.DecodeOptions = call.DecodeOptions{
		Limits:                kiln.Limits{MaxDepth: o.DecodeDepth, MaxBytes: limit.DefaultBytes, MaxMemory: limit.DefaultMemory},
		DisallowUnknownFields: o.ErrorIfNoField, ZeroCopy: o.ZeroCopy,
	}
	return c, nil
}

// Format returns the format that c is for.
func (c *Config) Format() *format.Format { return c.options.Format }

// An Encoder holds what lasts between the values of one stream. Its Encoder must be set.
type Encoder struct {
	codecwire.Writer
	Symbols format.SymbolWriter
}

var noKey wire.Key

// Encode passes the encoding of v to use, which must not keep it. It may stand in the spare capacity of dst.
func (c *Config) Encode(state *Encoder, dst []byte, v any, use func(output []byte) error) error {
	options := c.encoding
	state.EncodeOptions = &c.options.Encoding
	options.Mode = state.Mode()
	e := wire.NewEncoder(dst, &options)
	var end int
	if v == nil {
		end = e.Null(0, &noKey)
	} else {
		end = c.writing.TypeOf(v).Encode(e, 0, &noKey, v)
	}
	output, failure := wire.Output(e, end, nil)
	var err error
	if failure == nil {
		err = use(state.Restyled(e, output, &state.Symbols))
	} else {
		err = failure
	}
	*wire.EncodingMode(e) = wire.EncodeMode{}
	wire.Release(e)
	return err
}

// A Decoder holds what lasts between the values of one stream. Its Decoder must be set.
type Decoder struct {
	codecwire.Reader
	Symbols format.Symbols
}

// Decode reads the value that data starts with into the target of pointer, and returns
// its end. The error is io.ErrUnexpectedEOF, a user's own, or a *kiln.Error.
func (c *Config) Decode(state *Decoder, data []byte, transient bool, pointer any) (end int, err error) {
	t := c.reading.TypeOf(pointer)
	usable, zero := t.Destination(pointer)
	if !usable {
		return 0, t.UsageError()
	}
	if state.Symbols.Size() > limit.DefaultMemory {
		return 0, &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("binc: the stream's symbols: " + limit.Memory(limit.DefaultMemory))}
	}
	if !zero {
		if _, err := c.Check(state, data); err != nil {
			return 0, err
		}
	}
	options := c.decoding
	state.DecodeOptions = &c.options.Decoding
	options.Mode = state.Mode()
	if transient {
		options.MakeTransient()
	}
	d := wire.NewDecoder(data, &state.Symbols, &options)
	end = t.DecodeThrough(d, 0, pointer)
	data = wire.Input(d)
	complete := !wire.Decoding(d).Stopped && end <= len(data)
	*wire.DecodingMode(d) = wire.DecodeMode{}
	fault, _ := wire.Finish(d, 0)
	if complete && fault == nil {
		state.Symbols.EndValue()
		return end, nil
	}
	if end, err = c.Check(state, data); err != nil {
		if zero {
			reflect.ValueOf(pointer).Elem().SetZero()
		}
		return 0, err
	}
	if fault == nil { // only a Selfer's further values lie beyond what was checked
		return 0, &kiln.Error{Kind: kiln.KindSyntax, Offset: int64(end), Err: errors.New("a value that a Selfer reads is malformed or missing")}
	}
	err = engine.Describe(t, data, fault, &state.Symbols, c.options.Format)
	if user, ok := err.(*core.UserError); ok {
		err = user.Err
	}
	state.Symbols.EndValue()
	return end, err
}

// Check returns the end of the value that data starts with, or what is wrong with it.
func (c *Config) Check(state *Decoder, data []byte) (end int, err error) {
	f, depth := c.options.Format, c.options.DecodeDepth
	if end = f.Skip(data, 0, depth, &state.Symbols); end != format.Bad {
		return end, nil
	}
	var s format.Scanner
	s.Reset(f, 0, depth, &state.Symbols)
	if _, flaw := s.Scan(data); flaw != format.CutOff {
		return 0, s.Error(data, flaw)
	}
	return 0, io.ErrUnexpectedEOF
}
