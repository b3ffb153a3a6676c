package wire

import (
	"fmt"
	"math"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// Integer is any integer type.
type Integer interface{ num.Signed | num.Unsigned }

// Float is any floating-point type.
type Float interface{ ~float32 | ~float64 }

// store sets an integer to x, which is sign-extended if the integer is signed, unless x does not fit.
func store[T Integer](d *Decoder, i, next int, p *T, x uint64) int {
	*p = T(x)
	if uint64(T(x)) != x {
		return d.overflow(i, x, reflect.TypeFor[T]().Kind())
	}
	return next
}

func (d *Decoder) overflow(i int, x uint64, kind reflect.Kind) int {
	var number any = x
	if kind <= reflect.Int64 {
		number = int64(x)
	}
	return d.Stop(i, kiln.KindTypeMismatch, fmt.Errorf("the number %d does not fit a Go %v", number, kind))
}

// ReadVarint reads an integer that must fit its type.
func ReadVarint[T Integer](d *Decoder, i int, p *T) int {
	x, next := d.varint(i)
	return store(d, i, next, p, x)
}

// ReadLowBits is ReadVarint for a generated message, where the bits that do not fit are dropped.
func ReadLowBits[T Integer](d *Decoder, i int, p *T) int {
	if i < d.limit {
		if first := mem.Load8(d.data, i); first < 0x80 {
			*p = T(first)
			return i + 1
		}
	}
	x, next := d.longVarint(i)
	*p = T(x)
	return next
}

func unzigzag(x uint64) uint64 { return x>>1 ^ -(x & 1) }

// ReadZigzag reads a signed integer whose sign is its lowest bit.
func ReadZigzag[T Integer](d *Decoder, i int, p *T) int {
	x, next := d.varint(i)
	return store(d, i, next, p, unzigzag(x))
}

// ReadLowZigzag is to ReadZigzag as ReadLowBits is to ReadVarint, for 32 bits.
func ReadLowZigzag[T Integer](d *Decoder, i int, p *T) int {
	x, next := d.varint(i)
	*p = T(unzigzag(x & math.MaxUint32))
	return next
}

// ReadBool takes any number but 0 for true.
func ReadBool[T ~bool](d *Decoder, i int, p *T) int {
	x, next := d.varint(i)
	*p = x != 0
	return next
}

// ReadFixed32 reads an integer of four bytes.
func ReadFixed32[T Integer](d *Decoder, i int, p *T) int {
	if i > d.limit-4 {
		return Failed
	}
	x := uint64(mem.Load32(d.data, i))
	if isSigned := ^T(0) < 0; isSigned {
		x = uint64(int32(x))
	}
	return store(d, i, i+4, p, x)
}

// ReadFixed64 reads an integer of eight bytes.
func ReadFixed64[T Integer](d *Decoder, i int, p *T) int {
	if i > d.limit-8 {
		return Failed
	}
	return store(d, i, i+8, p, mem.Load64(d.data, i))
}

// ReadFloat reads a float of its type's size.
func ReadFloat[T Float](d *Decoder, i int, p *T) int {
	size := mem.SizeOf[T]()
	if i > d.limit-size {
		return Failed
	}
	*p = loadFloat[T](d.data, i, size)
	return i + size
}

func loadFloat[T Float](b []byte, i, size int) T {
	if size == 4 {
		return T(math.Float32frombits(mem.Load32(b, i)))
	}
	return T(math.Float64frombits(mem.Load64(b, i)))
}
