package syntax

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// A Checker follows a document piece by piece, and needs none of what it has passed.
type Checker struct {
	MaxDepth int

	names   []byte // those of the open elements, end to end
	starts  []int  // where each starts in names
	section Kind   // the CDATA section or comment that is unfinished, if any
	tooDeep bool
}

// A Piece is a token, or part of a text, a CDATA section or a comment.
type Piece struct {
	Kind Kind
	// Empty marks a start tag that is also its element's end.
	Empty bool
	// Local and NameEnd are those of a start tag's name.
	Local, NameEnd int
	End            int
}

// Depth returns the number of open elements.
func (c *Checker) Depth() int { return len(c.starts) }

// Unfinished reports whether the last piece was not the end of its CDATA section or comment.
func (c *Checker) Unfinished() bool { return c.section != 0 }

// Innermost returns the name of the innermost open element, or nil.
func (c *Checker) Innermost() []byte {
	if len(c.starts) == 0 {
		return nil
	}
	return c.names[c.starts[len(c.starts)-1]:]
}

// Names returns those of the open elements, from the outermost.
func (c *Checker) Names() [][]byte {
	names, end := make([][]byte, len(c.starts)), len(c.names)
	for n, start := range slices.Backward(c.starts) {
		names[n], end = c.names[start:end:end], start
	}
	return names
}

// Open enters an element whose start tag has been checked.
func (c *Checker) Open(name []byte) {
	c.starts, c.names = append(c.starts, len(c.names)), append(c.names, name...)
}

// Close leaves the innermost element, if there is one.
func (c *Checker) Close() {
	if last := len(c.starts) - 1; last >= 0 {
		c.starts, c.names = c.starts[:last], c.names[:c.starts[last]]
	}
}

// Step passes over the piece at i. If its End is Bad, c stays as it was.
func (c *Checker) Step(b []byte, i int) (p Piece) {
	switch {
	case c.section != 0:
		var closed bool
		p.Kind = c.section
		if p.End, closed = section(b, i, c.section); closed {
			c.section = 0
		}
	case i < len(b) && b[i] != '<':
		p.Kind = TextToken
		p.End, _ = Text(b, i)
	case i+1 >= len(b):
		p.End = Bad
	case b[i+1] == '/':
		return c.endTag(b, i)
	case b[i+1] == '!' || b[i+1] == '?':
		if p.Kind, p.End = openMarkup(b, i, c.Depth() > 0); p.Kind == CDATAToken || p.Kind == CommentToken {
			c.section = p.Kind
		}
	default:
		return c.startTag(b, i)
	}
	if p.End == i { // text that starts with what is malformed or cut off
		p.End = Bad
	}
	return p
}

func (c *Checker) startTag(b []byte, i int) Piece {
	local, nameEnd := Name(b, i+1)
	if nameEnd == Bad {
		return Piece{End: Bad}
	}
	end, empty := TagEnd(b, nameEnd, nil)
	c.tooDeep = end != Bad && c.Depth() >= c.MaxDepth
	if end == Bad || c.tooDeep {
		return Piece{End: Bad}
	}
	if !empty {
		c.Open(b[i+1 : nameEnd])
	}
	return Piece{StartToken, empty, local, nameEnd, end}
}

func (c *Checker) endTag(b []byte, i int) Piece {
	if len(c.starts) == 0 {
		return Piece{End: Bad}
	}
	end := EndTag(b, i, c.Innermost())
	if end != Bad {
		c.Close()
	}
	return Piece{Kind: EndToken, End: end}
}

// Pass goes on from i until no more than depth elements are open, for at least
// one piece. If it comes to one that is Bad, it returns the start of that and false.
func (c *Checker) Pass(b []byte, i, depth int) (end int, ok bool) {
	for {
		next := c.Step(b, i).End
		if next == Bad {
			return i, false
		}
		i = next
		if c.Depth() <= depth {
			return i, true
		}
	}
}

// A Boundary tells when a stream has sent enough to judge a token that was Bad.
// It looks at each byte once, however the input is split. The zero value is ready.
type Boundary struct {
	at        int
	quote     byte
	depth     int
	inComment bool
}

// Complete reports whether more input can no longer change what c makes of the start of b.
// Between calls b may only grow.
func (s *Boundary) Complete(c *Checker, b []byte) bool {
	switch {
	case len(b) == 0:
		return false
	case c.section == CommentToken:
		return len(b) >= len(CommentClose)
	case b[0] == ']':
		return len(b) >= len(CDATAClose)
	case b[0] == '&' && c.section == 0:
		return s.reference(b)
	case b[0] != '<' || c.section != 0:
		return utf8.FullRune(b)
	case len(b) < 3:
		return false
	case b[1] == '?':
		return s.find(b, "?>")
	case b[1] != '!':
		return s.tag(b)
	case b[2] == '-':
		return len(b) >= len(CommentOpen)
	case b[2] == '[':
		return len(b) >= len(CDATAOpen)
	}
	return s.directive(b)
}

func (s *Boundary) reference(b []byte) bool {
	for s.at = max(s.at, 1); s.at < len(b); s.at++ {
		if byteClasses[b[s.at]] == delimiter && b[s.at] != '#' {
			return true
		}
	}
	return false
}

// find moves past the next mark, or to where one may yet start.
func (s *Boundary) find(b []byte, mark string) bool {
	if at := bytes.Index(b[s.at:], []byte(mark)); at >= 0 {
		s.at += at + len(mark)
		return true
	}
	s.at = max(s.at, len(b)-len(mark)+1)
	return false
}

// quoted follows the quotes, and reports whether c is one or stands between them.
func (s *Boundary) quoted(c byte) bool {
	switch {
	case s.quote == 0 && c != '"' && c != '\'':
		return false
	case s.quote == 0:
		s.quote = c
	case s.quote == c:
		s.quote = 0
	}
	return true
}

func (s *Boundary) tag(b []byte) bool {
	for s.at = max(s.at, 1); s.at < len(b); s.at++ {
		if c := b[s.at]; c == '<' || !s.quoted(c) && c == '>' {
			return true
		}
	}
	return false
}

// directive moves to the end of a directive such as DOCTYPE (XML 1.0, section 2.8), in which brackets nest.
func (s *Boundary) directive(b []byte) bool {
	for s.at = max(s.at, len("<!D")); s.at < len(b); {
		if s.inComment {
			if !s.find(b, CommentClose) {
				return false
			}
			s.inComment = false
			continue
		}
		switch rest := b[s.at:]; {
		case s.quoted(rest[0]):
		case hasPrefix(rest, CommentOpen):
			s.at, s.inComment = s.at+len(CommentOpen)-1, true
		case len(rest) < len(CommentOpen) && string(rest) == CommentOpen[:len(rest)]:
			return false
		case rest[0] == '<':
			s.depth++
		case rest[0] == '>':
			s.depth--
		}
		s.at++
		if s.depth < 0 {
			return true
		}
	}
	return false
}
