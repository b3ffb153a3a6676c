package wire

import (
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/format/xml/syntax"
)

// xmlSpace is the namespace that the prefix xml stands for without a declaration.
const xmlSpace = "http://www.w3.org/XML/1998/namespace"

// A scope is what the open elements of an Encoder have declared.
type scope struct {
	// deepest is the depth of the innermost element that has declared anything.
	deepest int
	used    bool

	spaces []int // the depths of the elements that have a namespace
	// hidden is the depth at which the innermost MarshalXML began. To it, no parent has a namespace.
	hidden int

	prefixes []declaredPrefix
	bySpace  map[string]string
	taken    map[string]bool
	clashes  int // the last number given to a prefix whose name was taken
}

type declaredPrefix struct {
	name, space string
	depth       int
	numbered    bool
}

func (s *scope) noteSpace(depth int) {
	s.spaces, s.deepest, s.used = append(s.spaces, depth), depth, true
}

func (s *scope) hasSpace(depth int) bool {
	return depth > s.hidden && len(s.spaces) > 0 && s.spaces[len(s.spaces)-1] == depth
}

// prefixFor returns the prefix of an attribute's namespace. A new one is declared on the element at depth.
func (s *scope) prefixFor(space string, depth int) (prefix string, isNew bool) {
	if space == xmlSpace {
		return "xml", false
	}
	if prefix, ok := s.bySpace[space]; ok {
		return prefix, false
	}
	if s.bySpace == nil {
		s.bySpace, s.taken = map[string]string{}, map[string]bool{}
	}
	stem := prefixStem(space)
	for prefix = stem; s.taken[prefix]; prefix = stem + "_" + strconv.Itoa(s.clashes) {
		s.clashes++
	}
	s.bySpace[space], s.taken[prefix] = prefix, true
	s.prefixes, s.deepest, s.used = append(s.prefixes, declaredPrefix{prefix, space, depth, prefix != stem}), depth, true
	return prefix, true
}

// prefixStem is the last part of a namespace's path, if that can be a prefix.
func prefixStem(space string) string {
	path := strings.TrimRight(space, "/")
	switch last := path[strings.LastIndexByte(path, '/')+1:]; {
	case !syntax.IsName(last):
		return "_"
	case strings.EqualFold(last[:min(len(last), 3)], "xml"): // which is reserved
		return "_" + last
	default:
		return last
	}
}

// leave forgets what the elements below depth have declared.
func (s *scope) leave(depth int) {
	s.deepest = 0
	for n := len(s.spaces) - 1; n >= 0 && s.deepest == 0; n-- {
		if s.spaces[n] > depth {
			s.spaces = s.spaces[:n]
		} else {
			s.deepest = s.spaces[n]
		}
	}
	for n := len(s.prefixes) - 1; n >= 0; n-- {
		last := &s.prefixes[n]
		if last.depth <= depth {
			s.deepest = max(s.deepest, last.depth)
			return
		}
		delete(s.bySpace, last.space)
		delete(s.taken, last.name)
		*last, s.prefixes = declaredPrefix{}, s.prefixes[:n]
	}
}

func (s *scope) reset() {
	const mostKept = 64
	s.leave(0)
	s.used, s.clashes = false, 0
	if cap(s.prefixes) > mostKept {
		*s = scope{}
	}
}
