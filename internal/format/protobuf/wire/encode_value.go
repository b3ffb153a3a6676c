package wire

import (
	"encoding"
	"encoding/binary"
	"encoding/json"
	"math"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
	"github.com/kiln/kiln/internal/model/schema"
)

// Packed is the number for a value that has no tag.
const Packed = 0

// Varint writes an integer. A negative one has been extended to 64 bits.
func (e *Encoder) Varint(i int, number int32, x uint64) int { return e.head(i, uint32(number)<<3, x) }

// Zigzag writes an integer with its sign in the lowest bit.
func (e *Encoder) Zigzag(i int, number int32, x int64) int {
	return e.Varint(i, number, uint64(x<<1^x>>63))
}

// Bool writes a bool.
func (e *Encoder) Bool(i int, number int32, b bool) int {
	var x uint64
	if b {
		x = 1
	}
	return e.Varint(i, number, x)
}

// Fixed32 writes an integer as four bytes.
func (e *Encoder) Fixed32(i int, number int32, x uint32) int {
	i = e.reserve(i, 0) - 4
	mem.Store32(e.buf, i, x)
	return putTag(e.buf, i, Tag(number, schema.WireFixed32))
}

// Fixed64 writes an integer as eight bytes.
func (e *Encoder) Fixed64(i int, number int32, x uint64) int {
	i = e.reserve(i, 0) - 8
	mem.Store64(e.buf, i, x)
	return putTag(e.buf, i, Tag(number, schema.WireFixed64))
}

// Float writes a float32.
func (e *Encoder) Float(i int, number int32, x float32) int {
	return e.Fixed32(i, number, math.Float32bits(x))
}

// Double writes a float64.
func (e *Encoder) Double(i int, number int32, x float64) int {
	return e.Fixed64(i, number, math.Float64bits(x))
}

// HasBits reports whether a float differs from zero, as -0 does.
func HasBits(x float64) bool { return math.Float64bits(x) != 0 }

// HasBytes reports whether an array has any byte but 0.
func HasBytes(array []byte) bool {
	return slices.ContainsFunc(array, func(c byte) bool { return c != 0 })
}

// String writes a string.
func (e *Encoder) String(i int, number int32, s string) int {
	n, tag := len(s), Tag(number, schema.WireBytes)
	if uint(n-1) >= shortText || i < room {
		return e.otherString(i, tag, s)
	}
	i -= n
	var isASCII bool
	if uint(n-8) <= 8 { // the commonest lengths are spared a call
		head, tail := mem.MoveEnds64(e.buf, i, s)
		isASCII = (head|tail)&0x8080808080808080 == 0
	} else {
		isASCII = moveShort(e.buf, i, s)
	}
	if !isASCII || tag >= 0x80 {
		return e.endString(i, tag, s)
	}
	mem.Store16(e.buf, i-2, uint16(tag)|uint16(n)<<8)
	return i - 2
}

func (e *Encoder) otherString(i int, tag uint32, s string) int {
	i = e.reserve(i, len(s)) - len(s)
	if !simd.CopyUTF8(e.buf[i:], s) {
		e.BadText = true
		copy(e.buf[i:], s)
	}
	return e.head(i, tag, uint64(len(s)))
}

func (e *Encoder) endString(i int, tag uint32, s string) int {
	if !simd.ValidUTF8(s) {
		e.BadText = true
	}
	return e.head(i, tag, uint64(len(s)))
}

// Bytes writes bytes.
func (e *Encoder) Bytes(i int, number int32, b []byte) int {
	n := len(b)
	if n < 8 || n > 16 || i < room || !mem.CanAlias {
		i = e.raw(i, b)
	} else { // as most identifiers are
		i -= n
		mem.MoveEnds64(e.buf, i, mem.String(b))
	}
	return e.head(i, Tag(number, schema.WireBytes), uint64(n))
}

// ByMethod writes the string, or for MarshalBinary the bytes, that a method of pointer returns.
// With implicit, a zero value is left out if that is empty, or if the method refuses it.
func (e *Encoder) ByMethod(i int, number int32, pointer any, method schema.Method, implicit bool) int {
	var b []byte
	var err error
	switch method {
	case schema.MarshalBinary:
		b, err = pointer.(encoding.BinaryMarshaler).MarshalBinary()
	case schema.MarshalJSON:
		b, err = pointer.(json.Marshaler).MarshalJSON()
	default:
		b, err = pointer.(encoding.TextMarshaler).MarshalText()
	}
	switch {
	case implicit && (len(b) == 0 || err != nil) && reflect.ValueOf(pointer).Elem().IsZero():
		return i
	case err != nil:
		return e.Refuse(i, number, kiln.KindMarshaler, err)
	case method == schema.MarshalBinary:
		return e.Bytes(i, number, b)
	}
	return e.String(i, number, mem.String(b))
}

// PackVarints writes a list of integers that is not empty.
func PackVarints[E Integer](e *Encoder, i int, number int32, list []E) int {
	const batch = 256 // which bounds the room that is asked for and not needed
	mark := e.Mark(i)
	for n := len(list); n > 0; {
		first := max(n-batch, 0)
		i = e.reserve(i, (n-first)*binary.MaxVarintLen64)
		for b := e.buf; n > first; n-- {
			if x := uint64(list[n-1]); x < 0x80 {
				i--
				mem.Store8(b, i, byte(x))
			} else {
				i = putVarint(b, i, x)
			}
		}
	}
	return e.ClosePacked(i, number, mark)
}

// PackFloats writes a list of floats that is not empty.
func PackFloats[E Float](e *Encoder, i int, number int32, list []E) int {
	size, mark := mem.SizeOf[E](), e.Mark(i)
	i = e.reserve(i, size*len(list)) - size*len(list)
	b := e.buf
	for n, x := range list {
		if size == 4 {
			mem.Store32(b, i+4*n, math.Float32bits(float32(x)))
		} else {
			mem.Store64(b, i+8*n, math.Float64bits(float64(x)))
		}
	}
	return e.ClosePacked(i, number, mark)
}
