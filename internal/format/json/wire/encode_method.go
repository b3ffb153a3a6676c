package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/model/schema"
)

// Method writes a value by one of its methods. pointer is its address.
func (e *Encoder) Method(i int, k *Key, method schema.Method, pointer any) int {
	i, err := CallMarshaler(e, i, k, method, pointer)
	if err != nil {
		return FailMarshaler(e, i, k, method, reflect.TypeOf(pointer).Elem(), err)
	}
	return i
}

// PointerMethod is Method for a value that is itself a pointer, and may be nil.
func (e *Encoder) PointerMethod(i int, k *Key, method schema.Method, pointer any) int {
	if reflect.ValueOf(pointer).IsNil() {
		return e.Null(i, k)
	}
	i, err := CallMarshaler(e, i, k, method, pointer)
	if err != nil {
		return FailMarshaler(e, i, k, method, reflect.TypeOf(pointer), err)
	}
	return i
}

// CallMarshaler writes what a method of receiver returns. An error is the caller's to record.
func CallMarshaler(e *Encoder, i int, k *Key, method schema.Method, receiver any) (int, error) {
	if e.call.Err != nil {
		return i, nil
	}
	var output []byte
	var err error
	switch method {
	case schema.MarshalText:
		if output, err = call.MarshalText(receiver); err != nil {
			return i, err
		}
		if output == nil && e.mode.Rules.NilTextIsNull {
			return e.Null(i, k), nil
		}
		return e.textBytes(e.key(i, k), output), nil
	case schema.MarshalHook:
		return EncodeByHook(e, i, k, OwnMethod, receiver), nil
	case schema.MarshalKiln:
		isThere, err := e.checkPromotedKiln(receiver)
		if err != nil {
			return i, err
		}
		if !isThere {
			return e.Null(i, k), nil
		}
		return e.marshalKiln(i, k, receiver.(kiln.Marshaler))
	case schema.MarshalJSON:
		output, err = receiver.(json.Marshaler).MarshalJSON()
	case schema.MarshalJSONTo:
		output, err = e.marshalTo(receiver)
	}
	if err != nil {
		return i, err
	}
	if e.mode.Rules.VerbatimOutput {
		return Verbatim(e, i, k, output)
	}
	if malformed := syntax.Check(output, 0, e.call.Limit-e.call.Floor); malformed != nil {
		// Output that is well formed by itself is only too deep for this place.
		if syntax.Valid(output, e.call.MaxDepth) {
			return TooDeep(e, i, k), nil
		}
		return i, syntax.Check(output, 0, e.call.MaxDepth)
	}
	if e.options.RejectInvalidUTF8 {
		if flaw := syntax.CheckText(output); flaw != nil {
			return i, flaw
		}
	}
	i = e.key(i, k)
	e.text = syntax.AppendCompact(e.text[:0], output, e.options.EscapeHTML)
	return e.raw(i, e.text), nil
}

// marshalTo leaves the call to encoding/json, which alone can make the encoder that the method expects.
func (e *Encoder) marshalTo(receiver any) ([]byte, error) {
	var output bytes.Buffer
	standard := json.NewEncoder(&output)
	standard.SetEscapeHTML(e.options.EscapeHTML)
	err := standard.Encode(receiver)
	if wrapped, ok := errors.AsType[*json.MarshalerError](err); ok {
		err = wrapped.Err
	}
	return output.Bytes(), err
}

// A MarshalerError says that a type's method failed.
type MarshalerError struct {
	Method schema.Method
	Type   reflect.Type
	Err    error
	name   string // of the method
}

func (e *MarshalerError) Error() string {
	return "json: error calling " + e.name + " for type " + e.Type.String() + ": " + e.Err.Error()
}

// Unwrap returns the standard library's own MarshalerError. The method's name
// is private there, so for MarshalText the library is made to fail alike.
func (e *MarshalerError) Unwrap() error {
	standard := new(json.MarshalerError)
	if e.Method == schema.MarshalText {
		_, err := json.Marshal(failingText{})
		errors.As(err, &standard)
	}
	standard.Type, standard.Err = e.Type, e.Err
	return standard
}

type failingText struct{}

func (failingText) MarshalText() ([]byte, error) { return nil, errors.New("fails") }

// FailMarshaler fails with the error of a method of t.
func FailMarshaler(e *Encoder, i int, k *Key, method schema.Method, t reflect.Type, err error) int {
	return Fail(e, i, k, kiln.KindMarshaler, t, &MarshalerError{method, t, err, e.mode.Rules.MethodName(method)})
}

// checkPromotedKiln looks at a value whose MarshalKiln may be that of a field which it embeds. It reports
// whether that field is there, and fails if another member has a value, since the method would leave it out.
// The standard library's methods get no such check, because encoding/json makes none.
func (e *Encoder) checkPromotedKiln(receiver any) (isThere bool, err error) {
	g, ok := e.engine.(*core.Engine[Encoder, Key, Decoder])
	if !ok {
		return true, nil
	}
	n := g.TypeOf(receiver).Node
	if n.KilnPromotion == nil {
		return true, nil
	}
	v := reflect.Indirect(reflect.ValueOf(receiver))
	for _, step := range n.KilnPromotion {
		for _, index := range step.Hidden {
			if !v.Field(index).IsZero() {
				return false, fmt.Errorf("it is that of the embedded %v, and would lose the field %s; give the embedded field a name",
					step.Type, step.Owner.Field(index).Name)
			}
		}
		v = v.Field(step.Index)
		if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Interface {
			v = v.Elem()
		}
		if !v.IsValid() {
			return false, nil
		}
	}
	return true, nil
}
