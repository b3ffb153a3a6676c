package wire

import (
	"math/bits"

	"github.com/kiln/kiln/internal/kernel/num"
)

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

// TallyVarint counts a signed varint.
func TallyVarint[T num.Signed](t Tally, x T) Tally {
	return TallyUvarint(t, uint64(int64(x)<<1^int64(x)>>63))
}
