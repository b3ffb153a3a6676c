package wire

import (
	"math/bits"
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/call"
	"github.com/kiln/kiln/internal/keyset"
	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/pack/format"
	"github.com/kiln/kiln/internal/simd"
	"github.com/kiln/kiln/internal/style"
)

// Null writes null.
func (e *Encoder) Null(i int, k *Key) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return e.PutNull(e.Key(i, k))
}

// Bool writes a bool.
func (e *Encoder) Bool(i int, k *Key, v bool) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return e.PutBool(e.Key(i, k), v)
}

// Int writes a signed integer.
func (e *Encoder) Int(i int, k *Key, v int64) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return e.PutInt(e.Key(i, k), v)
}

// Uint writes an unsigned integer.
func (e *Encoder) Uint(i int, k *Key, v uint64) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	b, f := e.call.Buf, e.format.Unsigned
	if i = e.Key(i, k); v < 256 {
		return putShort(b, i, f.Smalls[uint8(v)])
	}
	return putForm(b, i, &f.Uints[bits.Len64(v)], v)
}

// Float64 writes a float64.
func (e *Encoder) Float64(i int, k *Key, v float64) int {
	if e.cramped(i, k) || e.isShortFloat(v) {
		return len(e.format.AppendFloat64(e.upTo(i, k), v))
	}
	return putFloat64(e.call.Buf, e.Key(i, k), e.tables.Float64, v)
}

// Float32 writes a float32.
func (e *Encoder) Float32(i int, k *Key, v float32) int {
	return len(e.format.AppendFloat32(e.upTo(i, k), v))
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
	n := len(s)
	if uint(n) > 32 {
		return e.longString(i, s)
	}
	b := e.call.Buf
	j := putShort(b, i, e.tables.Strings[n])
	var all uint64
	switch {
	case n >= 8:
		head, tail := mem.LoadString64(s, 0), mem.LoadString64(s, n-8)
		mem.Store64(b, j, head)
		mem.Store64(b, j+n-8, tail)
		if all = head | tail; n > 16 {
			second, third := mem.LoadString64(s, 8), mem.LoadString64(s, n-16)
			mem.Store64(b, j+8, second)
			mem.Store64(b, j+n-16, third)
			all |= second | third
		}
	case n >= 4:
		head, tail := mem.LoadString32(s, 0), mem.LoadString32(s, n-4)
		mem.Store32(b, j, head)
		mem.Store32(b, j+n-4, tail)
		all = uint64(head | tail)
	case n > 0:
		all = uint64(s[0]) | uint64(s[n>>1])<<8 | uint64(s[n-1])<<16
		mem.Store32(b, j, uint32(all))
	}
	if all&e.unchecked != 0 {
		return e.checkString(i, s, j+n)
	}
	return j + n
}

// checkString returns the end of a string that has been written, if its UTF-8 is valid.
func (e *Encoder) checkString(i int, s string, end int) int {
	if simd.ValidUTF8(s) {
		return end
	}
	return e.anyString(i, &noKey, s)
}

const highBits = 0x8080808080808080

// longString writes a string of more than 32 bytes, and checks its UTF-8 while it copies it.
func (e *Encoder) longString(i int, s string) int {
	n := len(s)
	if n >= 1<<16 || i+n > e.call.Limit {
		return e.anyString(i, &noKey, s)
	}
	head := uint32(e.tables.LongString) | uint32(bits.ReverseBytes16(uint16(n)))<<8 | 3<<24
	if short := e.tables.Strings[uint8(n)]; n < 256 {
		head = short
	}
	b := e.call.Buf
	j := putShort(b, i, head)
	switch {
	case n <= 64:
		mem.CopyString128(b, j, s, 0)
		mem.CopyString128(b, j+16, s, 16)
		mem.CopyString128(b, j+n-32, s, n-32)
		mem.CopyString128(b, j+n-16, s, n-16)
		if e.unchecked != 0 && (mem.OrString256(s, 0)|mem.OrString256(s, n-32))&highBits != 0 {
			return e.checkString(i, s, j+n)
		}
	case e.unchecked == 0:
		mem.CopyString(b, j, s)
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

// Time writes a time. In Binc and Simple the zero time is null, as go-codec has it.
func (e *Encoder) Time(i int, k *Key, t *time.Time) int {
	if e.options.Codec != nil {
		return e.codecTime(i, k, t)
	}
	if (e.format.ID == format.BincID || e.format.ID == format.SimpleID) && t.IsZero() {
		return e.Null(i, k)
	}
	return len(e.format.AppendTime(e.upTo(i, k), *t))
}

// HeldTime writes a time that is held by a pointer, an Opt or an interface, where null would mean that there is none.
func (e *Encoder) HeldTime(i int, k *Key, t *time.Time) int {
	if e.options.Codec != nil {
		return e.codecTime(i, k, t)
	}
	if e.HasExtensions() {
		if end, ok := e.Extension(i, k, t); ok {
			return end
		}
	}
	return len(e.format.AppendTime(e.upTo(i, k), *t))
}

// A time fits the room that any value has.
const _ = uint(call.ValueRoom - keyset.Span - format.MostTime)

// TimeAs writes a time in a format of the kiln tag.
func (e *Encoder) TimeAs(i int, k *Key, as string, t *time.Time) int {
	var count int64
	var err error
	if style.IsCount(as) {
		if count, err = style.Count(as, *t); err == nil {
			return e.Int(i, k, count)
		}
	} else if e.scratch[0], err = style.AppendText(e.scratch[0][:0], as, *t); err == nil {
		return e.payload(i, k, format.StringLead, e.scratch[0])
	}
	return e.refuse(i, k, reflect.TypeFor[time.Time](), "%w", err)
}

// Duration writes a duration as a string, such as "1h30m0s".
func (e *Encoder) Duration(i int, k *Key, v time.Duration) int { return e.String(i, k, v.String()) }
