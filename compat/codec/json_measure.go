package codec

import (
	"io"
	"strings"

	"github.com/kiln/kiln/internal/format/json/syntax"
)

// A jsonMeasure finds the end of a JSON value by its brackets and quotes. What is wrong with it is for the decoder to say.
type jsonMeasure struct {
	pos, start        int
	first             byte // of the value, once that has begun
	depth             int
	inString, escaped bool
	framer            syntax.Framer
}

const (
	// skipped is white space, and the bytes of a byte order mark.
	skipped     = " \t\r\n\xef\xbb\xbf"
	numberBytes = "0123456789+-.eE"
)

func among(set string, c byte) bool { return strings.IndexByte(set, c) >= 0 }

func (m *jsonMeasure) measure(b []byte, ahead bool) (end int, more int64) {
	for m.first == 0 {
		switch {
		case m.pos == len(b):
			return 0, 1
		case among(skipped, b[m.pos]):
			m.pos++
		case b[m.pos] == 0:
			return m.pos + 1, 0
		default:
			m.start, m.first = m.pos, b[m.pos]
		}
	}
	switch c := m.first; {
	case ahead && (c == '{' || c == '['):
		if end = m.framer.Find(b[m.start:]); end == syntax.Bad {
			return 0, 1
		}
		return m.start + end, 0
	case c == '{' || c == '[' || c == '"':
		return m.enclosed(b)
	case among(numberBytes, c):
		for ; m.pos < len(b); m.pos++ {
			if !among(numberBytes, b[m.pos]) {
				return m.pos, 0
			}
		}
		return 0, 1
	case c == 't' || c == 'n':
		end = m.start + len("true")
	case c == 'f':
		end = m.start + len("false")
	default:
		end = m.start + 1
	}
	return end, int64(max(end-len(b), 0))
}

// enclosed knows that each open bracket and quote has a byte still to come.
func (m *jsonMeasure) enclosed(b []byte) (end int, more int64) {
	for _, c := range b[m.pos:] {
		m.pos++
		switch {
		case m.escaped:
			m.escaped = false
		case c == '"' && m.inString:
			m.inString, m.depth = false, m.depth-1
		case m.inString:
			m.escaped = c == '\\'
		case c == '"' || c == '{' || c == '[':
			m.inString, m.depth = c == '"', m.depth+1
		case c == '}' || c == ']':
			m.depth--
		}
		if m.depth == 0 {
			return m.pos, 0
		}
	}
	return 0, int64(m.depth)
}

// atEOF leaves a value that has begun to the decoder, which tells a whole number from a mistake and from a cut.
func (m *jsonMeasure) atEOF([]byte) error {
	if m.first == 0 {
		return io.EOF
	}
	return nil
}
