package json

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/json/engine"
	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/json/wire"
	"github.com/kiln/kiln/internal/limit"
	"github.com/kiln/kiln/internal/place"
	"github.com/kiln/kiln/internal/schema"
)

// A config is Options, checked and in the form that the layers below take.
// Every entry point of the package ends in one of its methods.
type config struct {
	engine   *engine.Engine
	encoding wire.EncodeOptions
	decoding wire.DecodeOptions
	layout   layout
	err      error // what is wrong with the options
}

type layout struct {
	indented       bool
	prefix, indent string
}

func layoutOf(prefix, indent string) layout {
	return layout{prefix != "" || indent != "", prefix, indent}
}

var defaults = new(Options).resolve()

func (o *Options) resolve() config {
	limits, limitErr := limit.Resolve(o.Limits, limit.TextDepth)
	g, dialectErr := engine.For(schema.Dialect{Naming: schema.Naming(o.Dialect.Naming), OmitEmpty: o.Dialect.OmitEmpty, Tags: o.Dialect.Tags})
	if limitErr != nil || dialectErr != nil {
		err := fmt.Errorf("json: bad options: %w", errors.Join(limitErr, dialectErr))
		return config{engine: engine.Default, err: &kiln.Error{Kind: kiln.KindUsage, Err: err}}
	}
	return config{
		engine: g,
		layout: layoutOf(o.Prefix, o.Indent),
		encoding: wire.EncodeOptions{
			MaxDepth:          limits.MaxDepth,
			EscapeHTML:        !o.NoEscapeHTML,
			NilAsEmpty:        o.NilAsEmpty,
			UnsortedMaps:      o.UnsortedMaps,
			RejectInvalidUTF8: o.RejectInvalidUTF8,
		},
		decoding: wire.DecodeOptions{
			Limits:                limits,
			DisallowUnknownFields: o.DisallowUnknownFields,
			UseNumber:             o.UseNumber,
			CaseSensitive:         o.CaseSensitive,
			RejectDuplicateKeys:   o.RejectDuplicateKeys,
			RejectInvalidUTF8:     o.RejectInvalidUTF8,
		},
	}
}

// typeOf returns the compiled type of v, or nil if v is nil.
func (c *config) typeOf(v any) *engine.Type {
	if v == nil {
		return nil
	}
	return c.engine.Type(reflect.TypeOf(v))
}

var noKey wire.Key

// encode returns output that is valid until e is released.
func (c *config) encode(e *wire.Encoder, t *engine.Type, v any) ([]byte, error) {
	var end int
	if t == nil {
		end = e.Null(0, &noKey)
	} else {
		end = t.Encode(e, 0, &noKey, v)
	}
	output, err := wire.Output(e, end)
	if err != nil {
		return nil, standardize(err)
	}
	if c.layout.indented {
		output = wire.Indent(e, output, c.layout.prefix, c.layout.indent)
	}
	return output, nil
}

func (c *config) append(dst []byte, t *engine.Type, v any) ([]byte, error) {
	if c.err != nil {
		return dst, c.err
	}
	e := wire.NewEncoder(c.engine, &c.encoding)
	output, err := c.encode(e, t, v)
	if dst == nil && err == nil {
		// The compiler joins these two, and then neither zeroes nor rounds up.
		dst = make([]byte, len(output))
		copy(dst, output)
	} else {
		dst = append(dst, output...)
	}
	wire.Release(e)
	return dst, err
}

// writeLine writes v and a newline in one call, or nothing if encoding fails.
func (c *config) writeLine(w io.Writer, t *engine.Type, v any) (encodeErr, writeErr error) {
	if c.err != nil {
		return c.err, nil
	}
	e := wire.NewEncoder(c.engine, &c.encoding)
	output, encodeErr := c.encode(e, t, v)
	if encodeErr == nil {
		_, writeErr = w.Write(append(output, '\n'))
	}
	wire.Release(e)
	return encodeErr, writeErr
}

func (c *config) unmarshal(data []byte, t *engine.Type, v any) error {
	if c.err != nil {
		return c.err
	}
	start := syntax.SkipByteOrderMark(data)
	if err := engine.Unmarshal(t, data, start, v, &c.decoding); err != nil {
		// The mark is a character, but takes no column.
		return decodingError(err, data, place.Position{Columns: -min(start, 1)})
	}
	return nil
}
