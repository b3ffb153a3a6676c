package wire

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/optional"
)

// A number, with quotes and a comma, fits the room of any value.
const _ = uint(valueRoom - num.Room - len(`"",`))

// Bool writes a bool.
func (e *Encoder) Bool(i int, k *Key, v bool) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return e.PutBool(e.Key(i, k), v)
}

// Int writes a signed integer.
func (e *Encoder) Int(i int, k *Key, v int64) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	i = e.Key(i, k)
	if v < 10 {
		return e.PutInt(i, v)
	}
	i = num.PutUint(e.call.Buf, i, uint64(v))
	return comma(e.call.Buf, i)
}

// Uint writes an unsigned integer.
func (e *Encoder) Uint(i int, k *Key, v uint64) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	b := e.call.Buf
	return comma(b, num.PutUint(b, k.text.Put(b, i), v))
}

// Float64 writes a float64.
func (e *Encoder) Float64(i int, k *Key, v float64) int {
	if !num.IsFinite(v) {
		return e.notFinite(i, k, reflect.ValueOf(v))
	}
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	b := e.call.Buf
	return comma(b, num.PutFloat64(b, k.text.Put(b, i), v))
}

// Float32 writes a float32.
func (e *Encoder) Float32(i int, k *Key, v float32) int {
	if !num.IsFinite(float64(v)) {
		return e.notFinite(i, k, reflect.ValueOf(v))
	}
	i = e.key(i, k)
	return comma(e.call.Buf, num.PutFloat32(e.call.Buf, i, v))
}

func (e *Encoder) notFinite(i int, k *Key, v reflect.Value) int {
	err := &json.UnsupportedValueError{Value: v, Str: strconv.FormatFloat(v.Float(), 'g', -1, 64)}
	return Fail(e, i, k, kiln.KindUnsupported, v.Type(), err)
}

// Number writes a json.Number. The empty one is 0.
func (e *Encoder) Number(i int, k *Key, v json.Number) int {
	if v == "" {
		v = "0"
	}
	e.text = append(e.text[:0], v...)
	if !syntax.IsNumber(e.text) {
		return Fail(e, i, k, kiln.KindUnsupported, numberType, fmt.Errorf("json: invalid number literal %q", string(v)))
	}
	return e.raw(e.key(i, k), e.text)
}

// Quoted writes a field with the ",string" option, whose JSON stands inside a
// string. pointer is the address of the scalar, or of an Opt of one.
func (e *Encoder) Quoted(i int, k *Key, pointer any) int {
	return EncodeQuoted(e, i, k, reflect.ValueOf(pointer).Elem())
}

// EncodeQuoted is Quoted, given the scalar.
func EncodeQuoted(e *Encoder, i int, k *Key, v reflect.Value) int {
	if v.Kind() == reflect.Struct {
		if v = optional.Value(v); !v.IsValid() {
			return e.Null(i, k)
		}
	}
	start := e.key(e.call.SendIfDue(i), k)
	e.call.Held++
	switch kind := v.Kind(); {
	case v.CanInt():
		i = e.Int(start, &noKey, v.Int())
	case v.CanUint():
		i = e.Uint(start, &noKey, v.Uint())
	case kind == reflect.Bool:
		i = e.Bool(start, &noKey, v.Bool())
	case kind == reflect.Float32:
		i = e.Float32(start, &noKey, float32(v.Float()))
	case kind == reflect.Float64:
		i = e.Float64(start, &noKey, v.Float())
	case v.Type() == numberType:
		i = e.Number(start, &noKey, json.Number(v.String()))
	default:
		i = e.String(start, &noKey, v.String())
	}
	e.call.Held--
	if e.call.Err != nil {
		return i
	}
	e.text = append(e.text[:0], e.call.Buf[start:i-1]...)
	return e.textBytes(start, e.text)
}
