package wire

import (
	"bytes"
	"encoding"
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
	case schema.AppendText:
		if output, err = receiver.(encoding.TextAppender).AppendText(e.text[:0]); err != nil {
			return i, err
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
	switch {
	case e.mode.Rules.VerbatimOutput:
		return Verbatim(e, i, k, output)
	case e.options.Delegate != nil && method == schema.MarshalJSONTo:
		return e.checkedRaw(i, k, output), nil
	case e.options.Delegate != nil:
		return e.normalRaw(i, k, output)
	}
	compact := syntax.IsCompact(output, e.call.Limit-e.call.Floor)
	if !compact && !syntax.Valid(output, e.call.Limit-e.call.Floor) {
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
	switch {
	case !compact:
		e.text = syntax.AppendCompact(e.text[:0], output, e.options.EscapeHTML)
	case e.options.EscapeHTML && syntax.MayNeedHTMLEscapes(output):
		e.text = syntax.AppendHTMLEscaped(e.text[:0], output)
	default:
		return e.raw(i, output), nil
	}
	return e.raw(i, e.text), nil
}

// marshalTo leaves the call to encoding/json, which alone can make the encoder that the method expects.
func (e *Encoder) marshalTo(receiver any) ([]byte, error) {
	if e.options.Delegate != nil {
		return e.options.Delegate.Marshal(receiver)
	}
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

// Extra adds to the open object the members that a struct's method supplies.
func (e *Encoder) Extra(i int, pointer any) int {
	return encodeByHook(e, i, ExtraMembers, schema.MarshalExtra, pointer)
}

// EncodeByHook has the library's stand-in write a value.
func EncodeByHook(e *Encoder, i int, k *Key, hook Hook, pointer any) int {
	return encodeByHook(e, e.key(i, k), hook, e.mode.Rules.Own.Encode, pointer)
}

func encodeByHook(e *Encoder, i int, hook Hook, method schema.Method, pointer any) int {
	if e.call.Err != nil {
		return i
	}
	e.call.Held++
	end, err := e.mode.Call(e, i, hook, pointer)
	e.call.Held--
	t := reflect.TypeOf(pointer).Elem()
	switch inner, _ := errors.AsType[*kiln.Error](err); {
	case err == nil:
		return end
	case inner != nil && inner.Kind == kiln.KindLimit: // or each level of a cycle would add to the message
		return Fail(e, i, &noKey, kiln.KindLimit, nil, inner.Err)
	case hook == OwnMethod || hook == ExtraMembers:
		return FailMarshaler(e, i, &noKey, method, t, err)
	}
	return Fail(e, i, &noKey, kiln.KindMarshaler, t, err)
}

// Verbatim writes text, which must be one value, as it is. No text is null.
func Verbatim(e *Encoder, i int, k *Key, text []byte) (int, error) {
	if len(text) == 0 {
		return e.Null(i, k), nil
	}
	if err := e.checkVerbatim(text); err != nil {
		return i, err
	}
	return e.raw(e.key(i, k), bytes.TrimSpace(text)), nil
}

// VerbatimMembers adds to the open object the members of text, which must be an object.
func VerbatimMembers(e *Encoder, i int, text []byte) (int, error) {
	if err := e.checkVerbatim(text); err != nil {
		return i, err
	}
	if members := bytes.TrimSpace(text[1 : len(text)-1]); len(members) > 0 {
		i = e.raw(i, members)
	}
	return i, nil
}

func (e *Encoder) checkVerbatim(text []byte) error {
	_, malformed := syntax.CheckValue(text, 0, e.call.Limit-e.call.Floor, syntax.Grammar{Whole: true, BareKeys: e.mode.Rules.BareKeys})
	switch {
	case malformed == nil:
		return nil
	case malformed.Kind == kiln.KindLimit:
		return &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("json: " + e.call.TooDeep())}
	}
	return malformed
}
