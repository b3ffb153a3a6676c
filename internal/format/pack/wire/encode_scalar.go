package wire

import (
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/keyset"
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

// Time writes a time. In Binc and Simple the zero time is null, as go-codec has it.
func (e *Encoder) Time(i int, k *Key, t *time.Time) int {
	if hooks := e.options.Mode.Hooks; hooks != nil {
		return hooks.Time(e, i, k, *t)
	}
	if (e.format.ID == format.BincID || e.format.ID == format.SimpleID) && t.IsZero() {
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
