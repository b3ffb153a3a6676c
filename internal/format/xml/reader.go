package xml

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml/engine"
	"github.com/kiln/kiln/internal/format/xml/input"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// A Reader holds the options for reading XML. Its data is the text of a document that [Unmarshal] has opened.
type Reader struct {
	call.DecodeOptions
	Converter input.Converter

	wrap     Wrap
	document input.Document
}

// Unmarshal is the config's, once data has been turned into UTF-8 and its first element found.
func Unmarshal(c *Config, data []byte, t *engine.Type, v any) error {
	opened := *c
	r := &opened.Reader
	if err := r.document.Open(data, r.MaxBytes, r.Converter); err != nil {
		return cmp.Or(checkDestination(c, c.Engine.TypeOf(v), v), r.finish(r.document.Text, err))
	}
	return opened.Unmarshal(r.document.Text, t, v)
}

// decode reads the document's first element into the target of pointer.
func (r *Reader) decode(text []byte, t *engine.Type, pointer any) (fault *call.Fault, complete bool) {
	return r.decodeAt(text, r.document.Root, &wire.Context{Origin: r.document.Origin}, t, pointer)
}

func (r *Reader) decodeAt(text []byte, start int, context *wire.Context, t *engine.Type, pointer any) (fault *call.Fault, complete bool) {
	d, i, ok := wire.NewDecoder(text, start, context, t.Engine, &r.DecodeOptions)
	if ok {
		t.DecodeThrough(d, i, pointer)
	}
	return wire.Finish(d)
}

// check returns what is wrong with the first element, whatever it is decoded into.
func (r Reader) check([]byte) error { return r.document.Check(r.MaxDepth) }

// describe returns the error for a fault in well-formed text.
func (Reader) describe(text []byte, _ *engine.Type, fault *call.Fault) error {
	steps, start := syntax.Locate(text, min(fault.Value, len(text)))
	return faultError(fault, steps, start)
}

// faultError returns the error for a fault in the value that steps lead to, which starts at an offset.
func faultError(fault *call.Fault, steps []place.Step, offset int) error {
	err := wire.ErrorOf(fault)
	err.Offset, err.Path = int64(offset), place.Path(steps)
	if fault.FromUser {
		err.Err = fault.Err
		return core.NewUserError(err)
	}
	return err
}

// refuse returns the error for an unusable destination.
func (Reader) refuse(_ []byte, t *engine.Type, v any) error { return destinationError(t, v) }

// finish gives an error its line and column, and its public type. It leaves io.EOF as it is.
func (r Reader) finish(text []byte, err error) error {
	switch err := err.(type) {
	case *core.UserError:
		return err.Err
	case *kiln.Error:
		input.Place(err, text, r.document.Origin)
		return r.wrap(err)
	}
	return err
}

// checkDestination returns the finished error for bad options, or for decoding into v, which is of type t.
func checkDestination(c *Config, t *engine.Type, v any) error {
	if c.Err != nil {
		return c.Err
	}
	return c.Reader.wrap(destinationError(t, v))
}

func destinationError(t *engine.Type, v any) *kiln.Error {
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
