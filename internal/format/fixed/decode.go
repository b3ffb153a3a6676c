package fixed

import (
	"encoding/binary"
	"reflect"

	"github.com/kiln/kiln/internal/core/engine"

	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// get reads into v from input that has been scanned, and returns the rest of it.
func (c *coder) get(b []byte, m wire.Mode, v reflect.Value) []byte {
	if c.code.Get != nil && v.CanInterface() {
		return c.code.Get(b, m, v.Addr().Interface())
	}
	switch c.Kind {
	case reflect.Struct:
		for i := range c.fields {
			f := &c.fields[i]
			b = b[f.padding:]
			if f.isInteger {
				b = f.getInteger(b, f.mode(m), v.Field(f.index))
			} else {
				b = f.get(b, f.mode(m), v.Field(f.index))
			}
		}
		return b[c.tail:]
	case reflect.Slice:
		return c.getSlice(b, m, v)
	case reflect.Array:
		return c.getElements(b, m, v)
	case reflect.String:
		var s string
		b = wire.GetString(b, m, c.Prefix, &s)
		v.SetString(s)
		return b
	case reflect.Bool:
		v.SetBool(b[0] != 0)
	case reflect.Float32:
		*engine.AddressAs[float32](v) = m.Float32(b)
	case reflect.Float64:
		v.SetFloat(m.Float64(b))
	case reflect.Complex64:
		*engine.AddressAs[complex64](v) = m.Complex64(b)
	case reflect.Complex128:
		v.SetComplex(m.Complex128(b))
	default:
		if c.Varint {
			return c.getVarint(b, v)
		}
		return c.getInteger(b, m, v)
	}
	return b[c.least:]
}

func (c *coder) getInteger(b []byte, m wire.Mode, v reflect.Value) []byte {
	if x := getInteger(b, m, c.least); c.signed {
		v.SetInt(int64(x)) // which keeps the low bits
	} else {
		v.SetUint(x)
	}
	return b[c.least:]
}

func (c *coder) getVarint(b []byte, v reflect.Value) []byte {
	if c.signed {
		x, size := binary.Varint(b)
		if !v.OverflowInt(x) {
			v.SetInt(x)
		}
		return b[size:]
	}
	x, size := binary.Uvarint(b)
	if !v.OverflowUint(x) {
		v.SetUint(x)
	}
	return b[size:]
}

func (c *coder) getSlice(b []byte, m wire.Mode, v reflect.Value) []byte {
	if c.IsBytes() {
		data := v.Bytes()
		b = wire.GetBytes(b, m, c.Prefix, &data)
		v.SetBytes(data)
		return b
	}
	if c.Prefix != schema.NoPrefix {
		var length uint64
		length, b = wire.GetLength(b, m, c.Prefix)
		resize(v, int(length), m)
	}
	return c.getElements(b, m, v)
}

// resize does to a slice what [wire.GetCount] does.
func resize(v reflect.Value, length int, m wire.Mode) {
	switch {
	case length == 0 && m&wire.Recycle == 0:
		v.SetZero()
	case length > v.Cap():
		v.Set(reflect.MakeSlice(v.Type(), length, length))
	default:
		had := v.Len()
		v.SetLen(length)
		if had < length && m&wire.Recycle == 0 {
			v.Slice(had, length).Clear()
		}
	}
}

func (c *coder) getElements(b []byte, m wire.Mode, v reflect.Value) []byte {
	if c.IsBytes() {
		return b[copy(v.Bytes(), b):]
	}
	for i := range v.Len() {
		b = c.elem.get(b, m, v.Index(i))
	}
	return b
}

func getInteger(b []byte, m wire.Mode, size int) uint64 {
	switch size {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(m.Uint16(b))
	case 4:
		return uint64(m.Uint32(b))
	}
	return m.Uint64(b)
}
