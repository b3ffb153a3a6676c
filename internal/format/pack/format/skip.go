package format

import (
	"unicode/utf8"

	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
)

// Bad is the position that a function returns for malformed or cut-off input.
const Bad = -1

// ValidText reports whether the payload of a string is allowed.
func (f *Format) ValidText(text []byte) bool {
	switch {
	case !f.ChecksText:
		return true
	case mem.CanAlias:
		return simd.ValidUTF8(mem.String(text))
	}
	return utf8.Valid(text)
}

// Skip returns the end of the value at b[i], or Bad. The value may open depth
// arrays, maps and tags within each other. It says only whether the value is
// well formed; a [Scanner] says what is wrong.
func (f *Format) Skip(b []byte, i, depth int, symbols *Symbols) int {
	return f.skipValues(b, i, 1, depth, symbols)
}

// skipValues is Skip for count values. It deals with the common forms itself.
func (f *Format) skipValues(b []byte, i, count, depth int, symbols *Symbols) int {
	// The loads below do not check bounds. They reach a lead, a length of one byte and a short
	// text, so the last bytes of b go to skipAny. So does an i that a length has taken beyond b.
	const reach = 2 + shortText
	for ; count > 0; count-- {
		if i < 0 || i > len(b)-reach {
			if i = f.skipAny(b, i, depth, symbols); i == Bad {
				return Bad
			}
			continue
		}
		lead := f.Words[mem.Load8(b, i)].Lead()
		n, next := int(lead.Value), i+1+int(lead.Width)
		if lead.Class-NullLead <= FloatLead-NullLead { // one comparison for the range, since a class below it wraps
			i = next
			continue
		}
		if lead.Width != 0 {
			n = int(mem.Load8(b, i+1))
		}
		switch {
		case lead.Width > 1:
			i = f.skipAny(b, i, depth, symbols)
		case lead.Class == StringLead && (!f.ChecksText || n <= shortText && IsShortASCII(b, next, n)):
			i = next + n
		case lead.Class == StringLead && n <= len(b)-next && f.ValidText(b[next:next+n]):
			i = next + n
		case lead.Class-ArrayLead <= MapLead-ArrayLead && depth > 0:
			i = f.skipValues(b, next, n<<(lead.Class-ArrayLead), depth-1, symbols) // twice n for a map
		default:
			i = f.skipAny(b, i, depth, symbols)
		}
	}
	if i > len(b) {
		return Bad
	}
	return i
}

// shortText is the longest text that IsShortASCII takes.
const shortText = 32

// highBitsOf has the high bits of so many first bytes of four words. Its length lets a mask stand in for a bounds check.
var highBitsOf = func() (masks [64][4]uint64) {
	for n := range shortText {
		masks[n+1] = masks[n]
		masks[n+1][n/8] |= 0x80 << (n % 8 * 8)
	}
	return masks
}()

// IsShortASCII reports whether n bytes from b[i] on are ASCII, for an n up to 32. It reads all 32 without a bounds check.
func IsShortASCII(b []byte, i, n int) bool {
	return mem.NoneSet(b, i, &highBitsOf[n&63])
}

// skipAny is Skip for every form. i may be Bad, or beyond b.
func (f *Format) skipAny(b []byte, i, depth int, symbols *Symbols) int {
	if i < 0 {
		return Bad
	}
	h, flaw := f.Head(b, i)
	switch {
	case flaw != NoFlaw || h.Kind == End:
		return Bad
	case h.Kind == Symbol:
		if _, end, flaw := symbols.Text(b, i, &h); flaw == NoFlaw {
			return end
		}
		return Bad
	case h.HasPayload():
		payload, ok := h.Payload(b)
		if !ok || h.Kind == String && !f.ValidText(payload) {
			return Bad
		}
		return h.Next + len(payload)
	case h.Kind == String || h.Kind == Bytes:
		_, end := f.chunks(nil, b, &h, false)
		return end
	case h.Kind == Array || h.Kind == Map || h.Kind == Tag:
		return f.skipContent(b, &h, depth-1, symbols)
	}
	return h.Next
}

// Pass returns the end of count values from b[i] on, or Bad if b does not have
// them. It only counts, which is faster than Skip, and leaves rare forms to that.
func (f *Format) Pass(b []byte, i, count, depth int, symbols *Symbols) int {
	for ; count > 0; count-- {
		if uint(i) >= uint(len(b)) || count > len(b) { // each value takes a byte, and this keeps count from overflowing
			return Bad
		}
		lead := f.Words[b[i]].Lead()
		n, next := int(lead.Value), i+1+int(lead.Width)
		if lead.Width == 1 && next <= len(b) {
			n = int(b[i+1])
		}
		switch class := lead.Class; {
		case class >= NullLead && class <= FloatLead:
			i = next
		case lead.Width > 1 || class < StringLead || class > MapLead:
			i = f.skipAny(b, i, depth, symbols)
		case class <= BytesLead:
			i = next + n
		default:
			i, count = next, count+n<<(class-ArrayLead) // twice n for a map
		}
	}
	if i > len(b) {
		return Bad
	}
	return i
}

// skipContent passes the values that follow the head of an array, a map or a tag.
func (f *Format) skipContent(b []byte, h *Head, depth int, symbols *Symbols) int {
	i := h.Next
	count, ok := h.Items(b)
	if !ok || depth < 0 {
		return Bad
	}
	i = f.skipValues(b, i, count, depth, symbols)
	for h.Open && i != Bad {
		if i < len(b) && b[i] == Break {
			return i + 1
		}
		i = f.Skip(b, i, depth, symbols)
		if h.Kind == Map {
			i = f.Skip(b, i, depth, symbols)
		}
	}
	return i
}

// AppendChunks appends the content of a string of indefinite length, and returns its end or Bad.
func (f *Format) AppendChunks(dst, b []byte, h *Head) (_ []byte, end int) {
	return f.chunks(dst, b, h, true)
}

// chunks reads the pieces of a string, and with keep appends them. By RFC 8949, section 3.2.3,
// each has the string's kind and a definite length, and text is valid UTF-8 piece by piece.
func (f *Format) chunks(dst, b []byte, h *Head, keep bool) (_ []byte, end int) {
	for i := h.Next; ; {
		if i < len(b) && h.Kind == String && !f.ChecksText { // go-codec writes most strings in short pieces
			if lead := &f.Leads[b[i]]; lead.Class == StringLead && lead.Width == 0 && int(lead.Value) < len(b)-i {
				start := i + 1
				i = start + int(lead.Value)
				if keep {
					dst = append(dst, b[start:i]...)
				}
				continue
			}
		}
		chunk, flaw := f.Head(b, i)
		if flaw == NoFlaw && chunk.Kind == End {
			return dst, chunk.Next
		}
		if flaw != NoFlaw || chunk.Kind != h.Kind || chunk.Open {
			return dst, Bad
		}
		payload, ok := chunk.Payload(b)
		if !ok || h.Kind == String && !f.ValidText(payload) {
			return dst, Bad
		}
		i = chunk.Next + len(payload)
		if keep {
			dst = append(dst, payload...)
		}
	}
}
