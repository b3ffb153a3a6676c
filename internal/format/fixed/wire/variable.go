package wire

import (
	"encoding/binary"
	"math/bits"
	"sync"

	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/loan"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Prefix is how the length of a string or a slice is written.
type Prefix = schema.Prefix

// The prefixes.
const (
	NoPrefix Prefix = schema.NoPrefix
	U8       Prefix = 1
	U16      Prefix = 2
	U32      Prefix = 4
	U64      Prefix = 8
	Varint   Prefix = schema.VarintPrefix
)

// PutLength writes a length.
func PutLength(b []byte, m Mode, p Prefix, length int) []byte {
	switch p {
	case U8:
		b[0] = byte(length)
	case U16:
		m.PutUint16(b, uint16(length))
	case U32:
		m.PutUint32(b, uint32(length))
	case U64:
		m.PutUint64(b, uint64(length))
	case Varint:
		return PutUvarint(b, uint64(length))
	}
	return b[p:]
}

// GetLength reads a length.
func GetLength(b []byte, m Mode, p Prefix) (length uint64, rest []byte) {
	switch p {
	case U8:
		return uint64(b[0]), b[1:]
	case U16:
		return uint64(m.Uint16(b)), b[2:]
	case U32:
		return uint64(m.Uint32(b)), b[4:]
	case U64:
		return m.Uint64(b), b[8:]
	}
	length, size := binary.Uvarint(b)
	return length, b[size:]
}

// PutText writes a string or a slice of bytes, after its length.
func PutText[T ~string | ~[]byte](b []byte, m Mode, p Prefix, text T) []byte {
	b = PutLength(b, m, p, len(text))
	return b[copy(b, text):]
}

var internTables = sync.Pool{New: func() any { return new(arena.Arena) }}

// GetString reads a string.
func GetString[S ~string](b []byte, m Mode, p Prefix, s *S) []byte {
	length, b := GetLength(b, m, p)
	switch text := b[:length]; {
	case length == 0:
		*s = ""
	case m&Intern != 0:
		table := internTables.Get().(*arena.Arena)
		*s = S(table.Intern(text))
		internTables.Put(table)
	case m&(ZeroCopy|Transient) == ZeroCopy:
		*s = S(mem.String(text))
	default:
		*s = S(text)
	}
	return b[length:]
}

// GetBytes reads a slice of bytes.
func GetBytes[S ~[]byte](b []byte, m Mode, p Prefix, s *S) []byte {
	if p == NoPrefix {
		return b[copy(*s, b):]
	}
	length, b := GetLength(b, m, p)
	switch data := b[:length:length]; {
	case m&(ZeroCopy|Transient) == ZeroCopy && length > 0:
		*s = loan.Lend(data)
	case m&Recycle != 0:
		*s = append(loan.Writable([]byte(*s))[:0], data...)
	case length == 0:
		*s = nil
	default:
		fresh := make([]byte, len(data))
		copy(fresh, data)
		*s = fresh
	}
	return b[length:]
}

// PutUvarint writes an unsigned varint.
func PutUvarint[T num.Unsigned](b []byte, x T) []byte { return b[binary.PutUvarint(b, uint64(x)):] }

// A Tally adds up the size of a value, and finds out whether it can be written.
type Tally struct {
	Bytes int64
	// Depth is the number of slices that may still be entered. Once it is negative, the value cannot be written.
	Depth int
}

// Add counts bytes that are always there.
func (t Tally) Add(size int) Tally { return Tally{t.Bytes + int64(size), t.Depth} }

// Length counts a prefix, and checks that a length fits it.
func (t Tally) Length(p Prefix, length int) Tally {
	switch {
	case p == Varint:
		return TallyUvarint(t, uint(length))
	case p != NoPrefix && uint64(length)>>(8*p) != 0:
		t.Depth = -1
	}
	return t.Add(int(p))
}

// Flat counts a slice whose elements each take the same size.
func (t Tally) Flat(p Prefix, length, size int) Tally {
	t.Bytes += int64(length) * int64(size)
	if t.Depth == 0 {
		t.Depth = -1
	}
	return t.Length(p, length)
}

// Enter counts the length of a slice. If it reports true, the elements must be counted and Leave called.
func (t Tally) Enter(p Prefix, length int) (Tally, bool) {
	t = t.Length(p, length)
	t.Depth = max(t.Depth-1, -1)
	return t, t.Depth >= 0
}

// Leave ends a slice.
func (t Tally) Leave() Tally {
	if t.Depth >= 0 {
		t.Depth++
	}
	return t
}

// TallyString counts a string.
func TallyString[S ~string](t Tally, p Prefix, s S) Tally { return t.Length(p, len(s)).Add(len(s)) }

// TallyUvarint counts an unsigned varint.
func TallyUvarint[T num.Unsigned](t Tally, x T) Tally {
	return t.Add((bits.Len64(uint64(x)|1) + 6) / 7)
}
