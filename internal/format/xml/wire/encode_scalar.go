package wire

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/style"
)

// Bool writes true or false.
func (e *Encoder) Bool(i int, k *Key, v bool) int { return e.String(i, k, strconv.FormatBool(v)) }

// Int writes a signed integer.
func (e *Encoder) Int(i int, k *Key, v int64) int {
	i = e.openLeaf(i, k)
	return e.closeLeaf(num.PutInt(e.call.Buf, i, v), k)
}

// Uint writes an unsigned integer.
func (e *Encoder) Uint(i int, k *Key, v uint64) int {
	i = e.openLeaf(i, k)
	return e.closeLeaf(num.PutUint(e.call.Buf, i, v), k)
}

// Float64 writes a float in strconv's shortest 'g' form.
func (e *Encoder) Float64(i int, k *Key, v float64) int {
	i = e.openLeaf(i, k)
	if hasNoExponent(v) {
		return e.closeLeaf(num.PutFloat64(e.call.Buf, i, v), k)
	}
	return e.closeLeaf(len(strconv.AppendFloat(e.call.Buf[:i], v, 'g', -1, 64)), k)
}

// Float32 is Float64 for a float32.
func (e *Encoder) Float32(i int, k *Key, v float32) int {
	i = e.openLeaf(i, k)
	if hasNoExponent(float64(v)) {
		return e.closeLeaf(num.PutFloat32(e.call.Buf, i, v), k)
	}
	return e.closeLeaf(len(strconv.AppendFloat(e.call.Buf[:i], float64(v), 'g', -1, 32)), k)
}

// hasNoExponent reports whether the 'g' form of v is the one that package num writes.
func hasNoExponent(v float64) bool { return 1e-4 <= math.Abs(v) && math.Abs(v) < 1e6 }

// Time writes a time as its MarshalText does, without the allocation.
func (e *Encoder) Time(i int, k *Key, t *time.Time) int {
	var text [num.Room]byte
	n, ok := num.PutTime(text[:], 0, *t)
	if !ok {
		return e.Text(i, k, t)
	}
	i = e.openLeaf(i, k)
	*(*[num.Room]byte)(e.call.Buf[i:]) = text // all of it, for which openLeaf has left room
	return e.closeLeaf(i+n, k)
}

// TimeAs writes a time in a format.
func (e *Encoder) TimeAs(i int, k *Key, format string, t *time.Time) int {
	var count int64
	var err error
	if style.IsCount(format) {
		if count, err = style.Count(format, *t); err == nil {
			return e.Int(i, k, count)
		}
	} else if e.text, err = style.AppendText(e.text[:0], format, *t); err == nil {
		return e.Bytes(i, k, e.text)
	}
	return Fail(e, i, k, kiln.KindUnsupported, reflect.TypeFor[time.Time](), fmt.Errorf("xml: %w", err))
}

// Duration writes a duration as text, such as 1h30m0s.
func (e *Encoder) Duration(i int, k *Key, v time.Duration) int { return e.String(i, k, v.String()) }

// BytesAs writes a slice or an array of any byte type in a format, or as text if that is empty. pointer is its address.
func (e *Encoder) BytesAs(i int, k *Key, format string, pointer any) int {
	return EncodeBytes(e, i, k, format, reflect.ValueOf(pointer).Elem())
}

// EncodeBytes is BytesAs, given the slice or array.
func EncodeBytes(e *Encoder, i int, k *Key, format string, v reflect.Value) int {
	var data []byte
	if v.Kind() == reflect.Slice || v.CanAddr() {
		data = v.Bytes()
	} else {
		data = make([]byte, v.Len())
		for n := range data {
			data[n] = byte(v.Index(n).Uint())
		}
	}
	if format != "" {
		f := style.Bytes(format)
		e.text = slices.Grow(e.text[:0], f.EncodedLen(len(data)))
		data = e.text[:f.Encode(e.text[:cap(e.text)], data)]
	}
	return e.Bytes(i, k, data)
}

// EncodeSimple writes a scalar or bytes by their kind, and fails for anything else.
func EncodeSimple(e *Encoder, i int, k *Key, v reflect.Value) int {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return e.String(i, k, v.String())
	case v.CanInt():
		return e.Int(i, k, v.Int())
	case v.CanUint():
		return e.Uint(i, k, v.Uint())
	case kind == reflect.Bool:
		return e.Bool(i, k, v.Bool())
	case kind == reflect.Float64:
		return e.Float64(i, k, v.Float())
	case kind == reflect.Float32:
		return e.Float32(i, k, float32(v.Float()))
	case (kind == reflect.Slice || kind == reflect.Array) && v.Type().Elem().Kind() == reflect.Uint8:
		return EncodeBytes(e, i, k, "", v)
	}
	return FailUnsupported(e, i, k, v.Type())
}
