//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/json"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file makes errors of the standard package's types.

// worded marks the cause of a *kiln.Error as the error that the standard package would return.
type worded struct{ error }

func (w worded) Unwrap() error { return w.error }

func wordedAs(failure *kiln.Error, standard error) *kiln.Error {
	failure.Err = worded{standard}
	return failure
}

// public returns the standard package's error if there is one. A stream keeps it within its own, which has the record.
func public(r *json.Reader, failure *kiln.Error) error {
	if cause, ok := failure.Err.(worded); ok && !r.Transient {
		return cause.error
	}
	return failure
}

// A position is where a value stands in a JSON text.
type position struct {
	offset  int64
	pointer jsontext.Pointer
}

func positionOf(offset int, steps []place.Step) position {
	var pointer strings.Builder
	for _, step := range steps {
		token := step.Key
		if !step.IsKey {
			token = strconv.Itoa(step.Index)
		}
		pointer.WriteString(string(jsontext.Pointer("").AppendToken(token)))
	}
	return position{int64(offset), jsontext.Pointer(pointer.String())}
}

// The verb of a SemanticError's message is private, so each new error is a copy of one of these.
var (
	_, marshalSample = std.Marshal(make(chan int))
	unmarshalSample  = std.Unmarshal(nil, nil)
)

// semantic returns an error that has the verb of sample.
func (p position) semantic(sample error, kind jsontext.Kind, t reflect.Type, cause error) *std.SemanticError {
	err := *sample.(*std.SemanticError)
	err.ByteOffset, err.JSONPointer, err.JSONKind, err.GoType, err.Err = p.offset, p.pointer, kind, t, cause
	return &err
}

func (p position) syntactic(cause error) error {
	return &jsontext.SyntacticError{ByteOffset: p.offset, JSONPointer: p.pointer, Err: cause}
}

// shift returns a copy of an error about the value at p alone, as an error about the whole text.
// deep says that its cause counts from the same place.
func (p position) shift(err error, deep bool) error {
	switch err := err.(type) {
	case *std.SemanticError:
		shifted := *err
		shifted.ByteOffset, shifted.JSONPointer = p.offset+err.ByteOffset, p.pointer+err.JSONPointer
		if deep {
			shifted.Err = p.shift(err.Err, false)
		}
		return &shifted
	case *jsontext.SyntacticError:
		return position{p.offset + err.ByteOffset, p.pointer + err.JSONPointer}.syntactic(err.Err)
	}
	return err
}

// ofMethod returns the error for a method of t that has failed at p. The method is not called again, since it might not fail alike.
func (p position) ofMethod(sample error, kind jsontext.Kind, method schema.Method, t reflect.Type, cause error) error {
	_, isSemantic := cause.(*std.SemanticError)
	_, isSyntactic := cause.(*jsontext.SyntacticError)
	switch {
	case method.Has(schema.MarshalJSONTo | schema.UnmarshalJSONFrom): // the standard package has called it
		return p.shift(cause, true)
	case errors.Is(cause, errors.ErrUnsupported):
		cause = errors.New(method.String() + " method may not return errors.ErrUnsupported")
	case isSemantic && method.Has(schema.MarshalJSON|schema.UnmarshalJSON):
		return p.shift(cause, false)
	case isSemantic || isSyntactic && method == schema.UnmarshalText:
		return cause
	}
	return p.semantic(sample, kind, t, unexpectedEOF(cause))
}

// unplaced returns what a failure says apart from its place, for the cause of an error that has the place.
func unplaced(failure *kiln.Error) error {
	return &kiln.Error{Kind: failure.Kind, Type: failure.Type, Err: failure.Err}
}

// unexpectedEOF keeps a method's error from being taken for the end of a stream.
func unexpectedEOF(err error) error {
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}
