package engine

import (
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/codec"
	core "github.com/kiln/kiln/internal/core/engine"
	standard "github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// This file holds the two calls that the libraries make.

// AppendIn appends the JSON of v to dst, or returns dst as it came.
func AppendIn(g *Engine, dst []byte, v any, options *wire.EncodeOptions, mode *wire.EncodeMode) ([]byte, error) {
	e := wire.NewEncoder(dst, g, options)
	*wire.EncodingMode(e) = *mode
	var end int
	if v == nil {
		end = e.Null(0, &noKey)
	} else {
		end = g.EncodeDynamic(e, 0, &noKey, v)
	}
	output, err := wire.Output(e, end)
	if err == nil {
		dst = call.Append(dst, output)
	}
	wire.EncodingMode(e).Reset()
	wire.Release(e)
	if err != nil {
		return dst, err
	}
	return dst, nil
}

// DecodeIn decodes the value at or after data[start] into the target of v, and returns its end.
// whole says that only white space may follow. The error is a user's own, or a *kiln.Error.
func DecodeIn(g *Engine, data []byte, start int, v any, whole bool, options *wire.DecodeOptions, mode *wire.DecodeMode) (end int, err error) {
	t := g.TypeOf(v)
	grammar := syntax.Grammar{Whole: whole, BareKeys: mode.Rules.BareKeys}
	usable, zero := t.Destination(v)
	if !usable {
		return start, standard.Unusable(t, v)
	}
	if !zero || options.RejectInvalidUTF8 {
		if err := checkIn(data, start, grammar, options); err != nil {
			return start, err
		}
	}

	d := wire.NewDecoder(data, g, options)
	*wire.DecodingMode(d) = *mode
	end = t.DecodeThrough(d, syntax.SkipSpace(data, start), v)
	wire.DecodingMode(d).Reset()
	stopped := wire.Decoding(d).Stopped
	fault, complete := wire.Finish(d, end)
	if stopped || whole && !complete {
		if err := checkIn(data, start, grammar, options); err != nil {
			if zero {
				reflect.ValueOf(v).Elem().SetZero()
			}
			return start, err
		}
		end, _ = syntax.CheckValue(data, start, options.MaxDepth, grammar)
	}
	switch {
	case fault != nil:
		return end, DescribeIn(t, data, start, fault)
	case stopped:
		return end, codec.InputChanged("json")
	}
	return end, nil
}

// DescribeIn returns the error for a fault in the value that starts at data[start].
func DescribeIn(t *Type, data []byte, start int, fault *call.Fault) error {
	err := standard.Describe(t, data, start, fault)
	if user, ok := err.(*core.UserError); ok {
		return user.Err
	}
	return err
}

func checkIn(data []byte, start int, grammar syntax.Grammar, options *wire.DecodeOptions) error {
	end, malformed := syntax.CheckValue(data, start, options.MaxDepth, grammar)
	if malformed == nil && options.RejectInvalidUTF8 {
		malformed = syntax.CheckText(data[:end])
	}
	if malformed == nil {
		return nil
	}
	err := &kiln.Error{Kind: malformed.Kind, Offset: int64(malformed.At), Path: syntax.PathTo(data[start:max(start, malformed.At)]), Err: malformed}
	if malformed.At >= len(data) {
		err.Err = cutOff{malformed}
	}
	return err
}

// cutOff is a syntax error that is also io.ErrUnexpectedEOF.
type cutOff struct{ error }

func (e cutOff) Unwrap() []error { return []error{e.error, io.ErrUnexpectedEOF} }
