package format

import (
	"math"
	"slices"
)

// Symbols are the definitions that Binc input has made. The zero value has none.
//
// A definition is known by its position, so parts of a value can be scanned
// ahead, or more than once, and an id can be defined anew, as it is where a
// stream's messages were encoded one by one.
type Symbols struct {
	earlier       map[int]string // by earlier values of the stream
	current       map[int][]definition
	size          int64 // of the texts in earlier
	defined, cost int   // the number of definitions in current, and the memory that they take
	// latest has the last definition of each id of one byte. Those of earlier values are at -1.
	latest []*definition
}

type definition struct {
	at   int
	text string
}

const (
	// maxDefinitions lets a value define each id twice. Without a bound, three
	// bytes could take a definitionSize again and again, even in a value that is skipped.
	maxDefinitions = 2 << 16
	// definitionSize is about what one takes beside its text, with the growth of its list.
	definitionSize = 128
)

func comparePosition(d definition, at int) int { return d.at - at }

// Text returns the text of the symbol at b[at], whose head is h, and its end.
func (s *Symbols) Text(b []byte, at int, h *Head) (text string, end int, flaw Flaw) {
	payload, ok := h.Payload(b)
	if !ok {
		return "", 0, CutOff
	}
	end, known := h.Next+len(payload), s.current[h.Tag]
	n, found := slices.BinarySearchFunc(known, at, comparePosition)
	switch {
	case found: // this definition has been read before
		return known[n].text, end, NoFlaw
	case h.Open && s.defined == maxDefinitions:
		return "", 0, TooManySymbols
	case h.Open:
		s.defined++
		s.cost += definitionSize + len(payload)
		if s.current == nil {
			s.current = map[int][]definition{}
		}
		text = string(payload)
		s.current[h.Tag] = slices.Insert(known, n, definition{at, text})
		if n == len(known) && h.Tag <= math.MaxUint8 {
			s.latest = append(s.latest, make([]*definition, max(h.Tag+1-len(s.latest), 0))...)
			s.latest[h.Tag] = &definition{at, text}
		}
		return text, end, NoFlaw
	case n > 0: // the last definition before this use
		return known[n-1].text, end, NoFlaw
	}
	if text, ok = s.earlier[h.Tag]; !ok {
		return "", 0, UnknownSymbol
	}
	return text, end, NoFlaw
}

// Latest is a quick Text for the use of an id of one byte. It may report false where Text would succeed.
func (s *Symbols) Latest(id byte, at int) (text string, ok bool) {
	if int(id) >= len(s.latest) || s.latest[id] == nil {
		return "", false
	}
	return s.latest[id].text, s.latest[id].at < at
}

// EndValue keeps the definitions for the values that follow, whose positions start anew.
func (s *Symbols) EndValue() {
	if s.earlier == nil && s.current != nil {
		s.earlier = map[int]string{}
	}
	for id, known := range s.current {
		text := known[len(known)-1].text
		s.size += int64(len(text) - len(s.earlier[id]))
		s.earlier[id] = text
		if id < len(s.latest) {
			s.latest[id].at = -1
		}
	}
	s.current, s.defined, s.cost = nil, 0, 0
}

// Any reports whether a symbol has been defined.
func (s *Symbols) Any() bool { return s.current != nil || s.earlier != nil }

// Cost returns the memory that the current value's definitions take.
func (s *Symbols) Cost() int { return s.cost }

// Size returns the length of all the texts that earlier values have left.
func (s *Symbols) Size() int64 { return s.size }

// A SymbolWriter gives ids to keys as go-codec does: from 1, in the order of first use.
type SymbolWriter struct{ ids map[string]uint16 }

// appendKey writes a plain string where a symbol would be no shorter, or the ids have run out.
func (w *SymbolWriter) appendKey(dst, key []byte) []byte {
	const maxIDs = 1<<16 - 1
	id, known := w.ids[string(key)]
	lead := byte(bincSymbol)
	switch {
	case known:
	case len(key) < 2 || len(w.ids) == maxIDs:
		return AppendText(Binc, dst, StringLead, key)
	default:
		if w.ids == nil {
			w.ids = map[string]uint16{}
		}
		id, lead = uint16(len(w.ids)+1), lead|bincDefinition
		w.ids[string(key)] = id
		// The two low bits of the lead choose the width of the length.
		for uint64(len(key))>>(8*widths[lead&3]) != 0 {
			lead++
		}
	}
	if id > 0xff {
		lead |= bincWideID
	}
	form := Binc.Leads[lead]
	dst = appendNumber(append(dst, lead), uint64(id), form.Width)
	if known {
		return dst
	}
	return append(appendNumber(dst, uint64(len(key)), form.Value), key...)
}

// A symbolPass turns the keys of a Binc value that has no symbols into symbols, and copies what lies between them in one piece.
type symbolPass struct {
	writer   *SymbolWriter
	dst, src []byte
	copied   int
}

func (p *symbolPass) value(i int) (end int) {
	class, count, next := p.head(i)
	switch class {
	case ArrayLead:
		for range count {
			next = p.value(next)
		}
	case MapLead:
		for range count {
			next = p.value(p.key(next))
		}
	case StringLead, BytesLead:
		next += count
	case ShortLead, ExtLead, TimeLead:
		next = Binc.Skip(p.src, i, 0, nil)
	}
	return next
}

func (p *symbolPass) key(i int) (end int) {
	class, length, start := p.head(i)
	if class != StringLead {
		return p.value(i)
	}
	p.dst = p.writer.appendKey(append(p.dst, p.src[p.copied:i]...), p.src[start:start+length])
	p.copied = start + length
	return p.copied
}

// head returns the number of a value, which for a container or a string is its length.
func (p *symbolPass) head(i int) (class Class, n, next int) {
	lead := &Binc.Leads[p.src[i]]
	if lead.Width == 0 || lead.Class < StringLead {
		return lead.Class, int(lead.Value), i + 1 + int(lead.Width)
	}
	length, next, _ := number(p.src, i+1, lead.Width)
	return lead.Class, int(length), next
}

// ExpandedSize bounds the size of the well-formed b[i:end] with its symbols spelt out.
func (f *Format) ExpandedSize(b []byte, i, end int, symbols *Symbols) int {
	size := int64(end - i)
	for i < end {
		h, _ := f.Head(b, i)
		if h.Kind == Symbol {
			text, _, _ := symbols.Text(b, i, &h)
			size += int64(len(text) + MaxHeadSize)
		}
		i = h.Next
		if h.HasPayload() {
			i += int(h.Value)
		}
	}
	return int(min(size, math.MaxInt))
}
