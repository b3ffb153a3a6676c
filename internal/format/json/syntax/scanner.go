package syntax

import "github.com/kiln/kiln/internal/kernel/simd"

// A Scanner finds the end of one value in input that may arrive in pieces.
type Scanner struct {
	maxDepth  int
	outer     int // the arrays and objects around the value, which count against maxDepth
	pos       int
	state     state
	open      []byte // the brackets that are open
	inKey     bool
	bareKeys  bool
	keyLevels []int  // the lengths of open at which a key began that is no string
	literal   string // the true, false or null being read
	seen      int    // bytes of the literal, or digits of the \u escape, read so far
}

// The states are compared by order: those between tokens, then those in a string or a literal, then those in a number.
type state uint8

const (
	wantValue state = iota
	wantValueOrClose
	wantKey
	wantKeyOrClose
	wantColon
	wantComma
	inString
	inEscape
	inHex
	inLiteral
	afterMinus
	afterZero
	inInteger
	afterPoint
	inFraction
	afterE
	afterExponentSign
	inExponent
	finished
)

// Reset prepares to scan a value from b[start] on.
func (s *Scanner) Reset(start, maxDepth int) {
	*s = Scanner{maxDepth: maxDepth, pos: start, open: s.open[:0]}
}

// Nest says, after Reset, that the value stands within some arrays and objects.
func (s *Scanner) Nest(outer int) { s.outer = outer }

// Scan goes on through b, which must begin as the input of earlier calls did.
// It returns the end of the value, or Bad if that needs more input.
func (s *Scanner) Scan(b []byte) (end int, err *Error) {
	// SkipValue is much faster than stepping. But one that fails may have read all of b, so only a few may.
	const maxFailedSkips = 8
	for failed := 0; s.state != finished; {
		switch {
		case s.pos >= len(b):
			return Bad, nil
		case s.state == inString:
			s.pos += simd.IndexSpecial(b[s.pos:])
			if s.pos == len(b) {
				continue
			}
		case s.state <= wantValueOrClose && failed < maxFailedSkips && b[s.pos] != ']' && !IsSpace(b[s.pos]):
			if s.skipWhole(b) {
				continue
			}
			failed++
		}
		if !s.step(b[s.pos]) {
			return Bad, s.errorAt(b)
		}
	}
	return s.pos, nil
}

// skipWhole passes a whole value at once, if b holds it. One that ends with b may be a number that goes on.
func (s *Scanner) skipWhole(b []byte) bool {
	end := SkipValue(b, s.pos, s.depthLeft())
	if end == Bad || end == len(b) {
		return false
	}
	s.pos = end
	s.endValue()
	return true
}

func (s *Scanner) depthLeft() int { return s.maxDepth - s.outer - len(s.open) }

// Forget lets a value be checked without being kept. It returns how many bytes the next Scan must no longer be given.
func (s *Scanner) Forget() (n int) {
	n, s.pos = s.pos, 0
	return n
}

// EndsInNumber reports whether the value is a number that is complete if no more input comes.
func (s *Scanner) EndsInNumber() bool {
	whole := s.state == afterZero || s.state == inInteger || s.state == inFraction || s.state == inExponent
	return whole && len(s.open) == 0
}

// step takes c, or ends a number before it. It reports whether c is allowed.
func (s *Scanner) step(c byte) bool {
	switch {
	case s.state >= afterMinus:
		return s.stepNumber(c)
	case s.state >= inString:
		if !s.stepToken(c) {
			return false
		}
	case !IsSpace(c) && !s.stepBetweenTokens(c):
		return false
	}
	s.pos++
	return true
}

func (s *Scanner) stepBetweenTokens(c byte) bool {
	mayClose := s.state == wantValueOrClose || s.state == wantKeyOrClose || s.state == wantComma
	if mayClose && c == s.innermost()+2 { // ] follows [ by two, as } does {
		s.open = s.open[:len(s.open)-1]
		s.endValue()
		return true
	}
	switch {
	case s.state == wantValue || s.state == wantValueOrClose:
		return s.beginValue(c)
	case (s.state == wantKey || s.state == wantKeyOrClose) && c == '"':
		s.state, s.inKey = inString, true
	case (s.state == wantKey || s.state == wantKeyOrClose) && s.bareKeys:
		s.keyLevels = append(s.keyLevels, len(s.open))
		return s.beginValue(c)
	case s.state == wantComma && c == ',' && s.innermost() == '{':
		s.state = wantKey
	case s.state == wantComma && c == ',', s.state == wantColon && c == ':':
		s.state = wantValue
	default:
		return false
	}
	return true
}

func (s *Scanner) innermost() byte { return s.open[len(s.open)-1] }

func (s *Scanner) beginValue(c byte) bool {
	switch c {
	case '{', '[':
		if s.depthLeft() == 0 {
			return false
		}
		s.open = append(s.open, c)
		s.state = wantKeyOrClose
		if c == '[' {
			s.state = wantValueOrClose
		}
	case '"':
		s.state = inString
	case 't':
		s.state, s.literal, s.seen = inLiteral, "true", 1
	case 'f':
		s.state, s.literal, s.seen = inLiteral, "false", 1
	case 'n':
		s.state, s.literal, s.seen = inLiteral, "null", 1
	case '-':
		s.state = afterMinus
	case '0':
		s.state = afterZero
	default:
		if !IsDigit(c) {
			return false
		}
		s.state = inInteger
	}
	return true
}

func (s *Scanner) endValue() {
	switch {
	case s.inKey:
		s.state, s.inKey = wantColon, false
	case len(s.keyLevels) > 0 && s.keyLevels[len(s.keyLevels)-1] == len(s.open):
		s.state, s.keyLevels = wantColon, s.keyLevels[:len(s.keyLevels)-1]
	case len(s.open) == 0:
		s.state = finished
	default:
		s.state = wantComma
	}
}

// stepToken takes a byte of a string or a literal.
func (s *Scanner) stepToken(c byte) bool {
	switch {
	case s.state == inString && c == '"':
		s.endValue()
	case s.state == inString && c == '\\':
		s.state = inEscape
	case s.state == inString:
		return c >= ' '
	case s.state == inEscape && c == 'u':
		s.state, s.seen = inHex, 0
	case s.state == inEscape && isShortEscape(c):
		s.state = inString
	case s.state == inHex && isHex(c):
		s.seen++
		if s.seen == 4 {
			s.state = inString
		}
	case s.state == inLiteral && c == s.literal[s.seen]:
		s.seen++
		if s.seen == len(s.literal) {
			s.endValue()
		}
	default:
		return false
	}
	return true
}

// stepNumber follows RFC 8259, section 6. Only the byte after a number shows its end, and that byte is not taken.
func (s *Scanner) stepNumber(c byte) bool {
	whole := s.state == afterZero || s.state == inInteger
	switch digit := IsDigit(c); {
	case s.state == afterMinus && c == '0':
		s.state = afterZero
	case digit && (s.state == afterMinus || s.state == inInteger):
		s.state = inInteger
	case c == '.' && whole:
		s.state = afterPoint
	case digit && (s.state == afterPoint || s.state == inFraction):
		s.state = inFraction
	case c|0x20 == 'e' && (whole || s.state == inFraction):
		s.state = afterE
	case s.state == afterE && (c == '+' || c == '-'):
		s.state = afterExponentSign
	case digit && s.state >= afterE:
		s.state = inExponent
	case whole || s.state == inFraction || s.state == inExponent:
		s.endValue()
		return true
	default:
		return false
	}
	s.pos++
	return true
}

// Check returns what keeps b[start:] from being one value amid white space, or nil.
func Check(b []byte, start, maxDepth int) *Error {
	_, err := CheckValue(b, start, maxDepth, Grammar{Whole: true})
	return err
}

// A Grammar says what CheckValue accepts.
type Grammar struct {
	Whole    bool // only white space may follow the value
	BareKeys bool // a key may be any value
}

// CheckValue returns the end of the value at or after b[start], or what is wrong with it.
func CheckValue(b []byte, start, maxDepth int, g Grammar) (end int, err *Error) {
	end = SkipValue(b, SkipSpace(b, start), maxDepth)
	if end != Bad && (!g.Whole || SkipSpace(b, end) == len(b)) {
		return end, nil
	}
	s := Scanner{maxDepth: maxDepth, pos: start, bareKeys: g.BareKeys}
	end, err = s.Scan(b)
	switch {
	case err != nil:
		return Bad, err
	case end == Bad:
		return Bad, s.errorAtEnd(b)
	}
	s.pos = SkipSpace(b, end)
	if g.Whole && s.pos < len(b) {
		return Bad, s.errorAt(b)
	}
	return end, nil
}
