package engine

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/json/wire"
	"github.com/kiln/kiln/internal/limit"
	"github.com/kiln/kiln/internal/mem"
)

// Unmarshal decodes data[start:] into the target of v. t is the compiled type
// of v, or nil if v is. The error is a *UserError, or a *kiln.Error that still
// lacks its line and column.
//
// Malformed input must leave the target as it was. One that is zero is decoded
// in a single pass and zeroed again on failure; any other is checked first.
func Unmarshal(t *Type, data []byte, start int, v any, options *wire.DecodeOptions) error {
	if int64(len(data)) > options.MaxBytes {
		return TooLong(options.MaxBytes)
	}
	pointer := reflect.ValueOf(v)
	usable := pointer.Kind() == reflect.Pointer && !pointer.IsNil() && t.tagError == nil
	onePass := usable && !options.RejectDuplicateKeys && !options.RejectInvalidUTF8 && mem.PointsToZero(pointer, t.targetSize)
	if !onePass {
		if err := check(data, start, options); err != nil {
			return err
		}
		if !usable {
			return unusable(t, v)
		}
	}

	d := wire.NewDecoder(data, t.compiler.engine, options)
	fault, complete := wire.Finish(d, t.decodeThrough(d, syntax.SkipSpace(data, start), v))
	if !complete && onePass {
		if err := check(data, start, options); err != nil {
			pointer.Elem().SetZero()
			return err
		}
	}
	switch {
	case fault != nil:
		return t.describe(data, fault)
	case !complete:
		return &kiln.Error{Kind: kiln.KindUsage, Err: errors.New("json: the input changed while it was being decoded")}
	}
	return nil
}

func unusable(t *Type, v any) *kiln.Error {
	if t != nil && t.tagError != nil {
		return t.usageError()
	}
	return &kiln.Error{Kind: kiln.KindUsage, Type: reflect.TypeOf(v), Err: &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)}}
}

// check returns what is wrong with the input, whatever it is decoded into.
func check(data []byte, start int, options *wire.DecodeOptions) error {
	if malformed := syntax.Check(data, start, options.MaxDepth); malformed != nil {
		return Malformed(data, malformed)
	}
	if options.RejectInvalidUTF8 {
		if flaw := syntax.CheckText(data); flaw != nil {
			return Malformed(data, flaw)
		}
	}
	if options.RejectDuplicateKeys {
		if at, key := syntax.FindDuplicateKey(data); at != syntax.Bad {
			path := syntax.Path(syntax.Locate(data[:syntax.SkipString(data, at)]))
			return &kiln.Error{Kind: kiln.KindDuplicateKey, Offset: int64(at), Path: path, Err: errors.New(syntax.DuplicateKey(key))}
		}
	}
	return nil
}

// Malformed adds the path to a syntax error in data.
func Malformed(data []byte, err *syntax.Error) *kiln.Error {
	return &kiln.Error{Kind: err.Kind, Offset: int64(err.At), Path: syntax.Path(syntax.Locate(data[:err.At])), Err: err}
}

// TooLong returns the error for a value that passes MaxBytes.
func TooLong(maxBytes int64) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("json: " + limit.Bytes(maxBytes))}
}
