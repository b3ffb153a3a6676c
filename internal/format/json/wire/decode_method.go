package wire

import (
	"bytes"
	"encoding"
	"encoding/json"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/loan"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
)

// Method reads a value by one of the methods that pointer has.
func (d *Decoder) Method(i int, method schema.Method, pointer any) int {
	// A time in its usual form is parsed in place. Its method words what is wrong with any other.
	if p, isTime := pointer.(*time.Time); isTime && method == schema.UnmarshalJSON && IsString(d, i) {
		if t, end, ok := num.ParseTime(d.buf, i+1); ok && syntax.At(d.buf, end) == '"' {
			*p = t
			return end + 1
		}
	}
	if _, isTime := pointer.(*time.Time); isTime && d.options.Delegate != nil { // which is stricter than the method
		method = schema.UnmarshalJSONFrom
	}
	if method == schema.UnmarshalKiln {
		return d.call.UnmarshalKiln(source{d}, i, pointer.(kiln.Unmarshaler))
	}
	if method == schema.UnmarshalHook {
		return DecodeByHook(d, i, OwnMethod, pointer)
	}
	if method == schema.UnmarshalText && !IsString(d, i) {
		if text, end := d.scalarText(i); text != nil && d.mode.Rules.Coerces {
			d.invoke(i, method, pointer, text)
			if d.call.Stopped {
				return d.call.End
			}
			return end
		}
		if !d.IsNull(i) {
			return d.mismatch(i, true)
		}
		call.ClearCollection(pointer)
		return i + len("null")
	}
	// The argument's capacity ends with the value, so that a method which appends cannot write over the input.
	var argument []byte
	var end int
	if method == schema.UnmarshalText {
		argument, end, _ = d.stringText(i)
	} else if end = d.skip(i); !d.call.Stopped {
		argument = d.src[i:end:end]
	}
	if d.call.Stopped {
		return d.call.End
	}
	d.invoke(i, method, pointer, argument)
	if d.call.Stopped {
		return d.call.Malformed()
	}
	return end
}

// invoke runs a user's method on the value at i, and gives up if that fails.
func (d *Decoder) invoke(i int, method schema.Method, pointer any, argument []byte) {
	if !d.call.AllowMethod(i, pointer, argument) {
		return
	}
	if raw, ok := pointer.(*json.RawMessage); ok { // whose method writes over what it holds
		*raw = loan.Writable(*raw)
	}
	var err error
	switch method {
	case schema.UnmarshalJSON:
		err = pointer.(json.Unmarshaler).UnmarshalJSON(argument)
	case schema.UnmarshalText:
		err = pointer.(encoding.TextUnmarshaler).UnmarshalText(argument)
	case schema.UnmarshalJSONFrom:
		err = d.unmarshalFrom(argument, pointer)
	}
	if err != nil && d.options.Delegate != nil {
		err = &UnmarshalerError{method, reflect.TypeOf(pointer).Elem(), err}
	}
	d.call.UserFailed(i, i, err)
}

// unmarshalFrom leaves the call to the standard library, which alone can make the decoder that the method expects.
func (d *Decoder) unmarshalFrom(value []byte, pointer any) error {
	if d.options.Delegate != nil {
		return d.options.Delegate.Unmarshal(value, pointer)
	}
	standard := json.NewDecoder(bytes.NewReader(value))
	if d.options.UseNumber {
		standard.UseNumber()
	}
	if d.call.Options.DisallowUnknownFields {
		standard.DisallowUnknownFields()
	}
	return standard.Decode(pointer)
}

// DecodeByHook has the library's stand-in read a value.
func DecodeByHook(d *Decoder, i int, hook Hook, pointer any) int {
	if d.call.Stopped {
		return d.call.End
	}
	if d.call.Hop(1) {
		return d.call.Cyclic(i)
	}
	end, err := d.mode.Call(d, i, hook, pointer)
	d.call.Hop(-1)
	if d.call.Stopped {
		return d.call.End
	}
	return d.call.UserFailed(i, end, err)
}

// Extra has a struct's method read the member whose key is at i.
func (d *Decoder) Extra(i int, pointer any) int { return DecodeByHook(d, i, ExtraMembers, pointer) }
