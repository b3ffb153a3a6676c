package engine

import (
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml/input"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// The errors of this file's functions are a *core.UserError, or a *kiln.Error that still lacks its line and column.

// CheckDestination reports what is wrong with decoding into v, whose compiled type is t, or nil if v is nil.
func CheckDestination(t *Type, v any) *kiln.Error {
	if err := CheckPointer(v); err != nil || t.TagError == nil {
		return err
	}
	return t.UsageError()
}

// CheckPointer reports a destination that is nil or no pointer.
func CheckPointer(v any) *kiln.Error {
	var message string
	switch pointer := reflect.ValueOf(v); {
	case pointer.Kind() != reflect.Pointer:
		message = "non-pointer passed to Unmarshal"
	case pointer.IsNil():
		message = "nil pointer passed to Unmarshal"
	default:
		return nil
	}
	return &kiln.Error{Kind: kiln.KindUsage, Type: reflect.TypeOf(v), Err: errors.New(message)}
}

// Unmarshal decodes the first element of a document into the target of v, which has passed CheckDestination.
func Unmarshal(t *Type, document *input.Document, v any, options *call.DecodeOptions) error {
	_, zero := t.Destination(v)
	onePass := zero || options.Recycle
	if !onePass {
		if err := document.Check(options.MaxDepth); err != nil {
			return err
		}
	}
	fault, complete := decode(t, document.Text, document.Root, &wire.Context{Origin: document.Origin}, v, options)
	if !complete && onePass {
		if err := document.Check(options.MaxDepth); err != nil {
			if zero {
				reflect.ValueOf(v).Elem().SetZero()
			}
			return err
		}
	}
	return describe(document.Text, fault, complete)
}

// DecodeElement is Unmarshal for a well-formed element of a stream.
func DecodeElement(t *Type, element *input.Element, v any, options *call.DecodeOptions) error {
	fault, complete := decode(t, element.Text, 0, &element.Context, v, options)
	return describe(element.Text, fault, complete)
}

func decode(t *Type, text []byte, start int, context *wire.Context, v any, options *call.DecodeOptions) (fault *call.Fault, complete bool) {
	d, i, ok := wire.NewDecoder(text, start, context, t.Engine, options)
	if ok {
		t.DecodeThrough(d, i, v)
	}
	return wire.Finish(d)
}

func describe(text []byte, fault *call.Fault, complete bool) error {
	switch {
	case fault == nil && complete:
		return nil
	case fault == nil:
		return &kiln.Error{Kind: kiln.KindUsage, Err: errors.New("xml: the input changed while it was being decoded")}
	}
	err := wire.ErrorOf(fault)
	steps, start := syntax.Locate(text, min(fault.Value, len(text)))
	err.Offset, err.Path = int64(start), place.Path(steps)
	if fault.FromUser {
		err.Err = fault.Err
		return core.NewUserError(err)
	}
	return err
}
