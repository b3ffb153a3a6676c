package wire

import (
	"encoding"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/schema"
)

// Method writes a value by one of its methods. pointer is its address.
func (e *Encoder) Method(i int, k *Key, method schema.Method, pointer any) int {
	if e.call.Err != nil {
		return i
	}
	i = e.key(e.call.SendIfDue(i), k)
	var end int
	var err error
	if hooks := e.options.Mode.Hooks; hooks != nil {
		end, err = hooks.Method(e, i, method, pointer)
	} else if f := e.formsOf(pointer); f.Usual.HasFormer && method.Has(valueMethods) {
		end, err = e.methodBesideFormer(i, f, method, pointer)
	} else {
		end, err = e.invoke(i, f, method, pointer)
	}
	if err != nil {
		return e.methodFailed(i, method, pointer, err)
	}
	return end
}

func (e *Encoder) methodFailed(i int, method schema.Method, pointer any, err error) int {
	if err == errTooDeep {
		return TooDeep(e, i, &noKey)
	}
	t, name := reflect.TypeOf(pointer).Elem(), e.options.Mode.Rules.OrStandard().MethodName(method)
	return Fail(e, i, &noKey, kiln.KindMarshaler, t, fmt.Errorf("%s: error calling %s for type %v: %w", e.format.Name(), name, t, err))
}

func (e *Encoder) invoke(i int, f *forms, method schema.Method, pointer any) (end int, err error) {
	switch {
	case lacksReceiver(f, method, pointer):
		return e.Null(i, &noKey), nil
	case method == schema.MarshalKiln:
		return MarshalKiln(e, i, pointer.(kiln.Marshaler))
	case method.Has(textMethods | binaryMethods):
		return e.payloadMethod(i, f, method, pointer)
	}
	encoded, err := e.checkedValue(f, method, pointer)
	if err != nil {
		return i, err
	}
	return e.raw(i, encoded), nil
}

// marshalValue calls a method that gives a whole value, in the format or in JSON, and returns that value in the format.
func marshalValue(f *forms, in *format.Format, method schema.Method, pointer any, maxDepth int, isRoot bool) ([]byte, error) {
	if method.Has(jsonMethods) {
		return convertedJSON(in, method, pointer)
	}
	return marshalByLibrary(f, method, pointer, maxDepth, isRoot)
}

// checkedValue is marshalValue for output that is to be written.
func (e *Encoder) checkedValue(f *forms, method schema.Method, pointer any) ([]byte, error) {
	encoded, err := marshalValue(f, e.format, method, pointer, e.call.MaxDepth, e.call.Depth() == 0)
	if err != nil || e.format.Skip(encoded, 0, e.call.Limit-e.call.Floor, nil) == len(encoded) {
		return encoded, err
	}
	if malformed := e.format.Check(encoded, e.call.MaxDepth, new(format.Symbols)); malformed != nil && malformed.Kind != kiln.KindLimit {
		return nil, fmt.Errorf("its output is not one well-formed value: %v", malformed)
	}
	return nil, errTooDeep
}

func marshalPayload(method schema.Method, pointer any) ([]byte, error) {
	switch method {
	case schema.MarshalBinary:
		return pointer.(encoding.BinaryMarshaler).MarshalBinary()
	case schema.AppendText:
		return pointer.(encoding.TextAppender).AppendText(nil)
	}
	return call.MarshalText(pointer)
}

// payloadMethod writes a value as the string or the bytes that a method gives.
func (e *Encoder) payloadMethod(i int, f *forms, method schema.Method, pointer any) (end int, err error) {
	output, err := marshalPayload(method, pointer)
	class, reader := format.StringLead, schema.UnmarshalText
	if method == schema.MarshalBinary {
		class, reader = format.BytesLead, schema.UnmarshalBinary
	}
	// Wrappers give these both for "no value" and for an empty one, and may not accept them back.
	standsForNothing := len(output) == 0 || f.Nullable && string(output) == "null"
	switch {
	case err != nil:
		return i, err
	case !standsForNothing || !f.Methods.Has(reader) || readsBack(f, reader, output, pointer):
		return e.payload(i, &noKey, class, output), nil
	case targetOf(pointer).IsZero():
		return e.Null(i, &noKey), nil
	case f.PlainIsWhole && f.Usual.Decode.Has(textMethods|binaryMethods) && (f.Nullable || isBlank(targetOf(pointer))):
		return (*f.EncodePlain)(e, i, &noKey, targetOf(pointer)), nil
	}
	return i, fmt.Errorf("its output %q does not read back as the same value; give the field format=json or format=fields, or the type MarshalKiln", output)
}

// isBlank reports whether a value says no more than that it is present. Of any other, empty output may be a mask.
func isBlank(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Bool:
		return true
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Pointer:
		return v.IsNil() || v.Elem().IsZero()
	case reflect.Struct:
		for _, field := range v.Fields() {
			if !isBlank(field) {
				return false
			}
		}
		return true
	}
	return v.IsZero()
}

// readsBack reports whether a method makes a payload into the value that pointer points to.
func readsBack(f *forms, reader schema.Method, payload []byte, pointer any) bool {
	if f.Receivers[reader] != nil {
		return true // a wrapper that is empty by a nil pointer has been written as null
	}
	read := newLike(pointer)
	err := trying(func() error { return unmarshalPayload(reader, payload, read) })
	return err == nil && sameData(targetOf(read), targetOf(pointer))
}

// Error writes an error as its message, which is all that every error has.
func (e *Encoder) Error(i int, k *Key, err error) int {
	if v := reflect.ValueOf(err); err == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return e.Null(i, k)
	}
	return e.String(i, k, err.Error())
}
