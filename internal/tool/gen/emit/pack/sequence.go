package pack

import (
	"fmt"
	"strings"

	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// A sequence writes the statements of a direct function. It joins neighbouring
// constant bytes into wide stores, and checks for room only where that may have run out.
type sequence struct {
	c       *emit.Code
	pending []byte // constant bytes that are still to be written
	room    int    // the bytes that are known to be free
}

func (s *sequence) constant(encoded []byte) { s.pending = append(s.pending, encoded...) }

// flush writes the pending bytes.
func (s *sequence) flush() {
	const widest = 32
	for len(s.pending) > 0 {
		piece := s.pending[:min(len(s.pending), widest)]
		s.pending = s.pending[len(piece):]
		width := widest
		for _, narrower := range []int{16, 8, 3} {
			if len(piece) <= narrower {
				width = narrower
			}
		}
		s.take(max(len(piece), 4)) // since Put3 stores four
		s.c.Line("i = e.Put%d(i, %s)", width, quoteBytes(piece))
	}
}

func (s *sequence) take(size int) {
	if s.room < size {
		s.c.Line("i = e.Room(i)")
		s.room = wire.DirectRoom
	}
	s.room -= size
}

// unchecked writes a call that stores up to size bytes without a check.
func (s *sequence) unchecked(size int, call string, args ...any) {
	s.flush()
	s.take(size)
	s.c.Line("i = "+call, args...)
}

// checked writes a call that finds its own room, and leaves some.
func (s *sequence) checked(call string, args ...any) {
	s.nested(call, args...)
	s.room = wire.DirectRoom
}

// nested writes a call that finds its own room, and may leave none.
func (s *sequence) nested(call string, args ...any) {
	s.flush()
	s.c.Line("i = "+call, args...)
	s.room = 0
}

// block writes the statements of a block that starts with some room, and returns the room at its end.
func (s *sequence) block(room int, statements func()) int {
	s.room = room
	statements()
	s.flush()
	return s.room
}

// only writes statements that run under a condition.
func (s *sequence) only(condition string, statements func()) {
	s.flush()
	before := s.room
	s.c.Line("if %s {", condition)
	s.room = min(before, s.block(before, statements))
	s.c.Line("}")
}

// either writes an if statement with two branches.
func (s *sequence) either(condition string, then, otherwise func()) {
	s.flush()
	before := s.room
	s.c.Line("if %s {", condition)
	afterThen := s.block(before, then)
	s.c.Line("} else {")
	s.room = min(afterThen, s.block(before, otherwise))
	s.c.Line("}")
}

// loop writes statements that run any number of times.
func (s *sequence) loop(header string, statements func()) {
	s.flush()
	before := s.room
	s.c.Line("%s {", header)
	s.room = min(before, s.block(0, statements))
	s.c.Line("}")
}

// quoteBytes spells a string byte by byte, so that a head and the byte after it never show as one character.
func quoteBytes(encoded []byte) string {
	var text strings.Builder
	for _, c := range encoded {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&text, `\x%02x`, c)
		} else {
			text.WriteByte(c)
		}
	}
	return `"` + text.String() + `"`
}
