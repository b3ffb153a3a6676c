package bsonvalue

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"
)

// Unmarshal reads a value of an element type into the zero value that pointer points to. It keeps no part of data.
func Unmarshal(typ byte, data []byte, pointer any) error {
	return unmarshal(typ, data, reflect.ValueOf(pointer).Elem(), 0)
}

// maxDepth bounds what a recursive slice type could be made to follow. MongoDB itself stores 180 levels.
const maxDepth = 1024

var errMalformed = errors.New("kiln: the BSON for an Opt is malformed")

func unmarshal(typ byte, data []byte, v reflect.Value, depth int) error {
	switch own := v.Addr().Interface().(type) {
	case valueUnmarshaler:
		return own.UnmarshalBSONValue(typ, data)
	case documentUnmarshaler:
		return own.UnmarshalBSON(data)
	}
	want := elementType(v.Type())
	switch {
	case want == 0:
		return unsupported(v.Type())
	case IsNull(typ) && v.Kind() == reflect.Slice:
		return nil
	case typ != want && !(isNumber(typ) && isNumber(want)):
		return mismatch(typ, v)
	case sizeOf(typ, data) != int64(len(data)):
		return errMalformed
	}
	switch typ {
	case boolean:
		if data[0] > 1 {
			return errMalformed
		}
		v.SetBool(data[0] == 1)
	case integer32:
		return setInteger(v, int64(int32(binary.LittleEndian.Uint32(data))))
	case integer64:
		return setInteger(v, int64(binary.LittleEndian.Uint64(data)))
	case double:
		return setFloat(v, math.Float64frombits(binary.LittleEndian.Uint64(data)))
	case dateTime:
		setTime(v, int64(binary.LittleEndian.Uint64(data)))
	case objectID:
		copy(v.Bytes(), data)
	case text:
		content, ended := bytes.CutSuffix(data[4:], []byte{0})
		if !ended {
			return errMalformed
		}
		v.SetString(string(content))
	case blob:
		return setBytes(v, data[4], data[5:])
	case array:
		return unmarshalArray(data[4:], v, depth)
	}
	return nil
}

func isNumber(typ byte) bool { return typ == double || typ == integer32 || typ == integer64 }

func mismatch(typ byte, v reflect.Value) error {
	return fmt.Errorf("kiln: BSON of type 0x%02X does not fit an Opt's %v", typ, v.Type())
}

func inexact(number any, v reflect.Value) error {
	return fmt.Errorf("kiln: the BSON number %v does not fit an Opt's %v exactly", number, v.Type())
}

// sizeOf returns the size that the value at the start of data claims, or -1 if that cannot be told.
func sizeOf(typ byte, data []byte) int64 {
	const (
		javaScript = 0x0D
		symbol     = 0x0E
		timestamp  = 0x11
		decimal128 = 0x13
	)
	switch typ {
	case Null, undefined:
		return 0
	case boolean:
		return 1
	case integer32:
		return 4
	case integer64, double, dateTime, timestamp:
		return 8
	case objectID:
		return 12
	case decimal128:
		return 16
	}
	if len(data) < 4 {
		return -1
	}
	length := int64(binary.LittleEndian.Uint32(data))
	switch typ {
	case document, array:
		return length
	case text, javaScript, symbol:
		return 4 + length
	case blob:
		return 5 + length
	}
	return -1
}

func setInteger(v reflect.Value, n int64) error {
	switch x := float64(n); {
	case v.CanInt() && !v.OverflowInt(n):
		v.SetInt(n)
	case v.CanUint() && n >= 0 && !v.OverflowUint(uint64(n)):
		v.SetUint(uint64(n))
	case v.CanFloat() && isInt64(x) && int64(x) == n:
		return setFloat(v, x)
	default:
		return inexact(n, v)
	}
	return nil
}

func setFloat(v reflect.Value, x float64) error {
	switch {
	case v.Kind() == reflect.Float64, v.Kind() == reflect.Float32 && (float64(float32(x)) == x || math.IsNaN(x)):
		v.SetFloat(x)
		return nil
	case !v.CanFloat() && isInt64(x):
		return setInteger(v, int64(x))
	}
	return inexact(x, v)
}

func isInt64(x float64) bool { return x == math.Trunc(x) && -(1<<63) <= x && x < 1<<63 }

func setTime(v reflect.Value, milliseconds int64) {
	if v.CanInt() { // a bson.DateTime
		v.SetInt(milliseconds)
		return
	}
	v.Set(reflect.ValueOf(time.UnixMilli(milliseconds).UTC()))
}

func setBytes(v reflect.Value, subtype byte, content []byte) error {
	switch {
	case subtype != genericSubtype:
		return fmt.Errorf("kiln: an Opt's %v would lose the subtype 0x%02X of BSON's bytes; use a *bson.Binary in place of the Opt", v.Type(), subtype)
	case v.Kind() == reflect.Slice:
		v.SetBytes(bytes.Clone(content))
	case v.Len() != len(content):
		return wrongLength(len(content), v)
	default:
		copy(v.Bytes(), content)
	}
	return nil
}

func wrongLength(n int, v reflect.Value) error {
	return fmt.Errorf("kiln: BSON of %d elements does not fit an Opt's %v", n, v.Type())
}

// unmarshalArray takes what follows the array's length.
func unmarshalArray(data []byte, v reflect.Value, depth int) error {
	if depth == maxDepth {
		return fmt.Errorf("kiln: the BSON for an Opt is nested more than %d deep", maxDepth)
	}
	rest, ended := bytes.CutSuffix(data, []byte{0})
	if !ended {
		return errMalformed
	}
	list := reflect.MakeSlice(reflect.SliceOf(v.Type().Elem()), 0, 0)
	for len(rest) > 0 {
		typ := rest[0]
		_, value, hasKey := bytes.Cut(rest[1:], []byte{0})
		size := sizeOf(typ, value)
		switch {
		case !hasKey || size > int64(len(value)):
			return errMalformed
		case size < 0:
			return mismatch(typ, v)
		}
		element := reflect.New(v.Type().Elem()).Elem()
		if err := unmarshal(typ, value[:size], element, depth+1); err != nil {
			return err
		}
		list, rest = reflect.Append(list, element), value[size:]
	}
	switch {
	case v.Kind() == reflect.Slice:
		v.Set(list)
	case v.Len() != list.Len():
		return wrongLength(list.Len(), v)
	default:
		reflect.Copy(v, list)
	}
	return nil
}
