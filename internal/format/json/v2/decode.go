//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"cmp"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// unmarshalNative decodes a zero target in one pass, and any other after a check of the input.
func unmarshalNative(r json.Reader, data []byte, t *engine.Type, pointer any, zero bool) error {
	var flaw error
	if !zero {
		flaw = r.Check(data)
	}
	var fault *call.Fault
	if flaw == nil {
		var complete bool
		fault, complete = r.Decode(data, t, pointer)
		if complete && fault == nil {
			return nil
		}
		flaw = r.Check(data)
	}

	s := r.Delegate.(*standard)
	switch {
	case flaw != nil:
		if zero {
			setZero(pointer)
		}
		return public(&r, s.explainMalformed(&r, data, t, pointer, zero, flaw.(*kiln.Error)))
	case fault == nil:
		return codec.InputChanged("json")
	}
	return public(&r, s.explainFault(data, t, pointer, zero, fault))
}

// explainMalformed words a flaw in the input, and leaves the target alone.
// The standard package reports a value that does not fit, if that comes before the flaw.
func (s *standard) explainMalformed(r *json.Reader, data []byte, t *engine.Type, pointer any, zero bool, flaw *kiln.Error) *kiln.Error {
	_, ofDepth := flaw.Err.(*syntax.Error)
	if flaw.Kind == kiln.KindLimit && (!ofDepth || r.MaxDepth != limit.TextDepth) {
		return flaw
	}
	if err := unmarshal(data, s.standIn(r, len(data), t, pointer, zero), s.options); err != nil {
		return wordedAs(flaw, err)
	}
	return flaw
}

// standIn returns a destination into which the standard package can read bad input of some length, only to word the error.
// It is a new value of the target's type, unless what the target holds could matter to a method or to the error.
func (s *standard) standIn(r *json.Reader, length int, t *engine.Type, pointer any, zero bool) any {
	known := notesOf(t)
	isAlike := zero || !t.CallsUser && !known.hasInterface && !known.hasUnsettable && s.foreignOption == ""
	if isAlike && known.affords(length, r.MaxMemory) && s.featureIn(pointer) == "" {
		return reflect.New(reflect.TypeOf(pointer).Elem()).Interface()
	}
	return new(skipped)
}

// skipped takes any value token by token, as most types do. A jsontext.Value has other words for some flaws.
type skipped struct{}

func (*skipped) UnmarshalJSONFrom(in *jsontext.Decoder) error { return in.SkipValue() }

// affords reports whether input of some length is certain to be decoded in maxMemory, by code that does not count.
func (n *notes) affords(length int, maxMemory int64) bool {
	const leastPerByte = 64 // for what an interface holds
	// An element takes two bytes of input, and growth leaves a few times a slice's size behind.
	return int64(length) <= maxMemory/max(2*n.largest, leastPerByte)
}

// explainFault words a fault in well-formed input.
func (s *standard) explainFault(data []byte, t *engine.Type, pointer any, zero bool, fault *call.Fault) *kiln.Error {
	steps := syntax.LocateExactly(data[:min(fault.Value, len(data))])
	at, failure := positionOf(fault.At, steps), t.Describe(fault, steps).Error
	value := jsontext.Value(data[min(fault.At, len(data)):])
	if fault.FromUser {
		return explainMethod(at, value.Kind(), failure)
	}
	if fault.Kind == kiln.KindLimit || fault.Kind == kiln.KindUsage {
		return failure
	}
	if s.featureIn(pointer) == "" {
		if zero {
			setZero(pointer)
		}
		if err := unmarshal(data, pointer, s.options); err != nil {
			return wordedAs(failure, err)
		}
	}
	return wordedAs(failure, wordFault(at, value, fault, failure))
}

// explainMethod words the error of a user's method, or that of the standard package for a delegated value.
func explainMethod(at position, kind jsontext.Kind, failure *kiln.Error) *kiln.Error {
	method, ok := errors.AsType[*wire.UnmarshalerError](failure.Err)
	if !ok {
		method = &wire.UnmarshalerError{Method: schema.UnmarshalKiln, Type: failure.Type, Err: failure.Err}
	}
	if refused, ok := method.Err.(*kiln.Error); ok && refused.Kind == kiln.KindUsage {
		failure.Kind, failure.Err = kiln.KindUsage, refused.Err
		return failure
	}
	failure.Kind = kiln.KindTypeMismatch
	return wordedAs(failure, at.ofMethod(unmarshalSample, kind, method.Method, method.Type, method.Err))
}

// wordFault is for a fault that the standard package cannot repeat. value starts at the fault's place.
func wordFault(at position, value jsontext.Value, fault *call.Fault, failure *kiln.Error) error {
	err := at.semantic(unmarshalSample, value.Kind(), failure.Type, nil)
	switch {
	case fault.Kind == kiln.KindDuplicateKey:
		return at.syntactic(jsontext.ErrDuplicateName)
	case fault.Kind == kiln.KindUnknownField:
		err.Err = std.ErrUnknownName
	case strings.HasPrefix(fault.Found, "number "):
		err.JSONValue = value[:syntax.SkipValue(value, 0, 0)].Clone()
		err.Err = numberError(strings.Trim(string(err.JSONValue), `"`), failure.Type.Kind())
	case fault.Found == "":
		err.Err = unplaced(failure)
	}
	return err
}

// numberError says why a number does not fit a kind.
func numberError(text string, kind reflect.Kind) error {
	var err error
	switch {
	case !syntax.IsNumber([]byte(text)):
		return strconv.ErrSyntax
	case schema.IsSigned(kind):
		_, err = strconv.ParseInt(text, 10, 64)
	case schema.IsUnsigned(kind):
		_, err = strconv.ParseUint(text, 10, 64)
	}
	return cmp.Or(errors.Unwrap(err), strconv.ErrRange)
}
