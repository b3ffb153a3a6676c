package syntax

import (
	"bytes"
	"unicode/utf8"
)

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
