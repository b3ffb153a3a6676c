package wire

import (
	"math"
	"math/bits"
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/style"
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
	return e.PutUint(e.Key(i, k), v)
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
	if e.cramped(i, k) || e.tables.HasShortFloats && mayBeConstant(v) {
		return len(e.format.AppendFloat32(e.upTo(i, k), v))
	}
	return putFloat32(e.call.Buf, e.Key(i, k), e.tables.Float32, v)
}

// Time writes a time.
func (e *Encoder) Time(i int, k *Key, t *time.Time) int {
	if hooks := e.options.Mode.Hooks; hooks != nil {
		return hooks.Time(e, i, k, *t)
	}
	if e.format.ZeroTimeIsNull() && t.IsZero() {
		return e.Null(i, k)
	}
	return len(e.format.AppendTime(e.upTo(i, k), *t))
}

// HeldTime writes a time that is held by a pointer, an Opt or an interface, where null would mean that there is none.
func (e *Encoder) HeldTime(i int, k *Key, t *time.Time) int {
	if hooks := e.options.Mode.Hooks; hooks != nil {
		return hooks.Time(e, i, k, *t)
	}
	if e.HasExtensions() {
		if end, ok := e.Extension(i, k, t); ok {
			return end
		}
	}
	return len(e.format.AppendTime(e.upTo(i, k), *t))
}

// A time fits the room that any value has.
const _ = uint(call.ValueRoom - keyset.Span - format.MaxTimeSize)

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

// What follows holds the primitives of a run: up to call.RunLength members that
// follow a primitive which has checked for room, and so need no check of their
// own. The generator knows that their keys are short and plain.

// Room starts a run.
func (e *Encoder) Room(i int) int { return e.call.Room(i) }

// ShortKey writes a key of up to 16 encoded bytes.
func (e *Encoder) ShortKey(i int, k *Key) int { return k.text.PutShort(e.call.Buf, i) }

// Key writes a key of up to 32 encoded bytes.
func (e *Encoder) Key(i int, k *Key) int { return k.text.Put(e.call.Buf, i) }

// PutNull writes null.
func (e *Encoder) PutNull(i int) int {
	mem.Store8(e.call.Buf, i, e.tables.Null)
	return i + 1
}

// IsEmpty reports whether a slice of some length may be written by PutEmpty.
func (e *Encoder) IsEmpty(length int) bool { return length == 0 && e.call.Limit > e.call.Floor }

// PutEmpty writes a slice without elements.
func (e *Encoder) PutEmpty(i int, isNil bool) int {
	lead := byte(e.tables.Arrays[0]) // which is one byte in every format
	if isNil {
		lead = e.tables.Null
	}
	mem.Store8(e.call.Buf, i, lead)
	return i + 1
}

// PutBool writes a bool.
func (e *Encoder) PutBool(i int, v bool) int { return putBool(e.call.Buf, i, &e.tables, v) }

func putBool(b []byte, i int, f *format.Writing, v bool) int {
	lead := f.False
	if v {
		lead++ // in every format
	}
	mem.Store8(b, i, lead)
	return i + 1
}

// PutUint writes an unsigned integer.
func (e *Encoder) PutUint(i int, v uint64) int {
	return putNatural(e.call.Buf, i, &e.format.Unsigned.Writing, v)
}

func putNatural(b []byte, i int, f *format.Writing, v uint64) int {
	if v < 256 {
		return putShort(b, i, f.Smalls[uint8(v)])
	}
	return putForm(b, i, &f.Uints[bits.Len64(v)], v)
}

// PutInt writes a signed integer. It calls nothing, and so needs no frame.
func (e *Encoder) PutInt(i int, v int64) int {
	b, f := e.call.Buf, &e.tables
	switch {
	case uint64(v) < 256:
		return putShort(b, i, f.Smalls[uint8(v)])
	case v > 0:
		return putForm(b, i, &f.Uints[bits.Len64(uint64(v))], uint64(v))
	case v >= -f.MaxSmallNegative:
		return putSmallNegative(b, i, f, v)
	}
	return putNegative(b, i, f, v)
}

func putSmallNegative(b []byte, i int, f *format.Writing, v int64) int {
	mem.Store8(b, i, f.SmallNegatives[-v&63])
	return i + 1
}

func putNegative(b []byte, i int, f *format.Writing, v int64) int {
	// The formats hold a negative number as its inverse, its magnitude or its two's complement. The bias and the flip give each.
	u := uint64(^v) + f.NegativeBias
	return putForm(b, i, &f.Negatives[bits.Len64(u)], u^f.NegativeFlip)
}

// PutFloat64 writes a float64.
func (e *Encoder) PutFloat64(i int, v float64) int {
	if e.isShortFloat(v) {
		return len(e.format.AppendFloat64(e.call.Buf[:i], v))
	}
	return putFloat64(e.call.Buf, i, e.tables.Float64, v)
}

func (e *Encoder) isShortFloat(v float64) bool { return e.tables.HasShortFloats && hasShortForm(v) }

// hasShortForm reports whether Binc has a shorter form: for zeros at the end, and for what is not a number.
func hasShortForm(v float64) bool { return uint16(math.Float64bits(v)) == 0 || v != v }

// mayBeConstant reports whether Binc may have one byte for a float32.
// v-v is not 0 for an infinity or NaN.
func mayBeConstant(v float32) bool { return v == 0 || v-v != 0 }

func putFloat32(b []byte, i int, lead byte, v float32) int {
	mem.Store64(b, i, uint64(lead)|uint64(bits.ReverseBytes32(math.Float32bits(v)))<<8)
	return i + 5
}

func putFloat64(b []byte, i int, lead byte, v float64) int {
	mem.Store8(b, i, lead)
	mem.Store64(b, i+1, bits.ReverseBytes64(math.Float64bits(v)))
	return i + 9
}

// putShort writes an entry of one of a format's tables for numbers below 256: up to three bytes, below their count.
func putShort(b []byte, i int, entry uint32) int {
	mem.Store32(b, i, entry)
	return i + int(entry>>24)
}

// putForm writes a lead byte and a number of its width. It stores nine bytes whatever that is.
func putForm(b []byte, i int, form *format.Form, n uint64) int {
	end, content := i+1+int(form.Width), bits.ReverseBytes64(n<<(form.Shift&63))
	mem.Store8(b, i, form.Lead)
	mem.Store64(b, i+1, content)
	return end
}
