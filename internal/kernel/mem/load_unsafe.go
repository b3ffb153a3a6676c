//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package mem

import "unsafe"

// Load is *[As] for a string or a complex number. Like Bits and Bytes, it also reads an unexported field.
func Load[T string | complex64 | complex128](p Ptr) T { return *(*T)(p.p) }

// Bits returns a bool, an integer or a float of size bytes as the unsigned number that has the same bits.
func (p Ptr) Bits(size int) uint64 {
	switch size {
	case 1:
		return uint64(*(*uint8)(p.p))
	case 2:
		return uint64(*(*uint16)(p.p))
	case 4:
		return uint64(*(*uint32)(p.p))
	}
	return *(*uint64)(p.p)
}

// SetBits is the reverse of Bits for an integer or a float. It takes the low bits of x.
func (p Ptr) SetBits(size int, x uint64) {
	switch size {
	case 1:
		*(*uint8)(p.p) = uint8(x)
	case 2:
		*(*uint16)(p.p) = uint16(x)
	case 4:
		*(*uint32)(p.p) = uint32(x)
	default:
		*(*uint64)(p.p) = x
	}
}

// Bytes returns an array of n bytes, or that many of a slice's [Ptr.Elements], as a slice.
func (p Ptr) Bytes(n int) []byte { return unsafe.Slice((*byte)(p.p), n) }
