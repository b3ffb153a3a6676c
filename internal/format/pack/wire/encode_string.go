package wire

import (
	"math/bits"
	"reflect"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
)

const highBits = 0x8080808080808080

// uncheckedBits returns those that mark a word of text as needing a check of its UTF-8.
func uncheckedBits(f *format.Format) uint64 {
	if f.ChecksText {
		return highBits
	}
	return 0
}

// longStringHead returns a lead byte and a big-endian length of two bytes, in the form that putShort takes.
func longStringHead(f *format.Writing, length int) uint32 {
	return uint32(f.LongString) | uint32(bits.ReverseBytes16(uint16(length)))<<8 | 3<<24
}

// String writes a string.
func (e *Encoder) String(i int, k *Key, s string) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return e.PutString(e.Key(i, k), s)
}

// PutString writes a string in a run. A short one is copied, and found to be ASCII, as words that may overlap.
func (e *Encoder) PutString(i int, s string) int {
	b, n := e.call.Buf, len(s)
	// A run has room for 32 bytes: see call.ShortString. Up to 64 are written here if Limit allows.
	if uint(n) > 32 && (n > 64 || i+n > e.call.Limit) {
		return e.longString(i, s)
	}
	j := putShort(b, i, e.tables.Strings[uint8(n)])
	// Each case loads only bytes of s, whose length it has tested. all gathers their high bits.
	var all uint64
	switch {
	case n < 4:
		if n == 0 {
			return j
		}
		all = mem.MoveEnds8(b, j, s)
	case n < 8:
		head, tail := mem.MoveEnds32(b, j, s)
		all = uint64(head | tail)
	case n <= 16:
		head, tail := mem.MoveEnds64(b, j, s)
		all = head | tail
	case n <= 32:
		mem.MoveEnds128(b, j, s)
		if e.unchecked == 0 {
			return j + n
		}
		all = mem.LoadString64(s, 0) | mem.LoadString64(s, 8) | mem.LoadString64(s, n-16) | mem.LoadString64(s, n-8)
	default:
		mem.MoveEnds128(b, j, s[:32])
		mem.MoveEnds128(b, j+n-32, s[n-32:])
		if e.unchecked == 0 {
			return j + n
		}
		all = mem.OrString256(s, 0) | mem.OrString256(s, n-32)
	}
	if all&e.unchecked != 0 {
		return e.checkString(i, s, j+n)
	}
	return j + n
}

// Strings writes a slice of strings. It does for the shortest what PutString does, which saves a call for each.
func (e *Encoder) Strings(i int, k *Key, list []string) int {
	if list == nil || !e.fitsShort(i, k, len(list), 0) {
		return encodeSlice(e, i, k, list, (*Encoder).String)
	}
	i = putShort(e.call.Buf, e.Key(i, k), e.tables.Arrays[uint8(len(list))])
	b := e.call.Buf
	for at, s := range list {
		n := len(s)
		// Up to Limit there is room for a short string.
		if uint(n) > 16 || i > e.call.Limit {
			return e.moreStrings(i, list, at)
		}
		j := putShort(b, i, e.tables.Strings[n])
		var all uint64
		switch {
		case n >= 8:
			head, tail := mem.MoveEnds64(b, j, s)
			all = head | tail
		case n >= 4:
			head, tail := mem.MoveEnds32(b, j, s)
			all = uint64(head | tail)
		case n > 0:
			all = mem.MoveEnds8(b, j, s)
		}
		if all&e.unchecked != 0 {
			return e.moreStrings(i, list, at)
		}
		i = j + n
	}
	return i
}

func (e *Encoder) moreStrings(i int, list []string, from int) int {
	for _, s := range list[from:] {
		i = e.PutString(e.Room(i), s)
	}
	return i
}

// checkString returns the end of a string that has been written, if its UTF-8 is valid.
func (e *Encoder) checkString(i int, s string, end int) int {
	if simd.ValidUTF8(s) {
		return end
	}
	return e.anyString(i, &noKey, s)
}

// longString writes a string that PutString does not, and checks its UTF-8 while it copies it.
func (e *Encoder) longString(i int, s string) int {
	n := len(s)
	if n >= 1<<16 || i+n > e.call.Limit {
		return e.anyString(i, &noKey, s)
	}
	head := longStringHead(&e.tables, n)
	if short := e.tables.Strings[uint8(n)]; n < 256 {
		head = short
	}
	b := e.call.Buf
	j := putShort(b, i, head)
	switch {
	case e.unchecked == 0:
		simd.Copy(b[j:], s)
	case !simd.CopyUTF8(b[j:], s):
		return e.anyString(i, &noKey, s)
	}
	return j + n
}

// anyString writes or refuses any string.
func (e *Encoder) anyString(i int, k *Key, s string) int {
	if e.unchecked != 0 && !simd.ValidUTF8(s) {
		return e.refuse(i, k, nil, "a string is not valid UTF-8; keep such data in a []byte")
	}
	i, ok := e.payloadHead(i, k, format.StringLead, len(s))
	if !ok {
		return i
	}
	return i + copy(e.call.Buf[i:], s)
}

// payloadHead writes a key and a head, and makes room for the bytes that the head counts.
func (e *Encoder) payloadHead(i int, k *Key, class format.Class, length int) (next int, ok bool) {
	if !e.format.Holds(length) {
		return e.tooLong(i, k, length), false
	}
	i = len(e.format.AppendHead(e.upTo(i, k), class, uint64(length)))
	return e.call.MakeRoom(i, length), true
}

func (e *Encoder) tooLong(i int, k *Key, length int) int {
	return e.refuse(i, k, nil, "a length of %d is more than the format can hold", length)
}

// Bytes writes a byte slice.
func (e *Encoder) Bytes(i int, k *Key, v []byte) int {
	if v == nil {
		return e.Null(i, k)
	}
	return e.payload(i, k, format.BytesLead, v)
}

func (e *Encoder) payload(i int, k *Key, class format.Class, v []byte) int {
	if class == format.StringLead && !e.format.ValidText(v) {
		return e.anyString(i, k, string(v))
	}
	i, ok := e.payloadHead(i, k, class, len(v))
	if !ok {
		return i
	}
	return i + copy(e.call.Buf[i:], v)
}

// ByteString writes a slice or an array of any byte type. pointer is its address.
func (e *Encoder) ByteString(i int, k *Key, pointer any) int {
	return e.Bytes(i, k, reflect.ValueOf(pointer).Elem().Bytes())
}
