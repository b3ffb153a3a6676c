package fixed

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/engine"

	"github.com/kiln/kiln/internal/format/fixed/wire"
)

// put writes v, which has been measured, and returns the rest of b.
func (c *coder) put(b []byte, m wire.Mode, v reflect.Value) []byte {
	if c.code.Put != nil && v.CanInterface() {
		return c.code.Put(b, m, v.Addr().Interface())
	}
	switch c.Kind {
	case reflect.Struct:
		for i := range c.fields {
			f := &c.fields[i]
			b = pad(b, f.padding)
			if f.isInteger {
				b = f.putInteger(b, f.mode(m), v.Field(f.index))
			} else {
				b = f.put(b, f.mode(m), v.Field(f.index))
			}
		}
		return pad(b, c.tail)
	case reflect.Slice:
		return c.putElements(wire.PutLength(b, m, c.Prefix, v.Len()), m, v)
	case reflect.Array:
		return c.putElements(b, m, v)
	case reflect.String:
		return wire.PutText(b, m, c.Prefix, v.String())
	case reflect.Bool:
		b[0] = wire.Byte(v.Bool())
	case reflect.Float32:
		m.PutFloat32(b, exactly(v, float32(v.Float())))
	case reflect.Float64:
		m.PutFloat64(b, v.Float())
	case reflect.Complex64:
		m.PutComplex64(b, exactly(v, complex64(v.Complex())))
	case reflect.Complex128:
		m.PutComplex128(b, v.Complex())
	default:
		switch {
		case !c.Varint:
			return c.putInteger(b, m, v)
		case c.signed:
			return wire.PutVarint(b, v.Int())
		}
		return wire.PutUvarint(b, v.Uint())
	}
	return b[c.least:]
}

func (c *coder) putInteger(b []byte, m wire.Mode, v reflect.Value) []byte {
	if c.signed {
		putInteger(b, m, c.least, uint64(v.Int()))
	} else {
		putInteger(b, m, c.least, v.Uint())
	}
	return b[c.least:]
}

func (c *coder) putElements(b []byte, m wire.Mode, v reflect.Value) []byte {
	if c.IsBytes() {
		return b[copy(b, v.Bytes()):]
	}
	for i := range v.Len() {
		b = c.elem.put(b, m, v.Index(i))
	}
	return b
}

func pad(b []byte, size int) []byte {
	if size > 0 {
		clear(b[:size])
	}
	return b[size:]
}

func putInteger(b []byte, m wire.Mode, size int, x uint64) {
	switch size {
	case 1:
		b[0] = byte(x)
	case 2:
		m.PutUint16(b, uint16(x))
	case 4:
		m.PutUint32(b, uint32(x))
	default:
		m.PutUint64(b, x)
	}
}

// exactly returns the number in v, given what reflection makes of it. That goes through 64 bits, which can change a NaN.
func exactly[T float32 | complex64](v reflect.Value, rough T) T {
	if isNaN := rough != rough; !isNaN || !v.CanInterface() {
		return rough
	}
	return *engine.AddressAs[T](v)
}
