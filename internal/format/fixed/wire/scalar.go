// Package wire holds the primitives of fixed binary layouts, which generated code and the engine share.
// None can fail: a value is measured before it is written, and input is checked before it is read.
package wire

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A Mode is the byte order, and how decoded strings and bytes are stored.
type Mode uint8

// The parts of a Mode. Its zero value is big-endian.
const (
	LittleEndian Mode = 1 << iota
	ZeroCopy
	Recycle
	Transient // the input will be overwritten, so nothing may point into it
	Intern
)

// Big returns m with the order big-endian.
func (m Mode) Big() Mode { return m &^ LittleEndian }

// Little returns m with the order little-endian.
func (m Mode) Little() Mode { return m | LittleEndian }

// NoCopy returns m for a field that is tagged nocopy.
func (m Mode) NoCopy() Mode { return m | ZeroCopy }

// Intern returns m for a field that is tagged intern.
func (m Mode) Intern() Mode { return m | Intern }

// Uint16 reads a number.
func (m Mode) Uint16(b []byte) uint16 { return m.swap16(binary.LittleEndian.Uint16(b)) }

// Uint32 reads a number.
func (m Mode) Uint32(b []byte) uint32 { return m.swap32(binary.LittleEndian.Uint32(b)) }

// Uint64 reads a number.
func (m Mode) Uint64(b []byte) uint64 { return m.swap64(binary.LittleEndian.Uint64(b)) }

// Float32 reads a number.
func (m Mode) Float32(b []byte) float32 { return math.Float32frombits(m.Uint32(b)) }

// Float64 reads a number.
func (m Mode) Float64(b []byte) float64 { return math.Float64frombits(m.Uint64(b)) }

// Complex64 reads a number.
func (m Mode) Complex64(b []byte) complex64 { return complex(m.Float32(b), m.Float32(b[4:])) }

// Complex128 reads a number.
func (m Mode) Complex128(b []byte) complex128 { return complex(m.Float64(b), m.Float64(b[8:])) }

// PutUint16 writes a number.
func (m Mode) PutUint16(b []byte, x uint16) { binary.LittleEndian.PutUint16(b, m.swap16(x)) }

// PutUint32 writes a number.
func (m Mode) PutUint32(b []byte, x uint32) { binary.LittleEndian.PutUint32(b, m.swap32(x)) }

// PutUint64 writes a number.
func (m Mode) PutUint64(b []byte, x uint64) { binary.LittleEndian.PutUint64(b, m.swap64(x)) }

// PutFloat32 writes a number.
func (m Mode) PutFloat32(b []byte, x float32) { m.PutUint32(b, math.Float32bits(x)) }

// PutFloat64 writes a number.
func (m Mode) PutFloat64(b []byte, x float64) { m.PutUint64(b, math.Float64bits(x)) }

// PutComplex64 writes a number.
func (m Mode) PutComplex64(b []byte, x complex64) {
	m.PutFloat32(b, real(x))
	m.PutFloat32(b[4:], imag(x))
}

// PutComplex128 writes a number.
func (m Mode) PutComplex128(b []byte, x complex128) {
	m.PutFloat64(b, real(x))
	m.PutFloat64(b[8:], imag(x))
}

func (m Mode) swap16(x uint16) uint16 {
	if m&LittleEndian == 0 {
		return bits.ReverseBytes16(x)
	}
	return x
}

func (m Mode) swap32(x uint32) uint32 {
	if m&LittleEndian == 0 {
		return bits.ReverseBytes32(x)
	}
	return x
}

func (m Mode) swap64(x uint64) uint64 {
	if m&LittleEndian == 0 {
		return bits.ReverseBytes64(x)
	}
	return x
}

// Code is the generated code for the type that P points to.
type Code[P any] struct {
	// Fingerprint is that of the type and all it reaches. Code whose type no longer has it is never run.
	Fingerprint uint64
	// Size is nil for a type whose size is always the same.
	Size func(Tally, P) Tally
	Put  func([]byte, Mode, P) []byte
	Get  func([]byte, Mode, P) []byte
}

// Merge takes the directions that other has, since two files may each hold one.
func (c *Code[P]) Merge(other Code[P]) {
	if other.Put != nil {
		c.Size, c.Put = other.Size, other.Put
	}
	if other.Get != nil {
		c.Get = other.Get
	}
}

// Registered is generated code in two forms: for a pointer of any type, and as the Code that it was written as.
type Registered struct {
	Untyped Code[any]
	Typed   any
}
