package wire

import (
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/simd"
)

// MaxSmall is the size of the longest message that a type's small functions take.
const MaxSmall = 160

// Small is a type's small functions.
type Small = call.Small[SmallOptions]

// SmallOptions are what small functions need to know.
type SmallOptions struct{ escapeHTML, nilAsEmpty, plainSeparators bool }

// smallOptions has all that there are. Those of a call would escape to the heap.
var smallOptions = [...]SmallOptions{
	{false, false, false}, {false, true, false}, {true, false, false}, {true, true, false},
	{false, false, true}, {false, true, true}, {true, false, true}, {true, true, true},
}

// Small returns nil if the options rule small functions out.
func (o *EncodeOptions) Small() *SmallOptions {
	n := 0
	if o.EscapeHTML {
		n = 2
	}
	if o.NilSliceAsEmpty {
		n++
	}
	if o.PlainSeparators {
		n += 4
	}
	if !call.AllowsSmall(o.MaxDepth) {
		return nil
	}
	return &smallOptions[n]
}

// A SmallWriter writes a flat struct on the stack: see [call.Small]. Once a method
// has declined, it returns a position at which all that follow decline too.
// From any lower one, smallRoom bytes can be stored without a check.
type SmallWriter struct {
	options SmallOptions
	buf     [MaxSmall + smallRoom]byte
}

const (
	declined = MaxSmall + 1
	// smallRoom holds a key and any value but a long string.
	smallRoom = 16 + num.Room + 8
)

// Begin returns the struct's keys, or nil until the usual function has built those.
func (w *SmallWriter) Begin(options *SmallOptions, keys *Keys) []Key {
	w.options = *options
	if list := keys.written.Load(); list != nil {
		return *list
	}
	return nil
}

// Open opens the struct.
func (w *SmallWriter) Open() int {
	w.buf[0] = '{'
	return 1
}

// End returns dst followed by the struct, whose members end at i.
func (w *SmallWriter) End(dst []byte, i int) (_ []byte, ok bool) {
	if i >= declined {
		return dst, false
	}
	// Without a member there is no comma to replace.
	i = max(i, len("{}"))
	w.buf[i-1] = '}'
	return call.AppendCopy(dst, w.buf[:i]), true
}

// Bool writes a bool.
func (w *SmallWriter) Bool(i int, k *Key, v bool) int {
	if i >= declined {
		return i
	}
	return putBool(w.buf[:], k.text.PutShort(w.buf[:], i), v)
}

// Int writes a signed integer.
func (w *SmallWriter) Int(i int, k *Key, v int64) int {
	if i >= declined {
		return i
	}
	return num.PutIntAndComma(w.buf[:], k.text.PutShort(w.buf[:], i), v)
}

// Uint writes an unsigned integer.
func (w *SmallWriter) Uint(i int, k *Key, v uint64) int {
	if i >= declined {
		return i
	}
	return comma(w.buf[:], num.PutUint(w.buf[:], k.text.PutShort(w.buf[:], i), v))
}

// Float64 writes a float64.
func (w *SmallWriter) Float64(i int, k *Key, v float64) int {
	if i >= declined || !num.IsFinite(v) {
		return declined
	}
	return comma(w.buf[:], num.PutFloat64(w.buf[:], k.text.PutShort(w.buf[:], i), v))
}

// Time writes a time.
func (w *SmallWriter) Time(i int, k *Key, t *time.Time) int {
	if i >= declined {
		return i
	}
	if end, ok := putTime(w.buf[:], k.text.PutShort(w.buf[:], i), t); ok {
		return end
	}
	return declined
}

// String writes a string.
func (w *SmallWriter) String(i int, k *Key, s string) int {
	if i >= declined {
		return i
	}
	return w.putString(k.text.PutShort(w.buf[:], i), s)
}

// Strings writes a slice of strings.
func (w *SmallWriter) Strings(i int, k *Key, list []string) int {
	if i >= declined {
		return i
	}
	i = k.text.PutShort(w.buf[:], i)
	if len(list) == 0 {
		return putEmpty(w.buf[:], i, list == nil && !w.options.nilAsEmpty)
	}
	mem.Store8(w.buf[:], i, '[')
	i++
	for _, s := range list {
		if i = w.putString(i, s); i >= declined {
			return i
		}
	}
	mem.Store16(w.buf[:], i-1, ']'|','<<8)
	return i + 1
}

func (w *SmallWriter) putString(i int, s string) int {
	b, n := w.buf[:], len(s)
	mem.Store8(b, i, '"')
	i++
	// A long string goes to quote. For a short one smallRoom is enough, since i has just been below declined.
	escapes := uint64(syntax.Highs)
	switch {
	case n > 16:
	case n > 8:
		head, tail := mem.MoveEnds64(b, i, s)
		escapes = mayEscape(head) | mayEscape(tail)
	case n >= 4:
		head, tail := mem.MoveEnds32(b, i, s)
		escapes = mayEscape(uint64(head) | uint64(tail)<<32)
	case n > 0:
		escapes = mayEscape(mem.MoveEnds8(b, i, s) | syntax.Spaces&^0xffffff)
	default:
		escapes = 0
	}
	if escapes&syntax.Highs != 0 {
		return w.quote(i, s)
	}
	mem.Store16(b, i+n, closingQuote)
	return i + n + 2
}

// quote writes the inside of any string, and its end.
func (w *SmallWriter) quote(i int, s string) int {
	written, read := simd.Quote(w.buf[i:], s, w.options.escapeHTML)
	i += written
	if read < len(s) || i >= declined || w.options.plainSeparators && hasEscapedSeparator(s, written-read) {
		return declined
	}
	mem.Store16(w.buf[:], i, closingQuote)
	return i + 2
}
