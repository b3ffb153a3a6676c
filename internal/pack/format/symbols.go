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
	earlier map[int]string // by earlier values of the stream
	current map[int][]definition
	size    int64 // of the texts in earlier
}

type definition struct {
	at   int
	text string
}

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
	case found:
		return known[n].text, end, NoFlaw
	case h.Open:
		if s.current == nil {
			s.current = map[int][]definition{}
		}
		text = string(payload)
		s.current[h.Tag] = slices.Insert(known, n, definition{at, text})
		return text, end, NoFlaw
	case n > 0:
		return known[n-1].text, end, NoFlaw
	}
	if text, ok = s.earlier[h.Tag]; !ok {
		return "", 0, UnknownSymbol
	}
	return text, end, NoFlaw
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
	}
	s.current = nil
}

// Size returns the length of all the texts that earlier values have left.
func (s *Symbols) Size() int64 { return s.size }

// A SymbolWriter gives ids to keys as go-codec does: from 1, in the order of first use.
type SymbolWriter struct{ ids map[string]uint16 }

// appendKey writes a plain string where a symbol would be no shorter, or the ids have run out.
func (w *SymbolWriter) appendKey(dst, key []byte) []byte {
	const mostIDs = 1<<16 - 1
	id, known := w.ids[string(key)]
	lead := byte(bincSymbol)
	switch {
	case known:
	case len(key) < 2 || len(w.ids) == mostIDs:
		return AppendText(Binc, dst, StringLead, key)
	default:
		if w.ids == nil {
			w.ids = map[string]uint16{}
		}
		id, lead = uint16(len(w.ids)+1), lead|bincDefinition
		w.ids[string(key)] = id
		for uint64(len(key))>>(8*widths[lead&3]) != 0 {
			lead++
		}
	}
	if id > 0xff {
		lead |= bincWideID
	}
	form := Binc.Leads[lead]
	if dst = appendNumber(append(dst, lead), uint64(id), form.Width); known {
		return dst
	}
	return append(appendNumber(dst, uint64(len(key)), form.Value), key...)
}

// Any reports whether a symbol has been defined.
func (s *Symbols) Any() bool { return s.current != nil || s.earlier != nil }

// SpeltSize bounds the size of the well-formed b[i:end] with its symbols spelt out.
func (f *Format) SpeltSize(b []byte, i, end int, symbols *Symbols) int {
	size := int64(end - i)
	for i < end {
		h, _ := f.Head(b, i)
		if h.Kind == Symbol {
			text, _, _ := symbols.Text(b, i, &h)
			size += int64(len(text) + MostHead)
		}
		if i = h.Next; h.HasPayload() {
			i += int(h.Value)
		}
	}
	return int(min(size, math.MaxInt))
}
