package format

import "unicode/utf8"

// A payload is the part of a string, bytes or an extension that a [Scanner] has still to pass.
type payload struct {
	left   uint64
	isText bool
	head   int64 // the position of its head, which is negative once that is forgotten
}

// Forget lets a value be checked without being kept. It follows a Scan that
// needs more input, and returns how many bytes the next must no longer be
// given. From then on the scanner knows no paths. Only a symbol is needed whole.
func (s *Scanner) Forget(b []byte) int {
	if h, flaw := s.format.Head(b, s.pos); s.payload.left == 0 && flaw == NoFlaw && h.HasPayload() && h.Kind != Symbol {
		s.payload = payload{h.Value, h.Kind == String && s.format.ChecksText, int64(s.pos)}
		s.pos = h.Next
	}
	n := s.pos
	s.pos, s.payload.head = 0, s.payload.head-int64(n)
	s.symbols.EndValue()
	return n
}

// stepPayload passes as much of the payload as b holds.
func (s *Scanner) stepPayload(b []byte) Flaw {
	p, piece := &s.payload, b[s.pos:]
	if uint64(len(piece)) >= p.left {
		piece = piece[:p.left]
	} else if p.isText {
		piece = wholeCharacters(piece)
	}
	if p.isText && !s.format.ValidText(piece) {
		return BadText
	}
	s.pos += len(piece)
	p.left -= uint64(len(piece))
	if p.left > 0 {
		return CutOff
	}
	s.endValue()
	return NoFlaw
}

// wholeCharacters returns text without a last character that more bytes may complete.
func wholeCharacters(text []byte) []byte {
	for i := max(0, len(text)-utf8.UTFMax+1); i < len(text); i++ {
		if !utf8.FullRune(text[i:]) {
			return text[:i]
		}
	}
	return text
}
