package wire

import (
	"bytes"
	"encoding"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/pack/format"
	"github.com/kiln/kiln/internal/schema"
)

// Method writes a value by one of its methods. pointer is its address.
func (e *Encoder) Method(i int, k *Key, method schema.Method, pointer any) int {
	if e.call.Err != nil {
		return i
	}
	if e.options.Codec != nil && pointsToNil(pointer) {
		return e.Null(i, k)
	}
	i = e.key(e.call.SendIfDue(i), k)
	end, err := e.invoke(i, method, pointer)
	if err != nil {
		t := reflect.TypeOf(pointer).Elem()
		return Fail(e, i, &noKey, kiln.KindMarshaler, t, fmt.Errorf("%s: error calling %v for type %v: %w", e.format.Name(), method, t, err))
	}
	return end
}

func (e *Encoder) invoke(i int, method schema.Method, pointer any) (end int, err error) {
	var output []byte
	class := format.BytesLead
	switch method {
	case schema.MarshalKiln:
		return e.call.MarshalKiln(sink{e}, i, pointer.(kiln.Marshaler))
	case schema.CodecEncodeSelf:
		return e.encodeSelf(i, pointer)
	case schema.MarshalJSON:
		return e.convertJSON(i, pointer)
	case schema.MarshalBinary:
		output, err = pointer.(encoding.BinaryMarshaler).MarshalBinary()
	case schema.MarshalText:
		output, err = pointer.(encoding.TextMarshaler).MarshalText()
		class = format.StringLead
	}
	if err != nil {
		return i, err
	}
	if output == nil && e.options.Codec != nil {
		return e.Null(i, &noKey), nil
	}
	return e.payload(i, &noKey, class, output), nil
}

// Method reads a value by one of the methods that pointer has.
func (d *Decoder) Method(i int, method schema.Method, pointer any) int {
	switch {
	case method == schema.UnmarshalKiln:
		return d.call.UnmarshalKiln(source{d}, i, pointer.(kiln.Unmarshaler))
	case method == schema.CodecDecodeSelf:
		return d.decodeSelf(i, pointer)
	case method == schema.UnmarshalJSON:
		return d.convertJSON(i, pointer)
	case d.IsNull(i):
		if v := reflect.ValueOf(pointer).Elem(); v.Kind() == reflect.Map || v.Kind() == reflect.Slice {
			v.SetZero()
		}
		return i + 1
	}
	t, ok := d.text(i, true)
	if !ok {
		return t.end
	}
	argument := t.own()
	if d.options.Codec != nil && d.call.Options.Transient { // whose buffer will serve other streams
		argument = bytes.Clone(argument)
	}
	asText, hasText := pointer.(encoding.TextUnmarshaler)
	hasText = hasText && d.options.Codec == nil // go-codec never writes the text form here
	if method == schema.UnmarshalText || hasText && !t.isBytes && d.format.ID != format.MessagePackID {
		return d.call.UserFailed(i, t.end, asText.UnmarshalText(argument))
	}
	// The old MessagePack specification had only strings, so one may be either form.
	if hasText && !t.isBytes && utf8.Valid(argument) && asText.UnmarshalText(argument) == nil {
		return t.end
	}
	return d.call.UserFailed(i, t.end, pointer.(encoding.BinaryUnmarshaler).UnmarshalBinary(argument))
}
