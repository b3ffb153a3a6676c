package fixedrt

import (
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/kernel/num"
)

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
func Byte(x bool) byte { return wire.Byte(x) }

// Pad writes blank fields.
func Pad(b []byte) { clear(b) }

// Copy writes or reads an array of bytes.
func Copy(to, from []byte) { copy(to, from) }

// TallyString counts a string.
func TallyString[S ~string](t Tally, p Prefix, s S) Tally { return wire.TallyString(t, p, s) }

// TallyUvarint counts an unsigned varint.
func TallyUvarint[T num.Unsigned](t Tally, x T) Tally { return wire.TallyUvarint(t, x) }

// TallyVarint counts a signed varint.
func TallyVarint[T num.Signed](t Tally, x T) Tally { return wire.TallyVarint(t, x) }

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
func PutVarint[T num.Signed](b []byte, x T) []byte { return wire.PutVarint(b, x) }

// GetString reads a string.
func GetString[S ~string](b []byte, m Mode, p Prefix, s *S) []byte { return wire.GetString(b, m, p, s) }

// GetBytes reads a slice of bytes.
func GetBytes[S ~[]byte](b []byte, m Mode, p Prefix, s *S) []byte { return wire.GetBytes(b, m, p, s) }

// GetCount reads the length of a slice, whose elements must follow, and gives the slice that length.
func GetCount[S ~[]E, E any](b []byte, m Mode, p Prefix, s *S) []byte {
	return wire.GetCount(b, m, p, s)
}

// GetUvarint reads an unsigned varint. One that does not fit, which has been reported, is skipped.
func GetUvarint[T num.Unsigned](b []byte, p *T) []byte { return wire.GetUvarint(b, p) }

// GetVarint is GetUvarint for a signed varint.
func GetVarint[T num.Signed](b []byte, p *T) []byte { return wire.GetVarint(b, p) }
