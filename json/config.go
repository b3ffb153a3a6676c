package json

import (
	"errors"
	"fmt"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// A config is Options, checked and in the form that the layers below take.
// Every entry point of the package ends in one of its methods.
type config struct {
	engine   *engine.Engine
	encoding wire.EncodeOptions
	decoding wire.DecodeOptions
	layout   layout
	inPieces bool
	lines    bool
	workers  int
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

func init() { defaults.seal() }

// seal is for a config that stays where it is, and as it is.
func (c *config) seal() {
	c.encoding.Seal.Apply()
	c.decoding.Seal.Apply()
}

func (o *Options) resolve() config {
	limits, limitErr := limit.Resolve(o.Limits, limit.TextDepth)
	g, dialectErr := engine.For(o.Dialect)
	err := errors.Join(limitErr, dialectErr)
	if o.Workers < 0 {
		err = errors.Join(err, fmt.Errorf("Options.Workers is %d, but must not be negative", o.Workers))
	}
	if err != nil {
		err = fmt.Errorf("json: bad options: %w", err)
		return config{engine: engine.Default, err: &kiln.Error{Kind: kiln.KindUsage, Err: err}}
	}
	return config{
		engine:   g,
		inPieces: o.WriteInPieces,
		lines:    o.LineDelimited,
		workers:  o.Workers,
		layout:   layoutOf(o.Prefix, o.Indent),
		encoding: wire.EncodeOptions{
			MaxDepth:          limits.MaxDepth,
			EscapeHTML:        !o.NoEscapeHTML,
			NilSliceAsEmpty:   o.NilAsEmpty,
			NilMapAsEmpty:     o.NilAsEmpty,
			NilBytesAsEmpty:   o.NilAsEmpty,
			UnsortedMaps:      o.UnsortedMaps,
			CaseSensitive:     o.CaseSensitive,
			RejectInvalidUTF8: o.RejectInvalidUTF8,
		},
		decoding: wire.DecodeOptions{
			DecodeOptions: call.DecodeOptions{
				Limits:                limits,
				DisallowUnknownFields: o.DisallowUnknownFields,
				ZeroCopy:              o.ZeroCopy,
				ShareBlocks:           o.ShareBlocks,
				Recycle:               o.Recycle,
			},
			OwnDecodeOptions: wire.OwnDecodeOptions{
				UseNumber:           o.UseNumber,
				CaseSensitive:       o.CaseSensitive,
				RejectDuplicateKeys: o.RejectDuplicateKeys,
				RejectInvalidUTF8:   o.RejectInvalidUTF8,
			},
		},
	}
}

// typeOf returns the compiled type of v, or nil if v is nil.
func (c *config) typeOf(v any) *engine.Type { return c.engine.TypeOf(v) }

var noKey wire.Key

// encoderOf returns the function that writes v, which is of type t.
func encoderOf(t *engine.Type, v any) func(*wire.Encoder, int, *wire.Key, any) int {
	if t == nil {
		return (*wire.Encoder).Any
	}
	return t.EncoderOf(v)
}

// encode returns output that is valid until e is released.
func (c *config) encode(e *wire.Encoder, t *engine.Type, v any) ([]byte, error) {
	output, err := wire.Output(e, encoderOf(t, v)(e, 0, &noKey, v))
	if err != nil {
		return nil, standardize(err)
	}
	if c.layout.indented {
		output = wire.Indent(e, output, c.layout.prefix, c.layout.indent)
	}
	return output, nil
}

// append looks t up if that is nil.
func (c *config) append(dst []byte, t *engine.Type, v any) ([]byte, error) {
	if t == nil {
		t = c.typeOf(v)
	}
	if c.err != nil || c.layout.indented {
		return c.appendLaidOut(dst, t, v)
	}
	if s, _ := t.Small().(*wire.Small); s != nil && s.Append != nil && c.encoding.Small() != nil && s.Appending.Admits() {
		if appended, ok := s.Append(dst, c.encoding.Small(), v); ok {
			return appended, nil
		}
		s.Appending.Shut()
	}
	dst, err := wire.Append(dst, c.engine, &c.encoding, encoderOf(t, v), v)
	if err != nil {
		return dst, standardize(err)
	}
	return dst, nil
}

func (c *config) appendLaidOut(dst []byte, t *engine.Type, v any) ([]byte, error) {
	if c.err != nil {
		return dst, c.err
	}
	e := wire.NewEncoder(dst, c.engine, &c.encoding)
	output, err := c.encode(e, t, v)
	if err == nil {
		dst = call.Append(dst, output)
	}
	wire.Release(e)
	return dst, err
}

// writeLine writes v and a newline: in one call, and nothing if encoding fails, unless it may go in pieces.
func (c *config) writeLine(w io.Writer, v any) (encodeErr, writeErr error) {
	if c.err != nil {
		return c.err, nil
	}
	e := wire.NewEncoder(nil, c.engine, &c.encoding)
	state := wire.Encoding(e)
	if c.inPieces && !c.layout.indented {
		state.SendInPieces(w)
	}
	output, err := c.encode(e, c.typeOf(v), v)
	encodeErr, writeErr = state.WriteRest(w, append(output, '\n'), err)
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
