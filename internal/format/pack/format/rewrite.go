package format

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"unicode/utf8"
)

// A Style is a way to write well-formed input again. The zero Style only spells out Binc's symbols.
//
// Options that are about a whole value's bytes are applied this way, after
// encoding. So they hold for generated code, raw values and hand-written
// methods alike, and cost nothing where they are off.
type Style struct {
	// Canonical sorts keys, and takes the shortest form of lengths and integers; in CBOR of floats too.
	Canonical bool
	// Indefinite writes CBOR's arrays and maps with a break in place of a length.
	Indefinite bool
	// Symbols, if not nil, has Binc's string keys written as symbols.
	Symbols *SymbolWriter

	Chunked     bool // CBOR's strings and bytes have an indefinite length
	TextAsBytes bool // strings become bytes
	ZeroAsNull  bool // false, 0 and "" become null, except as keys
	ShortFloats bool // CBOR's floats take the fewest bytes that keep their value
}

// A Rewriter holds working space. The zero value is ready.
type Rewriter struct {
	format  *Format
	style   Style
	symbols *Symbols
	members []member // of the maps being sorted
	scratch []byte

	depth int    // of the open containers
	spans []span // of the containers from deepLevel on
	keys  []byte // of the maps that are open at such a depth
}

// A member has the positions of a key, of its value and of their end.
type member struct{ key, value, end int }

// Size returns the bytes of working space that r holds.
func (r *Rewriter) Size() int {
	const entrySize = 3 * 8 // of a member or a span
	return cap(r.scratch) + cap(r.keys) + entrySize*(cap(r.members)+cap(r.spans))
}

// Append appends the well-formed value at b[i] in a style. Canonical and
// Symbols need a pass each, since the first use of a key is known only after sorting.
func (r *Rewriter) Append(dst []byte, f *Format, style Style, b []byte, i int, symbols *Symbols) []byte {
	if style.Symbols != nil && style == (Style{Symbols: style.Symbols}) && symbols == nil {
		pass := symbolPass{writer: style.Symbols, dst: dst, src: b, copied: i}
		end := pass.value(i)
		return append(pass.dst, b[pass.copied:end]...)
	}
	r.format, r.style, r.symbols = f, style, symbols
	dst, _ = r.value(dst, b, i, false)
	r.style, r.symbols = Style{}, nil
	return dst
}

func (r *Rewriter) value(dst, b []byte, i int, isKey bool) (_ []byte, end int) {
	f := r.format
	// Short strings, and scalars that the style leaves alone, need no Head.
	switch lead := &f.Leads[b[i]]; {
	case lead.Class == StringLead && lead.Width == 0 && (lead.Value > 0 || !r.style.ZeroAsNull):
		end = i + 1 + int(lead.Value)
		return r.text(dst, String, b[i+1:end], isKey), end
	case lead.Class == NullLead, lead.Class >= BoolLead && lead.Class <= MagnitudeLead && !r.style.Canonical && !r.style.ZeroAsNull:
		end = i + 1 + int(lead.Width)
		if lead.Width == 0 {
			return append(dst, b[i]), end
		}
		return append(dst, b[i:end]...), end
	}
	h, _ := f.Head(b, i)
	n, fits := h.Int64()
	switch {
	case r.style.ZeroAsNull && !isKey && h.isZero():
		return append(dst, f.Null), h.Next
	case r.style.ShortFloats && h.narrows():
		return f.appendShortestFloat(dst, h.Float()), h.Next
	case h.Kind == Array || h.Kind == Map:
		r.depth++
		if r.depth >= deepLevel && r.style.Canonical && !r.style.Indefinite {
			dst, end = r.deepContainer(dst, b, i, &h)
		} else {
			dst, end = r.container(dst, b, &h)
		}
		r.depth--
		return dst, end
	case h.Kind == Tag:
		return r.tagged(dst, b, &h)
	case h.Kind == Symbol:
		text, end, _ := r.symbols.Text(b, i, &h)
		r.scratch = append(r.scratch[:0], text...)
		return r.text(dst, String, r.scratch, isKey), end
	case h.Kind == String || h.Kind == Bytes:
		text, end := r.content(b, &h)
		return r.text(dst, h.Kind, text, isKey), end
	case h.HasPayload():
		end = h.Next + int(h.Value)
		return append(dst, b[i:end]...), end
	case !r.style.Canonical:
	case fits:
		return f.AppendInt(dst, n), h.Next
	case h.Kind == Float && f.ID == CBORID:
		return f.appendShortestFloat(dst, h.Float()), h.Next
	}
	return append(dst, b[i:h.Next]...), h.Next
}

func (r *Rewriter) content(b []byte, h *Head) (text []byte, end int) {
	if h.Open {
		return r.format.AppendChunks(nil, b, h)
	}
	text, _ = h.Payload(b)
	return text, h.Next + len(text)
}

func (r *Rewriter) text(dst []byte, kind Kind, text []byte, isKey bool) []byte {
	class := StringLead
	if kind == Bytes || r.style.TextAsBytes {
		class = BytesLead
	}
	switch {
	case r.style.Chunked:
		return r.format.appendChunks(dst, class, text)
	case isKey && r.style.Symbols != nil && class == StringLead:
		return r.style.Symbols.appendKey(dst, text)
	}
	return AppendText(r.format, dst, class, text)
}

func (r *Rewriter) tagged(dst, b []byte, h *Head) (_ []byte, end int) {
	if h.Value == TagTimeText && r.style.TextAsBytes { // which must hold text
		r.style.TextAsBytes = false
		defer func() { r.style.TextAsBytes = true }()
	}
	if !r.style.Canonical || !h.IsBignum() {
		return r.value(r.format.AppendHead(dst, TagLead, h.Value), b, h.Next, false)
	}
	// RFC 8949, section 3.4.3, prefers a plain integer where one will do, and no leading zeros.
	content, _ := r.format.Head(b, h.Next)
	digits, end := r.content(b, &content)
	return r.format.AppendBigInt(dst, Bignum(h.Value, digits)), end
}

func (r *Rewriter) container(dst, b []byte, h *Head) (_ []byte, end int) {
	class, openLead := ArrayLead, byte(openArray)
	if h.Kind == Map {
		class, openLead = MapLead, openMap
	}
	start, first, i := len(dst), len(r.members), h.Next
	if r.style.Indefinite {
		dst = append(dst, openLead)
	} else if !h.Open {
		dst = r.format.AppendHead(dst, class, h.Value)
	}
	count := uint64(0)
	for ; h.Open && b[i] != Break || count < h.Value; count++ {
		m := member{key: len(dst)}
		if h.Kind == Map {
			dst, i = r.value(dst, b, i, true)
		}
		m.value = len(dst)
		dst, i = r.value(dst, b, i, false)
		m.end = len(dst)
		if h.Kind == Map && r.style.Canonical {
			r.members = append(r.members, m)
		}
	}
	r.sort(dst, r.members[first:])
	r.members = r.members[:first]

	if h.Open {
		i++
	}
	if r.style.Indefinite {
		dst = append(dst, Break)
	} else if h.Open { // the count is known only now
		var head [MaxHeadSize]byte
		dst = slices.Insert(dst, start, r.format.AppendHead(head[:0], class, count)...)
	}
	return dst, i
}

// sort puts a map's members in order, where they stand.
func (r *Rewriter) sort(b []byte, members []member) {
	compare := func(x, y member) int {
		if order := r.compareKeys(b[x.key:x.value], b[y.key:y.value]); order != 0 {
			return order
		}
		return bytes.Compare(b[x.key:x.end], b[y.key:y.end])
	}
	if slices.IsSortedFunc(members, compare) {
		return
	}
	start := members[0].key
	slices.SortFunc(members, compare)
	r.scratch = r.scratch[:0]
	for _, m := range members {
		r.scratch = append(r.scratch, b[m.key:m.end]...)
	}
	copy(b[start:], r.scratch)
}

// compareKeys orders keys by value, as go-codec does. It leaves to their bytes
// those that have no such order, and all of CBOR's (RFC 8949, section 4.2.1).
func (r *Rewriter) compareKeys(a, b []byte) int {
	if r.format.ID == CBORID {
		return 0
	}
	x, _ := r.format.Head(a, 0)
	y, _ := r.format.Head(b, 0)
	rank := func(k Kind) int {
		if k == Negative {
			return 2*int(Uint) - 1 // just before the other integers
		}
		return 2 * int(k)
	}
	switch {
	case x.Kind != y.Kind:
		return rank(x.Kind) - rank(y.Kind)
	case x.Kind == Uint:
		return cmp.Compare(x.Value, y.Value)
	case x.Kind == Negative:
		return cmp.Compare(y.Value, x.Value)
	case x.Kind == Float:
		return cmp.Compare(x.Float(), y.Float())
	case x.Kind == String || x.Kind == Bytes:
		return bytes.Compare(a[x.Next:], b[y.Next:])
	}
	return 0
}

// appendChunks appends a CBOR string in about four pieces, as go-codec does.
// Unlike go-codec it splits no character, which RFC 8949, section 3.2.3, forbids.
func (f *Format) appendChunks(dst []byte, class Class, text []byte) []byte {
	const longest = 1024
	lead := byte(openBytes)
	if class == StringLead {
		lead = openString
	}
	dst = append(dst, lead)
	size := min(len(text)/4, longest)
	for len(text) > 0 {
		n := len(text)
		if 0 < size && size < n {
			n = size
		}
		for class == StringLead && n < len(text) && !utf8.RuneStart(text[n]) {
			n++
		}
		dst, text = AppendText(f, dst, class, text[:n]), text[n:]
	}
	return append(dst, Break)
}

// isZero reports whether a head is that of false, a zero or an empty string.
func (h *Head) isZero() bool {
	switch h.Kind {
	case Bool, Uint, String:
		return h.Value == 0
	case Float:
		return h.Float() == 0
	}
	return false
}

// narrows reports whether ShortFloats is about a head. A NaN keeps its width and so its payload.
func (h *Head) narrows() bool { return h.Kind == Float && !math.IsNaN(h.Float()) }

// deepLevel is the depth from which deepContainer takes over. Above it, Canonical writes a container first, and
// then moves its parts into order. That is the quicker way, but it moves each byte once for every container around it.
const deepLevel = 16

// A span is what only the end of a container tells.
type span struct{ start, end, count int }

// measure records the spans of the containers in the value at b[i], in the order of their starts, and returns its end.
func (r *Rewriter) measure(b []byte, i int) (end int) {
	h, _ := r.format.Head(b, i)
	if h.Kind == Tag {
		return r.measure(b, h.Next)
	}
	if h.Kind != Array && h.Kind != Map {
		return r.format.Skip(b, i, 0, r.symbols)
	}
	own, count := len(r.spans), 0
	r.spans = append(r.spans, span{})
	for end = h.Next; h.Open && b[end] != Break || uint64(count) < h.Value; count++ {
		end = r.measure(b, end)
		if h.Kind == Map {
			end = r.measure(b, end)
		}
	}
	if h.Open {
		end++
	}
	r.spans[own] = span{i, end, count}
	return end
}

func (r *Rewriter) spanAt(i int) span {
	n, _ := slices.BinarySearchFunc(r.spans, i, func(s span, start int) int { return s.start - start })
	return r.spans[n]
}

// skip returns the end of a value that has been measured.
func (r *Rewriter) skip(b []byte, i int) (end int) {
	switch h, _ := r.format.Head(b, i); h.Kind {
	case Tag:
		return r.skip(b, h.Next)
	case Array, Map:
		return r.spanAt(i).end
	}
	return r.format.Skip(b, i, 0, r.symbols)
}

// deepContainer writes the container at b[start] in canonical form, each part at once in its place.
func (r *Rewriter) deepContainer(dst, b []byte, start int, h *Head) (_ []byte, end int) {
	if r.depth == deepLevel {
		r.spans = r.spans[:0]
		r.measure(b, start)
	}
	s, i := r.spanAt(start), h.Next
	if h.Kind == Map {
		return r.sortedMembers(r.format.AppendHead(dst, MapLead, uint64(s.count)), b, i, s.count), s.end
	}
	dst = r.format.AppendHead(dst, ArrayLead, uint64(s.count))
	for range s.count {
		dst, i = r.value(dst, b, i, false)
	}
	return dst, s.end
}

// sortedMembers sorts the keys of the members from b[i] on before it writes any value.
func (r *Rewriter) sortedMembers(dst, b []byte, i, count int) []byte {
	first, firstKey := len(r.members), len(r.keys)
	for range count {
		// Until it is written, a member has its key in r.keys, and ends where its value starts in b.
		start := len(dst)
		dst, i = r.value(dst, b, i, true)
		r.members = append(r.members, member{len(r.keys), len(r.keys) + len(dst) - start, i})
		r.keys = append(r.keys, dst[start:]...)
		dst = dst[:start]
		i = r.skip(b, i)
	}
	slices.SortFunc(r.members[first:], func(x, y member) int {
		a, b := r.keys[x.key:x.value], r.keys[y.key:y.value]
		if order := r.compareKeys(a, b); order != 0 {
			return order
		}
		return bytes.Compare(a, b)
	})
	for n := first; n < first+count; n++ {
		m, key := r.members[n], len(dst)
		dst = append(dst, r.keys[m.key:m.value]...)
		value := len(dst)
		dst, _ = r.value(dst, b, m.end, false)
		r.members[n] = member{key, value, len(dst)}
	}
	r.sort(dst, r.members[first:]) // which moves them only where equal keys leave the order to the values
	r.members, r.keys = r.members[:first], r.keys[:firstKey]
	return dst
}
