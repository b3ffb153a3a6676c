package format

import (
	"math"
	"unicode/utf8"
)

// This file holds the parts of a Style that only go-codec's options ask for.

// appendChunks appends a CBOR string in about four pieces, as go-codec does.
// Unlike go-codec it splits no character, which RFC 8949, section 3.2.3, forbids.
func (f *Format) appendChunks(dst []byte, class Class, text []byte) []byte {
	const openBytes, openString, longest = 0x5f, 0x7f, 1024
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
