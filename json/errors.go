package json

import (
	stdjson "encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// detail is what each error type here has beyond the standard library's:
// a *kiln.Error, whose cause is the standard library's own error.
type detail struct{ err *kiln.Error }

// As lets [errors.As] find the [kiln.Error], and the error of encoding/json
// that has this one's name.
func (d detail) As(target any) bool { return d.err != nil && errors.As(d.err, target) }

// placed adds the line, column and path to the standard library's message.
func (d detail) placed(standard error) string {
	if d.err == nil {
		return standard.Error()
	}
	placed := *d.err
	placed.Err = standard
	return placed.Error()
}

// A SyntaxError says that the input is not JSON.
type SyntaxError struct {
	Offset int64 // the bytes that had been read when the error showed
	detail
}

func (e *SyntaxError) Error() string {
	if e.err == nil {
		return ""
	}
	return e.err.Error()
}

// An UnmarshalTypeError says that a JSON value does not fit its Go type.
type UnmarshalTypeError struct {
	Value  string       // what was found, such as "bool" or "number -5"
	Type   reflect.Type // the type that cannot hold it
	Offset int64        // the bytes that had been read when the error showed
	Struct string       // the name of the innermost struct type
	Field  string       // the keys and embedded structs from the top down to the field
	detail
}

func (e *UnmarshalTypeError) Error() string {
	return e.placed(&stdjson.UnmarshalTypeError{Value: e.Value, Type: e.Type, Struct: e.Struct, Field: e.Field})
}

// An InvalidUnmarshalError says that the destination is nil or no pointer.
type InvalidUnmarshalError struct {
	Type reflect.Type
	detail
}

func (e *InvalidUnmarshalError) Error() string {
	return e.placed(&stdjson.InvalidUnmarshalError{Type: e.Type})
}

// An UnsupportedTypeError says that JSON cannot hold a type, such as a channel.
type UnsupportedTypeError struct {
	Type reflect.Type
	detail
}

func (e *UnsupportedTypeError) Error() string {
	return e.placed(&stdjson.UnsupportedTypeError{Type: e.Type})
}

// An UnsupportedValueError says that JSON cannot hold a value, such as NaN or a cycle.
type UnsupportedValueError struct {
	Value reflect.Value // set for a float
	Str   string
	detail
}

func (e *UnsupportedValueError) Error() string {
	return e.placed(&stdjson.UnsupportedValueError{Str: e.Str})
}

// A MarshalerError says that a MarshalJSON or MarshalText method failed, or wrote malformed JSON.
type MarshalerError struct {
	Type reflect.Type
	Err  error
	detail
}

func (e *MarshalerError) Error() string {
	if e.err == nil {
		return e.placed(&stdjson.MarshalerError{Type: e.Type, Err: e.Err})
	}
	return e.err.Error()
}

// Unwrap returns the method's error.
func (e *MarshalerError) Unwrap() error { return e.Err }

// An InvalidUTF8Error is never returned.
//
// Deprecated: it is here because encoding/json still has it.
type InvalidUTF8Error = stdjson.InvalidUTF8Error //lint:ignore SA1019 part of the API being mirrored

// An UnmarshalFieldError is never returned.
//
// Deprecated: it is here because encoding/json still has it.
type UnmarshalFieldError = stdjson.UnmarshalFieldError //lint:ignore SA1019 part of the API being mirrored

var publicErrors = json.Errors{Wrap: standardize, AddField: addField}

// standardize wraps an error in this package's type for it, if encoding/json has one.
func standardize(err *kiln.Error) error {
	switch cause := err.Err.(type) {
	case *syntax.Error:
		return &SyntaxError{cause.Read, detail{err}}
	case *stdjson.UnmarshalTypeError:
		return &UnmarshalTypeError{cause.Value, cause.Type, cause.Offset, cause.Struct, cause.Field, detail{err}}
	case *stdjson.InvalidUnmarshalError:
		return &InvalidUnmarshalError{cause.Type, detail{err}}
	case *stdjson.UnsupportedTypeError:
		return &UnsupportedTypeError{cause.Type, detail{err}}
	case *stdjson.UnsupportedValueError:
		return &UnsupportedValueError{cause.Value, cause.Str, detail{err}}
	case *wire.MarshalerError:
		if malformed, ok := cause.Err.(*syntax.Error); ok {
			cause.Err = standardize(&kiln.Error{Kind: malformed.Kind, Offset: int64(malformed.At), Err: malformed})
		}
		return &MarshalerError{cause.Type, cause.Err, detail{err}}
	}
	return err
}

// addField tells a type mismatch inside a user's unmarshaler which field that was for, as encoding/json does.
func addField(err error, structName, field string) {
	within := func(inner string) string { return strings.TrimSuffix(field+"."+inner, ".") }
	switch err := err.(type) {
	case *stdjson.UnmarshalTypeError:
		err.Struct, err.Field = structName, within(err.Field)
	case *UnmarshalTypeError:
		err.Struct, err.Field = structName, within(err.Field)
		if standard, ok := errors.AsType[*stdjson.UnmarshalTypeError](err); ok {
			standard.Struct, standard.Field = err.Struct, err.Field
		}
	}
}
