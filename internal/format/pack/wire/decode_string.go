package wire

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/loan"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
)

// String reads a string.
func (d *Decoder) String(i int, p *string) int {
	if i >= d.copyEnd {
		return d.anyString(i, p)
	}
	// copyEnd is at most fastEnd, so the head and 32 bytes after it can be loaded.
	lead := d.lead(i)
	length, start := d.length(i, lead)
	b, t, n := d.words, &d.call.Arena.Text, int(length)
	switch {
	case lead.Class != format.StringLead:
		return d.anyString(i, p)
		// An empty string wraps around, and so comes here too.
	case length-1 >= 32 || start+n > len(d.buf) || d.checksText && !format.IsShortASCII(b, start, n):
		if length == 0 {
			*p = ""
			return start
		}
		if !d.holds(start, length) {
			return d.anyString(i, p)
		}
		return d.copyString(i, start, start+n, p)
	case n > 16:
		if t.Free() < 32 {
			return d.copyString(i, start, start+n, p)
		}
		// This is the second half. Take16 copies the first, and cuts all n bytes.
		mem.Copy128(t.Block, t.Used+16, b, start+16)
	case t.Free() < 16:
		return d.copyString(i, start, start+n, p)
	}
	*p = t.Take16(b, start, uint8(n))
	return start + n
}

// copyString copies the string at i, which is not empty. A short one goes as words that may overlap, so that nothing beyond it is touched.
func (d *Decoder) copyString(i, start, end int, p *string) int {
	b, t, n := d.buf, &d.call.Arena.Text, end-start
	// The caller has found all n bytes in the input, and each case tests the room in the block.
	if n > 32 && n <= 64 && t.Free() >= 64 && !d.checksText {
		block, used := t.Block, t.Used
		mem.Copy128(block, used+16, b, start+16)
		mem.Copy128(block, used+n-32, b, end-32)
		mem.Copy128(block, used+n-16, b, end-16)
		*p = t.Take16(b, start, uint8(n))
		return end
	}
	if n > t.Free() {
		if !d.call.AllowText(i, n) {
			return d.call.End
		}
		if ahead := len(b) - end; !t.KeepsApart(n, ahead) {
			t.Refill(n, ahead)
		}
	}
	switch {
	// The string gets memory of its own, and is checked while it is copied.
	case n > t.Free() && d.checksText && mem.CanAlias:
		d.call.Spend(n)
		text := mem.Uncleared(n)[:n]
		if !simd.CopyUTF8(text, mem.String(b[start:end])) {
			return d.call.Malformed()
		}
		*p = mem.String(text)
		return end
	case n > t.Free():
	case n > 16 && !d.checksText:
		copy(t.Block[t.Used:], b[start:end])
		*p = t.Cut(n)
		return end
	case n > 16 && mem.CanAlias:
		if !simd.CopyUTF8(t.Block[t.Used:], mem.String(b[start:end])) {
			return d.call.Malformed()
		}
		*p = t.Cut(n)
		return end
	case n <= 16:
		var all uint64
		switch {
		case n >= 8:
			head, tail := mem.Load64(b, start), mem.Load64(b, end-8)
			mem.Store64(t.Block, t.Used, head)
			mem.Store64(t.Block, t.Used+n-8, tail)
			all = head | tail
		case n >= 4:
			head, tail := mem.Load32(b, start), mem.Load32(b, end-4)
			mem.Store32(t.Block, t.Used, head)
			mem.Store32(t.Block, t.Used+n-4, tail)
			all = uint64(head | tail)
		default:
			first, middle, last := mem.Load8(b, start), mem.Load8(b, start+n>>1), mem.Load8(b, end-1)
			mem.Store8(t.Block, t.Used, first)
			mem.Store8(t.Block, t.Used+n>>1, middle)
			mem.Store8(t.Block, t.Used+n-1, last)
			all = uint64(first | middle | last)
		}
		// ASCII is valid. Anything else is checked below, and copied again.
		if !d.checksText || all&highBits == 0 {
			*p = t.Cut(n)
			return end
		}
	}
	if d.checksText && !d.format.ValidText(b[start:end]) {
		return d.call.Malformed()
	}
	*p = t.Copy(b[start:end], len(b)-end)
	return end
}

func (d *Decoder) anyString(i int, p *string) int {
	if d.IsNull(i) {
		return i + 1
	}
	return d.readString(i, p, d.call.Options.ZeroCopy)
}

// StringView reads a string with the nocopy option.
func (d *Decoder) StringView(i int, p *string) int {
	return d.readString(i, p, !d.call.Options.Transient)
}

func (d *Decoder) readString(i int, p *string, alias bool) int {
	t, ok := d.text(i, false)
	switch {
	case !ok:
	case d.options.Mode.ChecksUnicode && !utf8.Valid(t.bytes()):
		d.call.Refuse(i, errors.New("a string is not valid UTF-8, and the option ValidateUnicode is set"))
	case len(t.data) == 0:
		// That is empty too, unless the value is a symbol.
		*p = t.symbol
	case alias && t.inInput:
		*p = mem.String(t.data)
	case !d.call.AllowText(i, len(t.data)):
		return d.call.End
	default:
		*p = d.call.Arena.Copy(t.data, len(d.buf)-t.end)
	}
	return t.end
}

// InternedString reads a string with the intern option.
func (d *Decoder) InternedString(i int, p *string) int {
	t, ok := d.text(i, false)
	switch {
	case !ok:
	case len(t.data) == 0:
		*p = t.symbol
	case !d.call.AllowText(i, len(t.data)):
		return d.call.End
	default:
		*p = d.call.Arena.Intern(t.data)
	}
	return t.end
}

// A text is the content of a string, of bytes or of a symbol.
type text struct {
	data    []byte
	symbol  string // in place of data, so that its many uses share it
	end     int
	isBytes bool
	inInput bool // else data is in working space
}

func (t *text) bytes() []byte {
	if t.symbol != "" {
		return []byte(t.symbol)
	}
	return t.data
}

// own returns the content, in the input or in new memory.
func (t *text) own() []byte {
	if t.inInput {
		return t.data
	}
	return append([]byte{}, t.bytes()...)
}

// longestFreeSymbol is the longest by which a field is looked up without being counted.
const longestFreeSymbol = 64

// symbol returns the text of a symbol. Two bytes can stand for a long one again
// and again, and each use may hash, copy or write it, so that counts against MaxMemory.
func (d *Decoder) symbol(at int, h *format.Head) (text string, end int) {
	text, end, flaw := d.symbols.Text(d.buf, at, h)
	switch {
	case flaw != format.NoFlaw:
		return "", d.call.Malformed()
	case !d.call.Charge(len(text)):
		return "", d.call.OutOfMemory(at)
	}
	return text, end
}

// text reads a string, or bytes where those are wanted or the format does not
// tell the two apart. Any other value is a mismatch.
func (d *Decoder) text(i int, bytesWanted bool) (t text, ok bool) {
	h, at := d.head(i)
	t.isBytes = h.Kind == format.Bytes
	switch {
	case h.Kind == format.Symbol:
		t.symbol, t.end = d.symbol(at, &h)
		if d.call.Stopped {
			return text{end: t.end}, false
		}
		ok = true
	case h.Kind != format.String && (!t.isBytes || !bytesWanted && d.format.ChecksText):
		return text{end: d.Mismatch(i)}, false
	case at > i && bytesWanted && d.refusesBase64(i, at):
		return text{end: d.skip(i)}, false
	case h.Open:
		// The chunks are joined in working space, which their length with their heads bounds.
		size := d.skip(at) - at
		if d.call.Stopped || !d.call.Allow(i, size) {
			return text{end: d.call.End}, false
		}
		d.scratch, t.end = d.format.AppendChunks(slices.Grow(d.scratch[:0], size), d.buf, &h)
		t.data, ok = d.scratch, t.end != format.Bad
	default:
		t.data, ok = h.Payload(d.buf)
		t.end, t.inInput, ok = h.Next+len(t.data), true, ok && (t.isBytes || d.format.ValidText(t.data))
	}
	if !ok {
		return text{end: d.call.Malformed()}, false
	}
	return t, true
}

// IsText reports whether the value at i is a string or bytes.
func IsText(d *Decoder, i int) bool {
	h, _ := d.head(i)
	return h.Kind == format.Bytes || isString(h.Kind)
}

// Bytes reads a byte slice, from bytes, a string or an array.
func (d *Decoder) Bytes(i int, p *[]byte) int {
	if !IsText(d, i) {
		return DecodeBytes(d, i, p, DecodeUnsigned[byte])
	}
	return d.byteString(i, p)
}

func (d *Decoder) byteString(i int, p *[]byte) int {
	t, ok := d.text(i, true)
	if ok && !d.keepBytes(i, t.bytes(), t.inInput, p) {
		return d.call.End
	}
	return t.end
}

// keepBytes makes *p the content of the value at i. It reports false beyond MaxMemory.
func (d *Decoder) keepBytes(i int, content []byte, inInput bool, p *[]byte) bool {
	switch {
	case !d.call.Allow(i, len(content)):
		return false
	case d.call.Options.ZeroCopy && inInput:
		*p = loan.Lend(content)
	case d.call.Options.Recycle && *p != nil && !loan.Suspects(*p):
		*p = append((*p)[:0], content...)
	default:
		*p = make([]byte, len(content))
		copy(*p, content)
	}
	return true
}

// DecodeByteString reads a string or bytes into a slice or an array of any byte type.
func DecodeByteString(d *Decoder, i int, v reflect.Value) int {
	if v.Kind() == reflect.Slice {
		b := v.Bytes()
		i = d.byteString(i, &b)
		v.SetBytes(b)
		return i
	}
	t, ok := d.text(i, true)
	content := t.bytes()
	if fits := len(content) == v.Len() || d.options.Mode.DropsSurplus || len(content) < v.Len() && KeepsArrayTail(d); ok && !fits {
		d.call.Refuse(i, fmt.Errorf("cannot decode %d bytes into %v", len(content), v.Type()))
	} else if ok {
		copy(v.Bytes(), content)
	}
	return t.end
}

// DecodeBytes is DecodeSlice for elements of a byte type, which may also come as a string or bytes.
func DecodeBytes[E ~uint8](d *Decoder, i int, p *[]E, elem Reader[E]) int {
	if IsText(d, i) {
		return DecodeByteString(d, i, reflect.ValueOf(p).Elem())
	}
	if WouldOverwrite(d, i, *p) {
		*p = nil
	}
	return DecodeSlice(d, i, p, nil, elem)
}

// WouldOverwrite reports whether the value at i is an array that must not be
// decoded over a byte slice, since that may point into the input of some call.
func WouldOverwrite[E ~uint8](d *Decoder, i int, b []E) bool {
	h, _ := d.head(i)
	return (h.Kind == format.Array || h.Kind == format.Map && d.options.Mode.MapsAreArrays) && loan.Suspects(b)
}

// DecodeByteArray is DecodeBytes for a Go array, given by its address and as a slice.
func DecodeByteArray[E ~uint8](d *Decoder, i int, pointer any, array []E, elem Reader[E]) int {
	if IsText(d, i) {
		return DecodeByteString(d, i, reflect.ValueOf(pointer).Elem())
	}
	return DecodeArray(d, i, array, elem)
}
