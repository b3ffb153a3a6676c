package wire

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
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
	// PutInt has the cases of one digit and of a sign. The others save its call.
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
	if v.Kind() == reflect.Struct { // an Opt
		if v = optional.Value(v); !v.IsValid() {
			return e.Null(i, k)
		}
	}
	// The value is written as usual, and then written over as a string. So it must stay in the buffer.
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

// Time writes a time as its MarshalJSON does, without the allocation.
func (e *Encoder) Time(i int, k *Key, t *time.Time) int {
	i, ok := e.time(i, k, t)
	if !ok {
		return e.Method(i, &noKey, schema.MarshalJSON, t)
	}
	return i
}

// TimePointer is Time for a value that is itself a pointer, and may be nil.
func (e *Encoder) TimePointer(i int, k *Key, t *time.Time) int {
	if t == nil {
		return e.Null(i, k)
	}
	i, ok := e.time(i, k, t)
	if !ok {
		return e.PointerMethod(i, &noKey, schema.MarshalJSON, t)
	}
	return i
}

// time writes only the key of a time that RFC 3339 cannot spell, and leaves the error to its method.
func (e *Encoder) time(i int, k *Key, t *time.Time) (next int, ok bool) {
	i = e.key(i, k)
	return putTime(e.call.Buf, i, t)
}

func putTime(b []byte, i int, t *time.Time) (next int, ok bool) {
	end, ok := num.PutTime(b, i+1, *t)
	if !ok {
		return i, false
	}
	b[i] = '"'
	// A time and its quotes fit the room of any value.
	mem.Store16(b, end, closingQuote)
	return end + 2, true
}

// What follows holds the primitives of a run: up to call.RunLength members that
// follow a primitive which has checked for room, and so need no check of their
// own. The generator knows that their keys are short and plain.

// Room starts a run.
func (e *Encoder) Room(i int) int { return e.call.Room(i) }

// ShortKey writes a key of up to 16 encoded bytes.
func (e *Encoder) ShortKey(i int, k *Key) int { return k.text.PutShort(e.call.Buf, i) }

// Key writes a key of up to 32 encoded bytes.
func (e *Encoder) Key(i int, k *Key) int { return k.text.Put(e.call.Buf, i) }

// PutNull writes null.
func (e *Encoder) PutNull(i int) int {
	mem.Store64(e.call.Buf, i, syntax.NullWord|','<<32)
	return i + len("null,")
}

// IsEmpty reports whether a slice of some length may be written by PutEmpty.
func (e *Encoder) IsEmpty(length int) bool { return length == 0 && e.call.Limit > e.call.Floor }

// PutEmpty writes a slice without elements.
func (e *Encoder) PutEmpty(i int, isNil bool) int {
	return putEmpty(e.call.Buf, i, isNil && !e.options.NilSliceAsEmpty)
}

func putEmpty(b []byte, i int, asNull bool) int {
	word, size := uint64('['|']'<<8|','<<16), len("[],")
	if asNull {
		word, size = syntax.NullWord|','<<32, len("null,")
	}
	mem.Store64(b, i, word)
	return i + size
}

// PutBool writes a bool.
func (e *Encoder) PutBool(i int, v bool) int { return putBool(e.call.Buf, i, v) }

func putBool(b []byte, i int, v bool) int {
	word, size := uint64(syntax.FalsWord|'e'<<32|','<<40), len("false,")
	if v {
		word, size = syntax.TrueWord|','<<32, len("true,")
	}
	mem.Store64(b, i, word)
	return i + size
}

// PutInt writes a signed integer.
func (e *Encoder) PutInt(i int, v int64) int { return num.PutIntAndComma(e.call.Buf, i, v) }

// Null writes null.
func (e *Encoder) Null(i int, k *Key) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return e.PutNull(e.Key(i, k))
}
