//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe

package mem

import (
	"math"
	"reflect"
)

// Package reflect gives the float32 in an unexported field only as a float64, which can change a NaN.

// Load is *[As] for a string or a complex number. Like Bits and Bytes, it also reads an unexported field.
func Load[T string | complex64 | complex128](p Ptr) (x T) {
	switch v := reflect.ValueOf(&x).Elem(); {
	case p.v.CanInterface():
		x = *As[T](p)
	case v.CanComplex():
		v.SetComplex(p.v.Complex())
	default:
		v.SetString(p.v.String())
	}
	return x
}

// Bits returns a bool, an integer or a float of size bytes as the unsigned number that has the same bits.
func (p Ptr) Bits(size int) uint64 {
	switch v := p.v; {
	case v.CanUint():
		return v.Uint()
	case v.CanInt():
		return uint64(v.Int()) & (1<<(8*size) - 1)
	case size == 8:
		return math.Float64bits(v.Float())
	case size == 4 && v.CanInterface():
		return uint64(math.Float32bits(*As[float32](p)))
	case size == 4:
		return uint64(math.Float32bits(float32(v.Float())))
	case v.Bool():
		return 1
	}
	return 0
}

// SetBits is the reverse of Bits for an integer or a float. It takes the low bits of x.
func (p Ptr) SetBits(size int, x uint64) {
	switch v := p.v; {
	case v.CanUint():
		v.SetUint(x)
	case v.CanInt():
		v.SetInt(int64(x))
	case size == 8:
		v.SetFloat(math.Float64frombits(x))
	default:
		*As[float32](p) = math.Float32frombits(uint32(x))
	}
}

// Bytes returns an array of n bytes, or that many of a slice's [Ptr.Elements], as a slice.
func (p Ptr) Bytes(n int) []byte { return p.v.Bytes()[:n] }
