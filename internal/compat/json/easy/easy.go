// Package easy writes and reads JSON by easyjson's rules, for the package that stands in for that library.
//
// A type that has generated methods is handled under the flags that it was generated with.
package easy

import (
	"bytes"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/compat"
	shared "github.com/kiln/kiln/internal/compat/engine"
	"github.com/kiln/kiln/internal/compat/json/engine"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// unflagged is the engine of easyjson without flags, which has nothing to be wrong with it.
var unflagged, _ = engine.ForDialect(schema.Dialect{Rules: compat.EasyJSON})

// Generated reports whether the methods of v are generated ones, its own or promoted.
func Generated(v any) (marshal, unmarshal bool) {
	if v == nil {
		return false, false
	}
	t := unflagged.TypeOf(v)
	generated := shared.MethodsOf(t).Generated
	return generated.Encode != schema.NoMethod, generated.Decode != schema.NoMethod
}

// EncodeOptions are those of a jwriter.Writer.
type EncodeOptions struct {
	NilMapAsEmpty, NilSliceAsEmpty, NoEscapeHTML bool
	// Depth is the number of levels that are open already. A hook must pass on the one that it is given, so that a cycle ends.
	Depth int
	Hooks EncodeHooks
}

// EncodeHooks call hand-written methods, which append to dst. What they write is checked.
type EncodeHooks interface {
	Marshal(dst []byte, pointer any, o EncodeOptions) ([]byte, error)
	MarshalUnknowns(dst []byte, pointer any, first bool, o EncodeOptions) ([]byte, error)
}

// Append appends the JSON of v to dst. On an error, which is a *kiln.Error, it returns dst as it came.
func Append(dst []byte, v any, o EncodeOptions) ([]byte, error) {
	if o.Depth >= limit.TextDepth {
		return dst, &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("json: " + limit.Depth(limit.TextDepth) + ", or has a cycle")}
	}
	options := wire.EncodeOptions{
		MaxDepth: limit.TextDepth - o.Depth, EscapeHTML: !o.NoEscapeHTML, CaseSensitive: true,
		NilSliceAsEmpty: o.NilSliceAsEmpty, NilMapAsEmpty: o.NilMapAsEmpty,
	}
	return engine.AppendIn(unflagged, dst, v, &options, &wire.EncodeMode{Rules: compat.EasyJSON, Call: encodeByHook, Hooks: o.Hooks})
}

var noKey wire.Key

func encodeByHook(e *wire.Encoder, i int, hook wire.Hook, pointer any) (end int, err error) {
	options, state, text := wire.OptionsOf(e), wire.Encoding(e), wire.Scratch(e)
	o := EncodeOptions{
		NilMapAsEmpty: options.NilMapAsEmpty, NilSliceAsEmpty: options.NilSliceAsEmpty, NoEscapeHTML: !options.EscapeHTML,
		Depth: limit.TextDepth - state.MaxDepth + max(state.Depth(), 1),
		Hooks: wire.EncodingMode(e).Hooks.(EncodeHooks),
	}
	if hook == wire.OwnMethod {
		if *text, err = o.Hooks.Marshal(*text, pointer, o); err != nil {
			return i, err
		}
		return wire.Verbatim(e, i, &noKey, *text)
	}
	if *text, err = o.Hooks.MarshalUnknowns(append(*text, '{'), pointer, state.Buf[i-1] == '{', o); err != nil {
		return i, err
	}
	if members := bytes.TrimLeft((*text)[1:], " \t\r\n"); len(members) > 0 && members[0] == ',' {
		members[0] = ' '
	}
	*text = append(*text, '}')
	return wire.VerbatimMembers(e, i, *text)
}

// DecodeOptions are those of a jlexer.Lexer.
type DecodeOptions struct {
	// Whole says that only white space may follow the value.
	Whole bool
	Hooks DecodeHooks
	// Mismatches, if set, takes the errors of all values that do not fit, which are then not returned.
	Mismatches *[]*kiln.Error
}

// DecodeHooks call hand-written methods on the value data[start:end], which is well formed.
type DecodeHooks interface {
	Unmarshal(data []byte, start, end int, pointer any) error
	UnmarshalUnknown(data []byte, start, end int, pointer any, key string) error
}

var decodeOptions = func() wire.DecodeOptions {
	limits, _ := limit.Resolve(kiln.Limits{}, limit.TextDepth) // the defaults are sound
	return wire.DecodeOptions{DecodeOptions: call.DecodeOptions{Limits: limits}, OwnDecodeOptions: wire.OwnDecodeOptions{CaseSensitive: true}}
}()

// Decode reads the value at or after data[start] into the target of pointer, and returns its end.
// The error is that of a hook or a user's method, or else a *kiln.Error.
func Decode(data []byte, start int, pointer any, o DecodeOptions) (end int, err error) {
	mode := wire.DecodeMode{Rules: compat.EasyJSON, Call: decodeByHook, Hooks: o.Hooks}
	if o.Mismatches != nil {
		mode.Mismatches = new([]call.Fault)
	}
	end, err = engine.DecodeIn(unflagged, data, start, pointer, o.Whole, &decodeOptions, &mode)
	if o.Mismatches != nil {
		*o.Mismatches = appendMismatches(*o.Mismatches, *mode.Mismatches, data, start, pointer)
	}
	return end, err
}

// appendMismatches finds the path and the type for the first ones only, since each takes a pass over the input.
func appendMismatches(list []*kiln.Error, faults []call.Fault, data []byte, start int, pointer any) []*kiln.Error {
	const maxDescribed = 100
	for n, f := range faults {
		var err *kiln.Error
		if n < maxDescribed {
			errors.As(engine.DescribeIn(unflagged.TypeOf(pointer), data, start, &f), &err)
		} else {
			err = &kiln.Error{Kind: f.Kind, Offset: int64(f.At), Type: reflect.TypeFor[any](), Err: errors.New("json: unexpected " + f.Found)}
		}
		list = append(list, err)
	}
	return list
}

func decodeByHook(d *wire.Decoder, i int, hook wire.Hook, pointer any) (end int, err error) {
	var key string
	if hook == wire.ExtraMembers {
		i = wire.StringKey(d, i, &key)
	}
	hooks := wire.DecodingMode(d).Hooks.(DecodeHooks)
	end = wire.Skip(d, i)
	switch {
	case wire.Decoding(d).Stopped:
		return end, nil
	case hook == wire.ExtraMembers:
		return end, hooks.UnmarshalUnknown(wire.Input(d), i, end, pointer, key)
	}
	return end, hooks.Unmarshal(wire.Input(d), i, end, pointer)
}
