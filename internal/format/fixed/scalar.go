package fixed

import (
	"reflect"

	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// scalars has the operations for the kinds of a fixed size.
var scalars = map[reflect.Kind]operations{
	reflect.Int8:   {put: putInteger[int8], get: getInteger[int8]},
	reflect.Int16:  {put: putInteger[int16], get: getInteger[int16]},
	reflect.Int32:  {put: putInteger[int32], get: getInteger[int32]},
	reflect.Int64:  {put: putInteger[int64], get: getInteger[int64]},
	reflect.Uint8:  {put: putInteger[uint8], get: getInteger[uint8]},
	reflect.Uint16: {put: putInteger[uint16], get: getInteger[uint16]},
	reflect.Uint32: {put: putInteger[uint32], get: getInteger[uint32]},
	reflect.Uint64: {put: putInteger[uint64], get: getInteger[uint64]},

	reflect.Bool:       scalar(func(_ wire.Mode, b []byte, x bool) { b[0] = wire.Byte(x) }, func(_ wire.Mode, b []byte) bool { return b[0] != 0 }),
	reflect.Float32:    scalar(wire.Mode.PutFloat32, wire.Mode.Float32),
	reflect.Float64:    scalar(wire.Mode.PutFloat64, wire.Mode.Float64),
	reflect.Complex64:  scalar(wire.Mode.PutComplex64, wire.Mode.Complex64),
	reflect.Complex128: scalar(wire.Mode.PutComplex128, wire.Mode.Complex128),
}

// scalar adapts the primitives of a type that takes as many bytes in a layout as in memory.
func scalar[T any](put func(wire.Mode, []byte, T), get func(wire.Mode, []byte) T) (o operations) {
	size := mem.SizeOf[T]()
	o.put = func(b []byte, m wire.Mode, p mem.Ptr) []byte {
		put(m, b, mem.Load[T](p))
		return b[size:]
	}
	o.get = func(b []byte, m wire.Mode, p mem.Ptr) []byte {
		*mem.As[T](p) = get(m, b)
		return b[size:]
	}
	return o
}

func putInteger[T num.Signed | num.Unsigned](b []byte, m wire.Mode, p mem.Ptr) []byte {
	switch x := mem.Load[T](p); mem.SizeOf[T]() {
	case 1:
		b[0] = byte(x)
	case 2:
		m.PutUint16(b, uint16(x))
	case 4:
		m.PutUint32(b, uint32(x))
	default:
		m.PutUint64(b, uint64(x))
	}
	return b[mem.SizeOf[T]():]
}

func getInteger[T num.Signed | num.Unsigned](b []byte, m wire.Mode, p mem.Ptr) []byte {
	switch x := mem.As[T](p); mem.SizeOf[T]() {
	case 1:
		*x = T(b[0])
	case 2:
		*x = T(m.Uint16(b))
	case 4:
		*x = T(m.Uint32(b))
	default:
		*x = T(m.Uint64(b))
	}
	return b[mem.SizeOf[T]():]
}

// varints has the operations for the integers that are tagged varint.
var varints = map[reflect.Kind]operations{
	reflect.Int: varint[int](), reflect.Int8: varint[int8](), reflect.Int16: varint[int16](),
	reflect.Int32: varint[int32](), reflect.Int64: varint[int64](),
	reflect.Uint: uvarint[uint](), reflect.Uint8: uvarint[uint8](), reflect.Uint16: uvarint[uint16](),
	reflect.Uint32: uvarint[uint32](), reflect.Uint64: uvarint[uint64](), reflect.Uintptr: uvarint[uintptr](),
}

func varint[T num.Signed]() operations {
	return operations{
		size: func(t wire.Tally, p mem.Ptr) wire.Tally { return wire.TallyVarint(t, mem.Load[T](p)) },
		put:  func(b []byte, _ wire.Mode, p mem.Ptr) []byte { return wire.PutVarint(b, mem.Load[T](p)) },
		get:  func(b []byte, _ wire.Mode, p mem.Ptr) []byte { return wire.GetVarint(b, mem.As[T](p)) },
	}
}

func uvarint[T num.Unsigned]() operations {
	return operations{
		size: func(t wire.Tally, p mem.Ptr) wire.Tally { return wire.TallyUvarint(t, mem.Load[T](p)) },
		put:  func(b []byte, _ wire.Mode, p mem.Ptr) []byte { return wire.PutUvarint(b, mem.Load[T](p)) },
		get:  func(b []byte, _ wire.Mode, p mem.Ptr) []byte { return wire.GetUvarint(b, mem.As[T](p)) },
	}
}
