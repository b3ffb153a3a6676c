package engine

import (
	"encoding/json"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// Describe returns the error for a fault in the value that starts at data[start].
// That is a *core.UserError, or a *kiln.Error that still lacks its line and column.
func Describe(t *Type, data []byte, start int, fault *call.Fault) error {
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

// Unusable returns the error for a destination that is nil, no pointer, or of a type with bad tags.
func Unusable(t *Type, v any) *kiln.Error {
	if t != nil && t.TagError != nil {
		return t.UsageError()
	}
	return &kiln.Error{Kind: kiln.KindUsage, Type: reflect.TypeOf(v), Err: &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)}}
}

// Malformed adds the path to a syntax error in data.
func Malformed(data []byte, err *syntax.Error) *kiln.Error {
	return &kiln.Error{Kind: err.Kind, Offset: int64(err.At), Path: syntax.PathTo(data[:err.At]), Err: err}
}
