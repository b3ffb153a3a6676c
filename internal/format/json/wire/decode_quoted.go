package wire

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

var numberType = reflect.TypeFor[json.Number]()

// Quoted reads a field with the ",string" option: a scalar, or a pointer to
// one, whose JSON stands inside a string. method is the scalar's unmarshaler, if any.
func (d *Decoder) Quoted(i int, method schema.Method, pointer any) int {
	if d.mode.Rules.StrictText {
		return d.strictQuoted(i, reflect.ValueOf(pointer).Elem())
	}
	end := d.skip(i)
	if d.call.Stopped {
		return end
	}
	q := quoted{d: d, at: i, end: end, method: method, v: reflect.ValueOf(pointer).Elem()}
	switch {
	case IsString(d, i):
		var ok bool
		if q.inner, ok = d.unquote(i, d.src[i:end]); !ok || !d.call.Allow(i, len(q.inner)) {
			return d.call.End
		}
		// encoding/json converts a bare number first, and goes on with null if that fails.
	case d.IsNull(i) || d.overflows(i):
		q.inner = []byte("null")
	default:
		err := fmt.Errorf("invalid use of ,string struct tag, trying to unmarshal unquoted value into %v", q.v.Type())
		d.call.Note(call.Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Err: err})
		return end
	}
	q.store()
	if d.call.Stopped {
		return d.call.Malformed()
	}
	return end
}

// quoted is one value of a ",string" field. Which of its errors end decoding follows encoding/json.
type quoted struct {
	d       *Decoder
	at, end int
	inner   []byte
	method  schema.Method
	v       reflect.Value
}

func (q *quoted) misuse() call.Fault {
	err := fmt.Errorf("invalid use of ,string struct tag, trying to unmarshal %q into %v", excerpt.Of(q.inner), q.v.Type())
	return call.Fault{Kind: kiln.KindTypeMismatch, At: q.at, Value: q.at, Err: err}
}

func (q *quoted) store() {
	d := q.d
	if len(q.inner) == 0 {
		d.call.Note(q.misuse())
		return
	}
	nullish, target := q.inner[0] == 'n', q.v
	if target.Kind() == reflect.Pointer && !nullish {
		if target.IsNil() {
			if !d.call.Charge(int(target.Type().Elem().Size())) {
				d.call.OutOfMemory(q.at)
				return
			}
			target.Set(reflect.New(target.Type().Elem()))
		}
		target = target.Elem()
	}
	switch {
	case q.method == schema.NoMethod, target.Kind() == reflect.Pointer, q.method == schema.UnmarshalText && nullish:
		q.v = target
		q.storeByKind()
	case q.method != schema.UnmarshalText:
		d.invoke(q.at, q.method, target.Addr().Interface(), q.inner)
	case q.inner[0] != '"':
		d.call.Note(q.misuse())
	default:
		if text, ok := q.innerText(); ok {
			d.invoke(q.at, q.method, target.Addr().Interface(), text)
		}
	}
}

func (q *quoted) storeByKind() {
	d, v, word := q.d, q.v, mem.String(q.inner)
	switch c := word[0]; {
	case word == "null":
		if v.Kind() == reflect.Pointer {
			v.SetZero()
		}
	case (word == "true" || word == "false") && v.Kind() == reflect.Bool:
		v.SetBool(word == "true")
	case c == 'n' || c == 't' || c == 'f':
		d.call.Note(q.misuse())
	case c == '"':
		q.storeString()
	case c != '-' && !syntax.IsDigit(c):
		d.call.Stop(q.misuse())
	case v.Type() == numberType:
		v.SetString(string(q.inner))
	case v.Kind() == reflect.String || v.Kind() == reflect.Bool:
		d.call.Stop(q.misuse())
	case !setNumber(v, q.inner):
		q.mismatch("number " + excerpt.Number(word))
	}
}

func (q *quoted) storeString() {
	text, ok := q.innerText()
	switch {
	case !ok:
	case q.v.Kind() != reflect.String:
		q.mismatch("string")
	case q.v.Type() == numberType && !syntax.IsNumber(text):
		q.d.notNumber(q.at, q.inner)
	default:
		q.v.SetString(string(text))
	}
}

func (q *quoted) mismatch(found string) {
	q.d.call.Note(call.Fault{Kind: kiln.KindTypeMismatch, At: q.at, Value: q.at, Found: found, Read: q.end})
}

// innerText unquotes a second time. Here alone, encoding/json takes \' for an apostrophe.
func (q *quoted) innerText() (text []byte, ok bool) {
	strict := make([]byte, 0, len(q.inner))
	for n := 0; n < len(q.inner); n++ {
		if q.inner[n] == '\\' && n+1 < len(q.inner) {
			n++
			if q.inner[n] != '\'' {
				strict = append(strict, '\\')
			}
		}
		strict = append(strict, q.inner[n])
	}
	text, end := syntax.AppendUnquoted(make([]byte, 0, len(strict)), strict, 1)
	if end != len(strict) {
		q.d.call.Stop(q.misuse())
		return nil, false
	}
	return text, true
}

// QuotedOpt is Quoted for an Opt of a number or a boolean. pointer is the Opt's address.
func (d *Decoder) QuotedOpt(i int, pointer any) int {
	if !IsString(d, i) { // null, or the bare value that stored data may have
		return d.Reflect(i, pointer)
	}
	value, state := optional.Open(pointer)
	end := d.Quoted(i, schema.NoMethod, value)
	*state = optional.Present
	if !d.call.Stopped && string(d.src[i:end]) == `"null"` { // which makes a pointer nil
		reflect.ValueOf(value).Elem().SetZero()
		*state = optional.Null
	}
	return end
}
