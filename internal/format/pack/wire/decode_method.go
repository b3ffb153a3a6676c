package wire

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/schema"
)

// Method reads a value whose type has an unmarshal method. pointer is its address.
func (d *Decoder) Method(i int, method schema.Method, pointer any) int {
	if hooks := d.options.Mode.Hooks; hooks != nil {
		return hooks.Method(d, i, method, pointer)
	}
	f := d.formsOf(pointer)
	switch {
	case method != f.Usual.Decode: // so the field has format=text, and reads all else as if it had not
		if h, _ := d.head(i); !isString(h.Kind) {
			return d.Reflect(i, pointer)
		}
		return d.invoke(i, f, method, pointer)
	case f.Usual.HasFormer && d.isFormer(i, f):
		return d.former(i, f, pointer)
	case method.Has(textMethods | binaryMethods):
		return d.byKind(i, f, pointer)
	}
	return d.invoke(i, f, method, pointer)
}

func isString(k format.Kind) bool { return k == format.String || k == format.Symbol }

// invoke gives the value at i to one method.
func (d *Decoder) invoke(i int, f *forms, method schema.Method, pointer any) int {
	switch {
	case f.Receivers[method] != nil && d.IsNull(i):
		targetOf(pointer).SetZero()
		return i + 1
	case !d.makeReceiver(i, f, method, pointer):
		if d.call.Stopped {
			return d.call.End
		}
		return d.skip(i)
	case method == schema.UnmarshalKiln:
		return UnmarshalKiln(d, i, pointer.(kiln.Unmarshaler))
	case method.Has(schema.Libraries):
		return d.libraryMethod(i, f, method, pointer)
	case method.Has(jsonMethods):
		text, end, ok := d.asJSON(i)
		if !ok {
			return end
		}
		if !d.call.AllowMethod(i, pointer, text) {
			return d.call.End
		}
		return d.call.UserFailed(i, end, unmarshalJSON(method, text, pointer))
	}
	t, ok := d.text(i, true)
	if !ok {
		return t.end
	}
	payload := t.own()
	if !d.call.AllowMethod(i, pointer, payload) {
		return d.call.End
	}
	err := unmarshalPayload(method, payload, pointer)
	if err != nil && len(payload) == 0 && f.Nullable {
		// Other libraries write such a wrapper's empty output for "no value", although it refuses that.
		targetOf(pointer).SetZero()
		return t.end
	}
	return d.call.UserFailed(i, t.end, err)
}

func unmarshalPayload(method schema.Method, payload []byte, pointer any) error {
	if method == schema.UnmarshalBinary {
		return pointer.(encoding.BinaryUnmarshaler).UnmarshalBinary(payload)
	}
	return pointer.(encoding.TextUnmarshaler).UnmarshalText(payload)
}

// byKind reads a type that has text or binary methods. The kind of the value at i decides which one meaning it has.
func (d *Decoder) byKind(i int, f *forms, pointer any) int {
	h, at := d.head(i)
	hasText := f.Methods.Has(schema.UnmarshalText)
	switch {
	case d.call.Stopped:
		return h.Next
	case d.IsNull(at):
		if f.Nullable || f.Receivers != nil {
			targetOf(pointer).SetZero()
		} else {
			call.ClearCollection(pointer)
		}
		return at + 1
	case isString(h.Kind) && hasText:
		return d.invoke(i, f, schema.UnmarshalText, pointer)
	case h.Kind == format.Bytes && d.areOwnBytes(&h, f):
		return d.withoutMethods(i, f, pointer)
	case h.Kind == format.Bytes || isString(h.Kind): // the old MessagePack specification had only strings
		return d.invoke(i, f, f.Usual.Decode, pointer)
	case isExactNumber(&h) && hasText:
		return d.respelt(i, f, schema.UnmarshalText, pointer, d.exactNumber)
	case (f.PlainIsWhole || f.Plain != nil && f.Usual.Encode == schema.NoMethod) && d.resembles(i, f.Plain):
		return d.withoutMethods(i, f, pointer)
	case f.Methods.Has(schema.UnmarshalJSON) && hasJSONForm(&h):
		return d.respelt(i, f, schema.UnmarshalJSON, pointer, d.asJSON)
	}
	return d.Mismatch(i)
}

// hasJSONForm reports whether JSON has a counterpart to a kind of value.
func hasJSONForm(h *format.Head) bool {
	if h.Kind == format.Ext {
		return h.Tag == format.ExtTimestamp
	}
	return h.Kind != format.SimpleValue && (h.Kind != format.Tag || isExactNumber(h))
}

// respelt gives a method the text that spell makes of the value at i. The
// type never writes that kind of value, so the method's refusal is a mismatch.
func (d *Decoder) respelt(i int, f *forms, method schema.Method, pointer any, spell func(int) ([]byte, int, bool)) int {
	text, end, ok := spell(i)
	if ok && d.call.AllowMethod(i, pointer, text) && d.makeReceiver(i, f, method, pointer) {
		unmarshal := unmarshalPayload
		if method == schema.UnmarshalJSON {
			unmarshal = unmarshalJSON
		}
		if err := unmarshal(method, text, pointer); err != nil {
			d.call.Refuse(i, err)
		}
	}
	if d.call.Stopped {
		return d.call.End
	}
	return end
}

// areOwnBytes reports whether bytes are the content of a slice or an array that has text methods, rather than its text.
func (d *Decoder) areOwnBytes(h *format.Head, f *forms) bool {
	if f.Usual.Decode != schema.UnmarshalText || f.Usual.Encode == schema.MarshalBinary || f.Plain == nil || !f.Plain.ReadsBytes() {
		return false
	}
	content, _ := h.Payload(d.buf)
	switch {
	case f.Plain.Kind == reflect.Array && !h.Open && len(content) != f.Plain.Len:
		return false
	case d.format.ID != format.MessagePackID:
		return true
	case f.Plain.Type.PkgPath() == "net" && f.Plain.Type.Name() == "IP" && len(content) == 4:
		return !bytes.Contains(content, []byte("::")) // which every address has whose text is that short
	}
	// vmihailenco/msgpack writes text as bytes.
	return !utf8.Valid(content) || bytes.ContainsFunc(content, unicode.IsControl)
}

// withoutMethods reads a type that has text or binary methods by its fields or its kind. Those
// methods are where it checks its values, so the result must be one that they can write and read.
func (d *Decoder) withoutMethods(i int, f *forms, pointer any) int {
	v := targetOf(pointer)
	if !d.call.Charge(int(v.Type().Size())) {
		return d.call.OutOfMemory(i)
	}
	read, faults := newLike(pointer), d.call.Faults()
	end := (*f.DecodePlain)(d, i, targetOf(read))
	if d.call.Stopped || d.call.Faults() > faults {
		return end
	}
	if f.Usual.Encode.Has(textMethods|binaryMethods) && f.Receivers == nil {
		err := trying(func() error {
			payload, err := marshalPayload(f.Usual.Encode, read)
			if err != nil || len(payload) == 0 {
				return err
			}
			return unmarshalPayload(f.Usual.Decode, payload, newLike(pointer))
		})
		if err != nil {
			d.call.Refuse(i, fmt.Errorf("the value is no valid %v: %w", v.Type(), err))
			return end
		}
	}
	v.Set(targetOf(read))
	return end
}

// ErrorMessage reads a string as the message of a new error. It reports false for any other
// value, and where the interface holds a pointer that reads text itself.
func (d *Decoder) ErrorMessage(i int, p *error) (end int, ok bool) {
	_, readsItself := (*p).(encoding.TextUnmarshaler)
	if h, _ := d.head(i); !isString(h.Kind) || readsItself {
		return i, false
	}
	var message string
	end = d.readString(i, &message, false)
	if !d.call.Charge(int(reflect.TypeFor[string]().Size())) {
		return d.call.OutOfMemory(i), true
	}
	*p = errors.New(message)
	return end, true
}
