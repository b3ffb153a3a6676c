package bsonvalue

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"
)

// Marshal returns the element type and the bytes of the value that pointer points to.
func Marshal(pointer any) (typ byte, data []byte, err error) {
	switch own := pointer.(type) {
	case valueMarshaler:
		return own.MarshalBSONValue()
	case documentMarshaler:
		data, err = own.MarshalBSON()
		return document, data, err
	case *time.Time:
		data, err = marshalTime(*own)
		return dateTime, data, err
	}
	v := reflect.ValueOf(pointer).Elem()
	typ = elementType(v.Type())
	switch {
	case typ == 0:
		return 0, nil, unsupported(v.Type())
	case v.Kind() == reflect.Slice && v.IsNil():
		return Null, nil, nil
	}
	switch typ {
	case boolean:
		data = []byte{0}
		if v.Bool() {
			data[0] = 1
		}
	case integer64:
		return marshalInteger(v)
	case double:
		data = eightBytes(math.Float64bits(v.Float()))
	case dateTime:
		data = eightBytes(uint64(v.Int()))
	case objectID:
		data = v.Bytes()
	case text:
		data = append(fourBytes(v.Len()+1), v.String()...)
		data = append(data, 0)
	case blob:
		data = append(fourBytes(v.Len()), genericSubtype)
		data = append(data, v.Bytes()...)
	case array:
		data, err = marshalArray(v)
	}
	return typ, data, err
}

// genericSubtype marks bytes that have no further meaning.
const genericSubtype = 0

func fourBytes(n int) []byte     { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
func eightBytes(n uint64) []byte { return binary.LittleEndian.AppendUint64(nil, n) }

func marshalTime(t time.Time) ([]byte, error) {
	if !time.UnixMilli(t.UnixMilli()).Equal(t) {
		return nil, fmt.Errorf("kiln: BSON holds whole milliseconds, so the Opt's time %s would not come back; use Truncate(time.Millisecond)", t.Format(time.RFC3339Nano))
	}
	return eightBytes(uint64(t.UnixMilli())), nil
}

// marshalInteger chooses the width as the driver does: by the Go type, and for int by the value.
func marshalInteger(v reflect.Value) (typ byte, data []byte, err error) {
	var n int64
	switch {
	case v.CanInt():
		n = v.Int()
	case v.Uint() > math.MaxInt64:
		return 0, nil, fmt.Errorf("kiln: the Opt's value %d is beyond BSON's integers; hold it in a string", v.Uint())
	default:
		n = int64(v.Uint())
	}
	switch v.Kind() {
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Uint8, reflect.Uint16:
		if n == int64(int32(n)) {
			return integer32, fourBytes(int(n)), nil
		}
	}
	return integer64, eightBytes(uint64(n)), nil
}

// marshalArray writes a document whose keys are the indexes.
func marshalArray(v reflect.Value) ([]byte, error) {
	data := fourBytes(0)
	for i := range v.Len() {
		typ, element, err := Marshal(v.Index(i).Addr().Interface())
		if err != nil {
			return nil, err
		}
		data = append(data, typ)
		data = strconv.AppendInt(data, int64(i), 10)
		data = append(data, 0)
		data = append(data, element...)
	}
	data = append(data, 0)
	binary.LittleEndian.PutUint32(data, uint32(len(data)))
	return data, nil
}
