package engine

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// Unmarshal decodes data[start:] into the target of v. t is the compiled type
// of v, or nil if v is. The error is a *core.UserError, or a *kiln.Error that still
// lacks its line and column.
func Unmarshal(t *Type, data []byte, start int, v any, options *wire.DecodeOptions) error {
	if int64(len(data)) > options.MaxBytes {
		return TooLong(options.MaxBytes)
	}
	usable, zero := t.Destination(v)
	if s, _ := t.Small().(*wire.Small); s != nil && zero && start == 0 && options.AllowsSmall(len(data)) && s.TryRead(data, nil, v) {
		return nil
	}
	onePass := usable && (zero || options.Recycle) && !options.RejectDuplicateKeys && !options.RejectInvalidUTF8
	if !onePass {
		if err := check(data, start, options); err != nil {
			return err
		}
		if !usable {
			return unusable(t, v)
		}
	}

	d := wire.NewDecoder(data, t.Engine, options)
	fault, complete := wire.Finish(d, t.DecodeThrough(d, syntax.SkipSpace(data, start), v))
	if !complete && onePass {
		if err := check(data, start, options); err != nil {
			if zero {
				reflect.ValueOf(v).Elem().SetZero()
			}
			return err
		}
	}
	switch {
	case fault != nil:
		return describe(t, data, 0, fault)
	case !complete:
		return errChanged()
	}
	return nil
}

// describe returns the error for a fault in the value that starts at data[start].
func describe(t *Type, data []byte, start int, fault *call.Fault) error {
	// A fault that is found at the end of a call has no place of its own.
	fault.At, fault.Value = max(fault.At, start), max(fault.Value, start)
	steps := syntax.Locate(data[start:min(fault.Value, len(data))])
	for n := range steps {
		steps[n].Container += start
	}
	d := t.Describe(fault, steps)
	if fault.FromUser {
		err := core.NewUserError(d.Error)
		err.Struct, err.Field = d.Struct, d.Field
		return err
	}
	if fault.Found != "" {
		d.Err = &json.UnmarshalTypeError{Value: fault.Found, Type: d.Type, Offset: int64(fault.Read), Struct: d.Struct, Field: d.Field}
	}
	return d.Error
}

func unusable(t *Type, v any) *kiln.Error {
	if t != nil && t.TagError != nil {
		return t.UsageError()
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
		at, key, fits := syntax.FindDuplicateKey(data, options.MaxMemory)
		if !fits {
			return &kiln.Error{Kind: kiln.KindLimit, Offset: int64(at), Err: errors.New("json: " + limit.Memory(options.MaxMemory))}
		}
		if at != syntax.Bad {
			path := syntax.PathTo(data[:syntax.SkipString(data, at)])
			return &kiln.Error{Kind: kiln.KindDuplicateKey, Offset: int64(at), Path: path, Err: errors.New(syntax.DuplicateKey(key))}
		}
	}
	return nil
}

// Malformed adds the path to a syntax error in data.
func Malformed(data []byte, err *syntax.Error) *kiln.Error {
	return &kiln.Error{Kind: err.Kind, Offset: int64(err.At), Path: syntax.PathTo(data[:err.At]), Err: err}
}

// TooLong returns the error for a value that passes MaxBytes.
func TooLong(maxBytes int64) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("json: " + limit.Bytes(maxBytes))}
}
