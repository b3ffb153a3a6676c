// Package fixedrt is the runtime through which generated code reads and writes fixed
// binary layouts. It is not for use by hand: see package [rt].
//
// Nothing here can fail: a value is measured before it is written, and input is
// checked against the plan before it is read. Functions that take bytes return those that are left.
package fixedrt

import (
	"encoding/binary"
	"reflect"

	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/rt"
)

type (
	// A Mode is the byte order, and how decoded strings and bytes are stored. Its methods read and write numbers.
	Mode = wire.Mode
	// A Tally adds up the size of a value, and finds out whether it can be written.
	Tally = wire.Tally
)

// Code is the generated code for the type that P points to.
type Code[P any] = wire.Code[P]

// Register makes generated code the way to write and read its type.
func Register[P any](file *rt.File, code Code[P]) {
	var untyped Code[any]
	if size := code.Size; size != nil {
		untyped.Size = func(t Tally, pointer any) Tally { return size(t, pointer.(P)) }
	}
	if put := code.Put; put != nil {
		untyped.Put = func(b []byte, m Mode, pointer any) []byte { return put(b, m, pointer.(P)) }
	}
	if get := code.Get; get != nil {
		untyped.Get = func(b []byte, m Mode, pointer any) []byte { return get(b, m, pointer.(P)) }
	}
	engine.Register(file, schema.Fixed, reflect.TypeFor[P](), code.Fingerprint, wire.Registered{Untyped: untyped, Typed: code})
}

// A Prefix is how the length of a string or a slice is written.
type Prefix = wire.Prefix

// The prefixes.
const (
	NoPrefix = wire.NoPrefix
	U8       = wire.U8
	U16      = wire.U16
	U32      = wire.U32
	U64      = wire.U64
	Varint   = wire.Varint
)

// Byte returns the byte that stands for a bool.
func Byte(x bool) byte {
	if x {
		return 1
	}
	return 0
}

// Pad writes blank fields.
func Pad(b []byte) { clear(b) }

// Copy writes or reads an array of bytes.
func Copy(to, from []byte) { copy(to, from) }

// TallyString counts a string.
func TallyString[S ~string](t Tally, p Prefix, s S) Tally { return wire.TallyString(t, p, s) }

// TallyUvarint counts an unsigned varint.
func TallyUvarint[T num.Unsigned](t Tally, x T) Tally { return wire.TallyUvarint(t, x) }

// TallyVarint counts a signed varint, in the zigzag coding of encoding/binary.
func TallyVarint[T num.Signed](t Tally, x T) Tally {
	return TallyUvarint(t, uint64(int64(x)<<1^int64(x)>>63))
}

// PutText writes a string or a slice of bytes, after its length.
func PutText[T ~string | ~[]byte](b []byte, m Mode, p Prefix, text T) []byte {
	return wire.PutText(b, m, p, text)
}

// PutCount writes the length of a slice, whose elements must follow.
func PutCount[S ~[]E, E any](b []byte, m Mode, p Prefix, s S) []byte {
	return wire.PutLength(b, m, p, len(s))
}

// PutUvarint writes an unsigned varint.
func PutUvarint[T num.Unsigned](b []byte, x T) []byte { return wire.PutUvarint(b, x) }

// PutVarint writes a signed varint.
func PutVarint[T num.Signed](b []byte, x T) []byte { return b[binary.PutVarint(b, int64(x)):] }

// GetString reads a string.
func GetString[S ~string](b []byte, m Mode, p Prefix, s *S) []byte { return wire.GetString(b, m, p, s) }

// GetBytes reads a slice of bytes.
func GetBytes[S ~[]byte](b []byte, m Mode, p Prefix, s *S) []byte { return wire.GetBytes(b, m, p, s) }

// GetCount reads the length of a slice, whose elements must follow, and gives the slice that length.
func GetCount[S ~[]E, E any](b []byte, m Mode, p Prefix, s *S) []byte {
	if p == NoPrefix {
		return b
	}
	length, b := wire.GetLength(b, m, p)
	switch {
	case length == 0 && m&wire.Recycle == 0:
		*s = nil
	case length > uint64(cap(*s)):
		*s = make(S, length)
	default:
		had := len(*s)
		*s = (*s)[:length]
		if had < len(*s) && m&wire.Recycle == 0 {
			clear((*s)[had:]) // or a field that is left out would keep the value of an earlier element
		}
	}
	return b
}

// GetUvarint reads an unsigned varint. One that does not fit, which has been reported, is skipped.
func GetUvarint[T num.Unsigned](b []byte, p *T) []byte {
	x, size := binary.Uvarint(b)
	if uint64(T(x)) == x {
		*p = T(x)
	}
	return b[size:]
}

// GetVarint is GetUvarint for a signed varint.
func GetVarint[T num.Signed](b []byte, p *T) []byte {
	x, size := binary.Varint(b)
	if int64(T(x)) == x {
		*p = T(x)
	}
	return b[size:]
}
