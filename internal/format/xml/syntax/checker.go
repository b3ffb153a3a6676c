package syntax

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
		c.starts, c.names = append(c.starts, len(c.names)), append(c.names, b[i+1:nameEnd]...)
	}
	return Piece{StartToken, empty, local, nameEnd, end}
}

func (c *Checker) endTag(b []byte, i int) Piece {
	if len(c.starts) == 0 {
		return Piece{End: Bad}
	}
	end := EndTag(b, i, c.Innermost())
	if last := len(c.starts) - 1; end != Bad {
		c.starts, c.names = c.starts[:last], c.names[:c.starts[last]]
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
