package wire

import (
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// Small is a type's small functions.
type Small = call.Small[SmallOptions]

// SmallOptions are what small functions need to know.
type SmallOptions struct {
	format *format.Format
	layout uint8 // as an Encoder's
}

// smallOptions has all that there are. Those of a call would escape to the heap.
var smallOptions = func() (all [format.Count][2]SmallOptions) {
	for id, f := range format.All {
		all[id] = [2]SmallOptions{{f, uint8(id)}, {f, uint8(id) + format.Count}}
	}
	return all
}()

// SmallOptionsFor returns the options for a format, which is no variant.
func SmallOptionsFor(f *format.Format, toArray bool) *SmallOptions {
	if toArray {
		return &smallOptions[f.ID][1]
	}
	return &smallOptions[f.ID][0]
}

// A SmallWriter writes a flat struct on the stack: see [call.Small]. Once a method
// has declined, it returns a position at which all that follow decline too.
// From any lower one, smallRoom bytes can be stored without a check.
type SmallWriter struct {
	format *format.Format
	buf    [call.MaxSmall + smallRoom]byte
}

const (
	declined = call.MaxSmall + 1
	// smallRoom holds a key and any value but a string.
	smallRoom = 16 + format.MaxTimeSize
)

// Begin returns what [Encoder.Ready] does, or nil until the usual function has built that.
func (w *SmallWriter) Begin(options *SmallOptions, keys *Keys) []Key {
	w.format = options.format
	if l := keys.layouts[options.layout%layoutCount].Load(); l != nil {
		return *l
	}
	return nil
}

// Open writes the head of a struct that has no field that may be left out.
func (w *SmallWriter) Open(head *Key) int { return head.text.PutShort(w.buf[:], 0) }

// OpenSparse writes that of any other, which has count members.
func (w *SmallWriter) OpenSparse(count int) int {
	return putShort(w.buf[:], 0, w.format.Maps[uint8(count)])
}

// End returns dst followed by the struct, which ends at i.
func (w *SmallWriter) End(dst []byte, i int) (_ []byte, ok bool) {
	if uint(i) >= declined {
		return dst, false
	}
	return call.AppendCopy(dst, w.buf[:i]), true
}

// Bool writes a bool.
func (w *SmallWriter) Bool(i int, k *Key, v bool) int {
	if i >= declined {
		return i
	}
	return putBool(w.buf[:], k.text.PutShort(w.buf[:], i), &w.format.Writing, v)
}

// Int writes a signed integer.
func (w *SmallWriter) Int(i int, k *Key, v int64) int {
	if i >= declined {
		return i
	}
	i = k.text.PutShort(w.buf[:], i)
	if uint64(v) < 256 {
		return putShort(w.buf[:], i, w.format.Smalls[uint8(v)])
	} else if v > 0 {
		return putNatural(w.buf[:], i, &w.format.Writing, uint64(v))
	}
	return len(w.format.AppendInt(w.buf[:i], v))
}

// Uint writes an unsigned integer.
func (w *SmallWriter) Uint(i int, k *Key, v uint64) int {
	if i >= declined {
		return i
	}
	return putNatural(w.buf[:], k.text.PutShort(w.buf[:], i), &w.format.Writing, v)
}

// Float64 writes a float64.
func (w *SmallWriter) Float64(i int, k *Key, v float64) int {
	if i >= declined {
		return i
	}
	i = k.text.PutShort(w.buf[:], i)
	if w.format.HasShortFloats {
		return len(w.format.AppendFloat64(w.buf[:i], v))
	}
	return putFloat64(w.buf[:], i, w.format.Float64, v)
}

// Time writes a time.
func (w *SmallWriter) Time(i int, k *Key, t *time.Time) int {
	if i >= declined || t.IsZero() { // which is null in some formats
		return declined
	}
	i = k.text.PutShort(w.buf[:], i)
	return len(w.format.AppendTime(w.buf[:i], *t))
}

// String writes a string.
func (w *SmallWriter) String(i int, k *Key, s string) int {
	if i >= declined {
		return i
	}
	return w.putStrings(k.text.PutShort(w.buf[:], i), s)
}

// Strings writes a slice of strings.
func (w *SmallWriter) Strings(i int, k *Key, list []string) int {
	if i >= declined || len(list) >= len(w.format.Arrays) {
		return declined
	}
	i = k.text.PutShort(w.buf[:], i)
	if list == nil {
		mem.Store8(w.buf[:], i, w.format.Null)
		return i + 1
	}
	return w.putStrings(putShort(w.buf[:], i, w.format.Arrays[uint8(len(list))]), list...)
}

// putStrings declines text that is not ASCII where that must be checked. So it calls nothing, and needs no frame.
func (w *SmallWriter) putStrings(i int, list ...string) int {
	b, f := w.buf[:], w.format
	var all uint64
	for _, s := range list {
		n := len(s)
		if uint(i)+uint(n) >= call.MaxSmall {
			return declined
		}
		i = putShort(b, i, f.Strings[uint8(n)])
		switch {
		case n < 4:
			if n > 0 {
				all |= mem.MoveEnds8(b, i, s)
			}
		case n <= 8:
			head, tail := mem.MoveEnds32(b, i, s)
			all |= uint64(head | tail)
		default:
			for at := 8; at < n-8; at += 8 {
				word := mem.LoadString64(s, at)
				mem.Store64(b, i+at, word)
				all |= word
			}
			head, tail := mem.MoveEnds64(b, i, s)
			all |= head | tail
		}
		i += n
	}
	if f.ChecksText && all&highBits != 0 {
		return declined
	}
	return i
}
