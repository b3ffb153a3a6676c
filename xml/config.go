package xml

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/xml/engine"
	"github.com/kiln/kiln/internal/format/xml/input"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// A config is Options, checked and in the form that the layers below take.
type config struct {
	engine    *engine.Engine
	encoding  wire.EncodeOptions
	decoding  call.DecodeOptions
	converter input.Converter
	err       error // what is wrong with the options
}

var defaults = new(Options).resolve()

func (o *Options) resolve() config {
	limits, limitErr := limit.Resolve(o.Limits, limit.TextDepth)
	g, dialectErr := engine.For(o.Dialect)
	if err := errors.Join(limitErr, dialectErr); err != nil {
		return config{engine: engine.Default, err: &kiln.Error{Kind: kiln.KindUsage, Err: fmt.Errorf("xml: bad options: %w", err)}}
	}
	return config{
		engine:    g,
		converter: o.CharsetReader,
		encoding:  wire.EncodeOptions{MaxDepth: limits.MaxDepth, Prefix: o.Prefix, Indent: o.Indent},
		decoding: call.DecodeOptions{
			Limits:                limits,
			DisallowUnknownFields: o.DisallowUnknownFields,
			ZeroCopy:              o.ZeroCopy,
			ShareBlocks:           o.ShareBlocks,
			Recycle:               o.Recycle,
		},
	}
}

func (c *config) appendAny(dst []byte, v any) ([]byte, error) {
	if v == nil {
		return dst, c.err
	}
	return c.append(dst, c.engine.TypeOf(v), wire.RootKey(reflect.TypeOf(v)), v)
}

func (c *config) append(dst []byte, t *engine.Type, k *wire.Key, v any) ([]byte, error) {
	if c.err != nil {
		return dst, c.err
	}
	e := wire.NewEncoder(dst, c.engine, &c.encoding)
	output, err := wire.Output(e, t.Encode(e, 0, k, v))
	if len(output) > 0 {
		dst = call.Append(dst, output)
	}
	wire.Release(e)
	return dst, standardize(err)
}

// write sends the XML of v in one call, and nothing if encoding fails.
func (c *config) write(w io.Writer, t *engine.Type, k *wire.Key, v any) error {
	if c.err != nil {
		return c.err
	}
	e := wire.NewEncoder(nil, c.engine, &c.encoding)
	output, encodeErr := wire.Output(e, t.Encode(e, 0, k, v))
	err := standardize(encodeErr)
	if len(output) > 0 {
		err = call.Write(w, output)
	}
	wire.Release(e)
	return err
}

func (c *config) unmarshal(data []byte, t *engine.Type, v any) error {
	if err := c.checkDestination(t, v); err != nil {
		return err
	}
	var document input.Document
	err := document.Open(data, c.decoding.MaxBytes, c.converter)
	if err == nil {
		err = engine.Unmarshal(t, &document, v, &c.decoding)
	}
	switch err := err.(type) {
	case *core.UserError:
		return err.Err
	case *kiln.Error:
		input.Place(err, document.Text, document.Origin)
		return standardize(err)
	}
	return err
}

func (c *config) checkDestination(t *engine.Type, v any) error {
	if c.err != nil {
		return c.err
	}
	return standardize(engine.CheckDestination(t, v))
}
