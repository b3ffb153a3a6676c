package wire

import (
	"math"
	"math/bits"
	"sync"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
)

// A DirectWriter writes a value that is plain data, by generated code that knows its format. Heads and keys are
// constants in that code, and the writer stands on the stack, so a call fetches no state from a pool.
//
// It reports no errors. At anything unusual it declines, and the type's usual function starts again.
//
// [DirectRoom] bytes are free after Room and after each method that says so. The others store without a
// check, and the generator counts what they take.
type DirectWriter struct {
	// Buf is for generated code to set: see Begin.
	Buf   []byte
	limit int // the last position with DirectRoom bytes and a head free
	// maxDepth is negative once the writer has declined, which ends every recursion.
	maxDepth int
	// unchecked has the bits that mark a word of text as needing a check of its UTF-8.
	unchecked uint64
	inPlace   bool // Buf is the spare capacity of what is appended to
	format    *format.Format
	spill     *spill
	// kept is the output that stays in place, once Buf has moved on for lack of room. Buf has a gap of that length.
	kept []byte
}

// A spill is a pooled buffer, for output that has outgrown its first place.
type spill struct {
	buf []byte
	// self is what goes back to the pool. To the compiler, putting the writer's
	// own pointer there would make all that the writer points to escape to the heap.
	self *spill
}

var spills = sync.Pool{New: func() any {
	s := new(spill)
	s.self = s
	return s
}}

// DirectSpace is where a DirectWriter starts if the destination has little room.
type DirectSpace [256]byte

const (
	// DirectRoom is how many bytes may be written between two checks for room.
	DirectRoom = 64
	// NumberRoom is the most that is stored for a number, a bool or null.
	NumberRoom = 9

	directSlack = DirectRoom + format.MaxHeadSize
	// directDepth is the deepest level at which a generated function starts. It opens up to two more.
	directDepth = 60
)

// AllowsDirect reports whether all that a DirectWriter takes is within a MaxDepth.
func AllowsDirect(maxDepth int) bool { return maxDepth >= directDepth+2 }

// Begin starts a value that is to follow dst. Unless it reports true, the caller must set Buf to all of a
// DirectSpace. That is the caller's job since the space then stays on its stack, and is zeroed only if it is needed.
func (w *DirectWriter) Begin(dst []byte, options *SmallOptions) (inPlace bool) {
	const leastInPlace = 192 // below which most messages would outgrow the room, and be copied twice
	w.maxDepth, w.unchecked, w.format = directDepth, options.unchecked, options.format
	w.limit = len(DirectSpace{}) - directSlack
	if cap(dst)-len(dst) >= leastInPlace {
		w.Buf, w.limit, w.inPlace = dst[len(dst):cap(dst)], cap(dst)-len(dst)-directSlack, true
	}
	return w.inPlace
}

// InPlace reports whether the value stands whole in the spare capacity of what is appended to. If not, End must follow.
func (w *DirectWriter) InPlace() bool { return w.inPlace && w.maxDepth >= 0 }

// End returns dst followed by the value, which ends at i. If the writer has declined, it returns dst as it came.
func (w *DirectWriter) End(dst []byte, i int) (_ []byte, ok bool) {
	switch ok = w.maxDepth >= 0; {
	case !ok:
	case w.kept != nil:
		dst = append(dst[:len(dst)+len(w.kept)], w.Buf[len(w.kept):i]...)
	default:
		dst = call.AppendCopy(dst, w.Buf[:i])
	}
	if w.spill != nil && len(w.spill.buf) <= call.MaxKept {
		spills.Put(w.spill.self)
	}
	return dst, ok
}

// Room makes room at i, and returns i.
func (w *DirectWriter) Room(i int) int {
	if i > w.limit {
		w.grow(i, 0)
	}
	return i
}

// grow goes on in a buffer that has room for n more bytes. Output that stands in place is not copied.
func (w *DirectWriter) grow(i, n int) {
	if w.spill == nil {
		w.spill = spills.Get().(*spill)
	}
	s := w.spill
	if need := i + n + directSlack; len(s.buf) < need {
		s.buf = make([]byte, max(need, 2*i))
	}
	if w.inPlace {
		w.kept = w.Buf[:i]
	}
	copy(s.buf[len(w.kept):], w.Buf[len(w.kept):i])
	w.Buf, w.limit, w.inPlace = s.buf, len(s.buf)-directSlack, false
}

// Declines reports whether a function must leave alone a value that stands within depth containers.
func (w *DirectWriter) Declines(depth int) bool {
	if depth > w.maxDepth {
		w.maxDepth = -1
		return true
	}
	return false
}

// decline gives up, and makes room for what generated code writes until it notices.
func (w *DirectWriter) decline(i int) int {
	w.maxDepth = -1
	return w.Room(i)
}

// What follows writes constants. Once these methods are inlined, the bytes become the operands of their stores.

// Put3 writes 1 to 3 bytes, and stores four.
func (w *DirectWriter) Put3(i int, s string) int {
	mem.MoveEnds8(w.Buf, i, s)
	return i + len(s)
}

// Put8 writes 4 to 8 bytes.
func (w *DirectWriter) Put8(i int, s string) int {
	mem.MoveEnds32(w.Buf, i, s)
	return i + len(s)
}

// Put16 writes 8 to 16 bytes.
func (w *DirectWriter) Put16(i int, s string) int {
	mem.MoveEnds64(w.Buf, i, s)
	return i + len(s)
}

// Put32 writes 16 to 32 bytes.
func (w *DirectWriter) Put32(i int, s string) int {
	mem.MoveEnds128(w.Buf, i, s)
	return i + len(s)
}

// Bool writes a bool.
func (w *DirectWriter) Bool(i int, v bool) int { return putBool(w.Buf, i, &w.format.Writing, v) }

// Uint writes an unsigned integer.
func (w *DirectWriter) Uint(i int, v uint64) int { return putNatural(w.Buf, i, &w.format.Writing, v) }

// Int writes a signed integer. It calls nothing, and so needs no frame.
func (w *DirectWriter) Int(i int, v int64) int {
	b, f := w.Buf, &w.format.Writing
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

// Float64Bits writes the eight bytes that follow the lead of a float64.
func (w *DirectWriter) Float64Bits(i int, v float64) int {
	mem.Store64(w.Buf, i, bits.ReverseBytes64(math.Float64bits(v)))
	return i + 8
}

// Float64 writes a float64 in a format that has short forms for some.
func (w *DirectWriter) Float64(i int, v float64) int {
	if hasShortForm(v) {
		return len(w.format.AppendFloat64(w.Buf[:i], v))
	}
	return putFloat64(w.Buf, i, w.format.Float64, v)
}

// Float32 writes a float32.
func (w *DirectWriter) Float32(i int, v float32) int {
	if w.format.HasShortFloats && mayBeConstant(v) {
		return len(w.format.AppendFloat32(w.Buf[:i], v))
	}
	return putFloat32(w.Buf, i, w.format.Float32, v)
}

// A time fits the room that a check leaves.
const _ = uint(directSlack - format.MaxTimeSize)

// Time writes a time, and makes room.
func (w *DirectWriter) Time(i int, t time.Time) int {
	i = w.Room(i)
	return w.Room(len(w.format.AppendTime(w.Buf[:i], t)))
}

// String writes a string, and makes room. A short one is copied, and found to be ASCII, as words that may overlap.
func (w *DirectWriter) String(i int, s string) int {
	b, n := w.Buf, len(s)
	if uint(n) > 64 || i+n > w.limit {
		return w.longString(i, s)
	}
	j := putShort(b, i, w.format.Strings[uint8(n)])
	// Each case loads only bytes of s, whose length it has tested. all gathers their high bits.
	var all uint64
	switch {
	case n > 32:
		mem.MoveEnds128(b, j, s[:32])
		mem.MoveEnds128(b, j+n-32, s[n-32:])
		if w.unchecked == 0 {
			return j + n
		}
		all = mem.OrString256(s, 0) | mem.OrString256(s, n-32)
	case n > 16:
		mem.MoveEnds128(b, j, s)
		all = mem.LoadString64(s, 0) | mem.LoadString64(s, 8) | mem.LoadString64(s, n-16) | mem.LoadString64(s, n-8)
	case n >= 8:
		head, tail := mem.MoveEnds64(b, j, s)
		all = head | tail
	case n >= 4:
		head, tail := mem.MoveEnds32(b, j, s)
		all = uint64(head | tail)
	case n > 0:
		all = mem.MoveEnds8(b, j, s)
	}
	if all&w.unchecked != 0 {
		return w.checkString(j+n, s)
	}
	return j + n
}

// checkString returns the end of a string that has been written, and declines if its UTF-8 is invalid.
func (w *DirectWriter) checkString(end int, s string) int {
	if !simd.ValidUTF8(s) {
		return w.decline(end)
	}
	return end
}

func (w *DirectWriter) longString(i int, s string) int {
	n := len(s)
	if n > w.limit-i {
		w.grow(i, n)
	}
	switch {
	case n < 256:
		i = putShort(w.Buf, i, w.format.Strings[n])
	case n < 1<<16:
		i = putShort(w.Buf, i, longStringHead(&w.format.Writing, n))
	default:
		return w.hugeString(i, s)
	}
	switch {
	case w.unchecked == 0:
		simd.Copy(w.Buf[i:], s)
	case !simd.CopyUTF8(w.Buf[i:], s):
		return w.decline(i)
	}
	return i + n
}

// hugeString checks and copies by functions that can be preempted. There is room for the string.
func (w *DirectWriter) hugeString(i int, s string) int {
	if !w.format.Holds(len(s)) || w.unchecked != 0 && !simd.ValidUTF8(s) {
		return w.decline(i)
	}
	return len(format.AppendText(w.format, w.Buf[:i], format.StringLead, s))
}

// Bytes writes a byte slice, and makes room.
func (w *DirectWriter) Bytes(i int, v []byte) int {
	if len(v) > w.limit-i {
		w.grow(i, len(v))
	}
	switch {
	case v == nil:
		return w.null(i)
	case !w.format.Holds(len(v)):
		return w.decline(i)
	}
	return len(format.AppendText(w.format, w.Buf[:i], format.BytesLead, v))
}

func (w *DirectWriter) null(i int) int {
	mem.Store8(w.Buf, i, w.format.Null)
	return i + 1
}

// Array writes the head of an array, or null for a nil slice. It takes no more room than a number.
func (w *DirectWriter) Array(i, length int, isNil bool) int {
	switch {
	case isNil:
		return w.null(i)
	case uint(length) < 256:
		return putShort(w.Buf, i, w.format.Arrays[length])
	}
	return w.longHead(i, format.ArrayLead, length)
}

// Map is Array for a map.
func (w *DirectWriter) Map(i, length int, isNil bool) int {
	switch {
	case isNil:
		return w.null(i)
	case uint(length) < 256:
		return putShort(w.Buf, i, w.format.Maps[length])
	}
	return w.longHead(i, format.MapLead, length)
}

func (w *DirectWriter) longHead(i int, class format.Class, length int) int {
	if !w.format.Holds(length) {
		return w.decline(i)
	}
	return len(w.format.AppendHead(w.Buf[:i], class, uint64(length)))
}

// SetCount puts a struct's count of members into its head at start, where every possible head is one byte.
func (w *DirectWriter) SetCount(start int, count uint8) {
	b := w.Buf
	if start < len(w.kept) {
		b = w.kept
	}
	mem.Store8(b, start, byte(w.format.Maps[count]))
}

// Recount is SetCount for any other head, which has claimed some count. It returns the struct's end, which was i.
func (w *DirectWriter) Recount(start, i int, claimed, count uint8) int {
	head := w.format.Maps[count]
	had, size := int(w.format.Maps[claimed]>>24), int(head>>24)
	if size != had {
		i = w.Room(i)
	}
	b := w.Buf
	switch {
	case start >= len(w.kept):
	case size == had && start+size <= len(w.kept):
		b = w.kept
	default: // the gap must be filled, for the struct to be moved
		copy(b[start:], w.kept[start:])
		w.kept = w.kept[:start]
	}
	if size != had {
		copy(b[start+size:], b[start+had:i])
	}
	for n := range size {
		b[start+n] = byte(head >> (8 * n))
	}
	return i + size - had
}

// Any writes what an interface holds, if that is of a type which decoding into an interface gives.
func (w *DirectWriter) Any(i, depth int, v any) int {
	i = w.Room(i)
	switch v := v.(type) {
	case nil:
		return w.null(i)
	case string:
		return w.String(i, v)
	case bool:
		return w.Bool(i, v)
	case int:
		return w.Int(i, int64(v))
	case int64:
		return w.Int(i, v)
	case float64:
		if w.format.HasShortFloats {
			return w.Float64(i, v)
		}
		return putFloat64(w.Buf, i, w.format.Float64, v)
	case []any:
		return w.anySlice(i, depth, v)
	case map[string]any:
		return w.anyMap(i, depth, v)
	}
	return w.decline(i)
}

func (w *DirectWriter) anySlice(i, depth int, s []any) int {
	if w.Declines(depth) {
		return i
	}
	i = w.Array(i, len(s), s == nil)
	for _, v := range s {
		i = w.Any(i, depth+1, v)
	}
	return i
}

func (w *DirectWriter) anyMap(i, depth int, m map[string]any) int {
	if w.Declines(depth) {
		return i
	}
	i = w.Map(i, len(m), m == nil)
	for key, v := range m {
		i = w.Any(w.String(i, key), depth+1, v)
	}
	return i
}
