package wire

import (
	"slices"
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

	// prefixes are those of attributes. The first maxScanned are searched in turn, and the maps index the rest.
	prefixes []declaredPrefix
	bySpace  map[string]string
	taken    map[string]bool
	clashes  int // the last number given to a prefix whose name was taken
}

const maxScanned = 8

type declaredPrefix struct {
	name, space string
	depth       int
	numbered    bool
}

func (s *scope) noteSpace(depth int) {
	s.spaces = append(s.spaces, depth)
	s.deepest, s.used = depth, true
}

func (s *scope) hasSpace(depth int) bool {
	return depth > s.hidden && len(s.spaces) > 0 && s.spaces[len(s.spaces)-1] == depth
}

// prefixFor returns the prefix of an attribute's namespace. A new one is declared on the element at depth.
// stem is prefixStem(space), or empty if that is not at hand.
func (s *scope) prefixFor(space, stem string, depth int) (prefix string, isNew bool) {
	if space == xmlSpace {
		return "xml", false
	}
	if prefix = s.lookUp(space); prefix != "" {
		return prefix, false
	}
	if stem == "" {
		stem = prefixStem(space)
	}
	for prefix = stem; s.isTaken(prefix); prefix = stem + "_" + strconv.Itoa(s.clashes) {
		s.clashes++
	}
	if len(s.prefixes) >= maxScanned {
		if s.bySpace == nil {
			s.bySpace, s.taken = map[string]string{}, map[string]bool{}
		}
		s.bySpace[space], s.taken[prefix] = prefix, true
	}
	s.prefixes = append(s.prefixes, declaredPrefix{prefix, space, depth, prefix != stem})
	s.deepest, s.used = depth, true
	return prefix, true
}

// scanned returns the prefixes that the maps lack.
func (s *scope) scanned() []declaredPrefix { return s.prefixes[:min(len(s.prefixes), maxScanned)] }

func (s *scope) lookUp(space string) (prefix string) {
	for _, p := range s.scanned() {
		if p.space == space {
			return p.name
		}
	}
	return s.bySpace[space]
}

func (s *scope) isTaken(prefix string) bool {
	return slices.ContainsFunc(s.scanned(), func(p declaredPrefix) bool { return p.name == prefix }) || s.taken[prefix]
}

// prefixStem is the last part of a namespace's path, if that can be a prefix.
func prefixStem(space string) string {
	path := strings.TrimRight(space, "/")
	switch last := path[strings.LastIndexByte(path, '/')+1:]; {
	case !syntax.IsName(last):
		return "_"
	case strings.EqualFold(last[:min(len(last), 3)], "xml"): // which is reserved (Namespaces in XML 1.0, section 3)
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
		if n >= maxScanned {
			delete(s.bySpace, last.space)
			delete(s.taken, last.name)
		}
		*last, s.prefixes = declaredPrefix{}, s.prefixes[:n]
	}
}

func (s *scope) reset() {
	const maxKept = 64
	s.leave(0)
	s.used, s.clashes = false, 0
	if cap(s.prefixes) > maxKept {
		*s = scope{}
	}
}
