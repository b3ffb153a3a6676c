package engine

import (
	"reflect"
	"time"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

type (
	// A write writes the variable at p as a field.
	write = func(e *wire.Encoder, i int, number int32, p mem.Ptr) int
	// A read reads a value into the variable at p.
	read = func(d *wire.Decoder, i int, p mem.Ptr) int
)

// A leaf has the operations of a value that has no node for its fields.
type leaf struct {
	write write
	// writeUnlessZero is for a field of the shape ProtoImplicit.
	writeUnlessZero write
	read            read
}

// leafOf returns the operations on the target of v's pointer, if it has one.
// With present, bytes that are empty are told from those that are absent.
func leafOf(v schema.ProtoValue, present bool) leaf {
	switch n := v.Node; {
	case v.ByMethod:
		return methodLeaf(n)
	case v.Kind == schema.ProtoTimestamp:
		return newLeaf((*wire.Encoder).Timestamp, (*wire.Decoder).Timestamp, time.Time.IsZero)
	case v.Kind == schema.ProtoDuration:
		return newLeaf((*wire.Encoder).Duration, func(d *wire.Decoder, i int, p *time.Duration) int { return d.DurationOver(i, v.Preset, p) }, isZero)
	case n.Kind == reflect.Array:
		return arrayLeaf(n.Len)
	case v.Kind == schema.ProtoBytes && present:
		return newLeaf((*wire.Encoder).Bytes, (*wire.Decoder).PresentBytes, func(b []byte) bool { return b == nil })
	case v.Kind == schema.ProtoBytes:
		return newLeaf((*wire.Encoder).Bytes, (*wire.Decoder).Bytes, func(b []byte) bool { return len(b) == 0 })
	case v.Kind == schema.ProtoString && n.Style.Intern:
		return newLeaf((*wire.Encoder).String, (*wire.Decoder).InternedString, isZero)
	case v.Kind == schema.ProtoString && n.Style.NoCopy:
		return newLeaf((*wire.Encoder).String, (*wire.Decoder).StringView, isZero)
	case v.Kind == schema.ProtoString:
		return newLeaf((*wire.Encoder).String, (*wire.Decoder).String, isZero)
	case v.Kind == schema.ProtoBool:
		return newLeaf((*wire.Encoder).Bool, wire.ReadBool[bool], isZero)
	case v.Kind == schema.ProtoFloat:
		return newLeaf((*wire.Encoder).Float, wire.ReadFloat[float32], func(x float32) bool { return !wire.HasBits(float64(x)) })
	case v.Kind == schema.ProtoDouble:
		return newLeaf((*wire.Encoder).Double, wire.ReadFloat[float64], func(x float64) bool { return !wire.HasBits(x) })
	}
	return integerLeaves[v.Node.Kind](v)
}

func isZero[T comparable](x T) bool { return x == *new(T) }

func newLeaf[T any](put func(*wire.Encoder, int, int32, T) int, get func(*wire.Decoder, int, *T) int, isZero func(T) bool) leaf {
	return leaf{
		write: func(e *wire.Encoder, i int, number int32, p mem.Ptr) int { return put(e, i, number, *mem.As[T](p)) },
		writeUnlessZero: func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
			if x := *mem.As[T](p); !isZero(x) {
				return put(e, i, number, x)
			}
			return i
		},
		read: func(d *wire.Decoder, i int, p mem.Ptr) int { return get(d, i, mem.As[T](p)) },
	}
}

var integerLeaves = map[reflect.Kind]func(schema.ProtoValue) leaf{
	reflect.Int: integerLeaf[int], reflect.Int8: integerLeaf[int8], reflect.Int16: integerLeaf[int16],
	reflect.Int32: integerLeaf[int32], reflect.Int64: integerLeaf[int64],
	reflect.Uint: integerLeaf[uint], reflect.Uint8: integerLeaf[uint8], reflect.Uint16: integerLeaf[uint16],
	reflect.Uint32: integerLeaf[uint32], reflect.Uint64: integerLeaf[uint64],
}

func integerLeaf[T wire.Integer](v schema.ProtoValue) leaf {
	get := wire.ReadVarint[T]
	put := func(e *wire.Encoder, i int, number int32, x T) int { return e.Varint(i, number, uint64(x)) }
	switch v.Kind {
	case schema.ProtoSint32, schema.ProtoSint64:
		get = wire.ReadZigzag[T]
		put = func(e *wire.Encoder, i int, number int32, x T) int { return e.Zigzag(i, number, int64(x)) }
		if v.Generated && v.Kind == schema.ProtoSint32 {
			get = wire.ReadLowZigzag[T]
		}
	case schema.ProtoFixed32, schema.ProtoSfixed32:
		get = wire.ReadFixed32[T]
		put = func(e *wire.Encoder, i int, number int32, x T) int { return e.Fixed32(i, number, uint32(x)) }
	case schema.ProtoFixed64, schema.ProtoSfixed64:
		get = wire.ReadFixed64[T]
		put = func(e *wire.Encoder, i int, number int32, x T) int { return e.Fixed64(i, number, uint64(x)) }
	default:
		if v.Generated {
			get = wire.ReadLowBits[T]
		}
	}
	return newLeaf(put, get, isZero)
}

func arrayLeaf(length int) leaf {
	return leaf{
		write: func(e *wire.Encoder, i int, number int32, p mem.Ptr) int { return e.Bytes(i, number, p.Bytes(length)) },
		writeUnlessZero: func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
			if array := p.Bytes(length); wire.HasBytes(array) {
				return e.Bytes(i, number, array)
			}
			return i
		},
		read: func(d *wire.Decoder, i int, p mem.Ptr) int { return d.ByteArray(i, p.Bytes(length)) },
	}
}

func methodLeaf(n *schema.Node) leaf {
	t := core.TypeOf(n)
	writer := func(implicit bool) write {
		return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
			return e.ByMethod(i, number, t.Pointer(p), n.Encode, implicit)
		}
	}
	return leaf{writer(false), writer(true), func(d *wire.Decoder, i int, p mem.Ptr) int { return d.ByMethod(i, t.Pointer(p), n.Decode) }}
}
