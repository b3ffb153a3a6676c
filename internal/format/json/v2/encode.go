//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	v1 "encoding/json"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
)

func appendNative(w *json.Writer, dst []byte, t *engine.Type, v any) ([]byte, error) {
	dst, err := w.Append(dst, t, v)
	if err != nil {
		return dst, w.Delegate.(*standard).explainEncoding(w, v, err.(*kiln.Error))
	}
	return dst, nil
}

// explainEncoding returns the user's error for a failure of the primitives.
func (s *standard) explainEncoding(w *json.Writer, v any, failure *kiln.Error) error {
	placed := failure.Err.(*wire.PlacedError)
	failure.Err = placed.Err
	at, method := positionOf(placed.Offset, placed.Steps), failedMethod(failure)
	if method != nil {
		if refused, ok := method.Err.(*kiln.Error); ok && refused.Kind == kiln.KindUsage {
			failure.Kind, failure.Err = kiln.KindUsage, refused.Err
		}
	}

	repeatable := method == nil || w.Layout.Indented // where the offset is not known here
	switch failure.Kind {
	case kiln.KindUsage:
		return failure
	case kiln.KindLimit:
		// The standard package has the default depth too, but overflows its stack on a cycle that opens no container.
		repeatable = w.MaxDepth == limit.TextDepth && len(placed.Steps) >= limit.TextDepth
	}
	if repeatable && s.featureIn(v) == "" {
		if _, err := std.Marshal(v, s.options...); err != nil {
			return err
		}
	}
	if method != nil {
		return at.ofMethod(marshalSample, 0, method.Method, method.Type, method.Err)
	}
	return wordEncoding(at, failure)
}

// failedMethod returns the error of a user's method that has itself reported the failure, or nil.
func failedMethod(failure *kiln.Error) *wire.MarshalerError {
	method, ok := failure.Err.(*wire.MarshalerError)
	if !ok || method.Type == reflect.TypeFor[time.Time]() || errors.Is(method.Err, wire.ErrMalformedOutput) {
		return nil
	}
	return method
}

// wordEncoding is for a failure that the standard package cannot repeat.
func wordEncoding(at position, failure *kiln.Error) error {
	unsupported, isUnsupported := failure.Err.(*v1.UnsupportedValueError)
	switch {
	case failure.Kind == kiln.KindLimit:
		return failure
	case failure.Kind == kiln.KindDuplicateKey:
		return at.syntactic(jsontext.ErrDuplicateName)
	case isUnsupported && !unsupported.Value.IsValid(): // which is set for a float
		_, invalidUTF8 := jsontext.AppendQuote(nil, "\xff")
		return at.shift(invalidUTF8, false)
	}
	return at.semantic(marshalSample, 0, failure.Type, unplaced(failure))
}
