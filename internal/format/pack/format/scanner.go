package format

import (
	"math"
	"unicode/utf8"
)

// A Scanner finds the end of one value in input that may arrive in pieces. It
// knows the path to where it stands, and what is wrong if something is.
type Scanner struct {
	format   *Format
	symbols  *Symbols
	maxDepth int
	outer    int   // the containers around the value, which count against maxDepth
	maxBytes int64 // what a head may claim for the whole value
	pos      int
	open     []frame
	payload  payload
	done     bool
}

// A frame is an array, a map, a tag or a string in chunks that is being read.
type frame struct {
	kind       Kind
	indefinite bool
	start      int
	left       uint64 // values to come, if it is not indefinite
	count      int    // values that have ended
	key        int    // where a map's last key starts
}

// Reset prepares to scan a value from b[start] on.
func (s *Scanner) Reset(f *Format, start, maxDepth int, symbols *Symbols) {
	*s = Scanner{format: f, symbols: symbols, maxDepth: maxDepth, maxBytes: NoLimit, pos: start, open: s.open[:0]}
}

// NoLimit is the maxBytes of a value that may claim any length.
const NoLimit = -1

// Limit says, after Reset, how many containers the value stands within, and how long it may be.
func (s *Scanner) Limit(outer int, maxBytes int64) { s.outer, s.maxBytes = outer, maxBytes }

// Scan goes on through b, which must begin with all that earlier calls were
// given. It returns the end of the value, or else where the flaw is. CutOff means that more input is needed.
func (s *Scanner) Scan(b []byte) (at int, flaw Flaw) {
	// Skip is much faster than stepping. But one that fails may have read all of b, so only a few may.
	const maxFailedSkips = 8
	if s.payload.left > 0 {
		flaw = s.stepPayload(b)
	}
	for failed := 0; !s.done && flaw == NoFlaw; {
		top := s.top()
		if top != nil && top.kind == Map && top.count%2 == 0 {
			top.key = s.pos
		}
		if failed < maxFailedSkips && s.atValue(b, top) {
			if end := s.format.Skip(b, s.pos, s.depthLeft(), s.symbols); end != Bad {
				s.pos = end
				s.endValue()
				continue
			}
			failed++
		}
		flaw = s.step(b, top)
	}
	if flaw == CutOff && s.maxBytes != NoLimit && int64(len(b)) >= s.maxBytes {
		flaw = TooLong
	}
	return s.pos, flaw
}

func (s *Scanner) top() *frame {
	if len(s.open) == 0 {
		return nil
	}
	return &s.open[len(s.open)-1]
}

func (s *Scanner) depthLeft() int { return s.maxDepth - s.outer - len(s.open) }

// atValue reports whether a value comes next, rather than a break or the chunk of a string.
func (s *Scanner) atValue(b []byte, top *frame) bool {
	inChunks := top != nil && (top.kind == String || top.kind == Bytes)
	return !inChunks && s.pos < len(b) && s.format.Leads[b[s.pos]].Class != BreakLead
}

// claimsTooMuch reports whether a head's length or count cannot fit in maxBytes.
func (s *Scanner) claimsTooMuch(h *Head) bool {
	claims := h.HasPayload() || h.Kind == Array || h.Kind == Map
	return claims && s.maxBytes != NoLimit && h.Value > uint64(s.maxBytes-int64(h.Next))
}

// step takes one head, with its payload if it has one.
func (s *Scanner) step(b []byte, top *frame) Flaw {
	h, flaw := s.format.Head(b, s.pos)
	if flaw != NoFlaw {
		return flaw
	}
	end := h.Next
	switch {
	case h.Kind == End:
		if top == nil || !top.indefinite || top.kind == Map && top.count%2 == 1 {
			return StrayBreak
		}
		s.open = s.open[:len(s.open)-1]
	case top != nil && (top.kind == String || top.kind == Bytes) && (h.Kind != top.kind || h.Open):
		return BadChunk
	case s.claimsTooMuch(&h):
		return TooLong
	case h.Kind == Symbol:
		if _, end, flaw = s.symbols.Text(b, s.pos, &h); flaw != NoFlaw {
			return flaw
		}
	case h.HasPayload():
		payload, ok := h.Payload(b)
		if !ok {
			return CutOff
		}
		end += len(payload)
		if h.Kind == String && !s.format.ValidText(payload) {
			return BadText
		}
	case h.Kind == Array || h.Kind == Map || h.Kind == Tag || h.Open:
		f := frame{kind: h.Kind, indefinite: h.Open, start: s.pos, left: h.Value}
		if h.Kind == Tag {
			f.left = 1
		} else if h.Kind == Map {
			f.left = 2 * min(f.left, math.MaxInt64) // no input is long enough for the bound to matter
		}
		if s.depthLeft() == 0 && h.Kind != String && h.Kind != Bytes {
			return TooDeep
		}
		if f.left > 0 || f.indefinite {
			if len(s.open) == cap(s.open) { // append's smaller steps would take five times a deep stack's size
				s.open = append(make([]frame, 0, 2*len(s.open)), s.open...)
			}
			s.open, s.pos = append(s.open, f), end
			return NoFlaw
		}
	}
	s.pos = end
	s.endValue()
	return NoFlaw
}

// endValue counts a value in its container, and closes each container that it completes.
func (s *Scanner) endValue() {
	for len(s.open) > 0 {
		top := &s.open[len(s.open)-1]
		top.count++
		if top.indefinite {
			return
		}
		top.left--
		if top.left > 0 {
			return
		}
		s.open = s.open[:len(s.open)-1]
	}
	s.done = true
}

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
	h, flaw := s.format.Head(b, s.pos)
	if s.payload.left == 0 && flaw == NoFlaw && h.HasPayload() && h.Kind != Symbol {
		s.payload = payload{left: h.Value, isText: h.Kind == String && s.format.ChecksText, head: int64(s.pos)}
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
