package gocodec

import (
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// indented lays a value out with so many spaces a level, or tabs if that is negative. Even an empty array takes two lines.
func indented(src []byte, width int) []byte {
	blank, depth := byte(' '), 0
	if width < 0 {
		blank, width = '\t', -width
	}
	dst := make([]byte, 0, 2*len(src))
	newline := func() {
		dst = append(dst, '\n')
		for range depth * width {
			dst = append(dst, blank)
		}
	}
	for i, last := syntax.SkipSpace(src, 0), byte(0); i < len(src); i = syntax.SkipSpace(src, i) {
		c, end := src[i], i+1
		switch {
		case c == '}' || c == ']':
			depth--
			if last != '{' {
				newline()
			}
		case last == '{' || last == '[' || last == ',':
			newline()
		case last == ':':
			dst = append(dst, ' ')
		}
		if c == '{' || c == '[' {
			depth++
		} else if scalarEnd := syntax.SkipValue(src, i, 0); scalarEnd != syntax.Bad {
			end = scalarEnd
		}
		dst, last, i = append(dst, src[i:end]...), c, end
	}
	return dst
}
