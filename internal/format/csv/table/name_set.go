package table

import (
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// A NameSet tells whether a cell is a column's name, in any spelling. It turns most cells away by their first and last byte.
type NameSet struct {
	// Each name has one of sixteen bits, which is set for the bytes that it can start and end with.
	first, last [256]uint16
	folded      map[string]bool
}

// NewNameSet returns the set of the names in some lists.
func NewNameSet(lists ...[]string) *NameSet {
	s := &NameSet{folded: map[string]bool{}}
	for _, list := range lists {
		for _, name := range list {
			if name = fold(name); name != "" {
				bit := uint16(1) << (len(s.folded) % 16)
				s.folded[name] = true
				s.first[byteClass[name[0]]] |= bit
				s.last[byteClass[name[len(name)-1]]] |= bit
			}
		}
	}
	// A byte that fold drops says nothing of the name within.
	s.first[' '], s.last[' '] = 1<<16-1, 1<<16-1
	return s
}

// byteClass maps the bytes that fold may turn into each other to one, and those that it drops to a space.
var byteClass = func() (classes [256]byte) {
	for b := range rune(len(classes)) {
		switch {
		case b >= utf8.RuneSelf:
			classes[b] = utf8.RuneSelf
		case fold(string(b)) == "":
			classes[b] = ' '
		default:
			classes[b] = byte(unicode.ToLower(b))
		}
	}
	return classes
}()

// Has reports whether text is one of the names.
func (s *NameSet) Has(text []byte) bool {
	return len(text) > 0 && s.first[byteClass[text[0]]]&s.last[byteClass[text[len(text)-1]]] != 0 && s.folded[fold(mem.String(text))]
}
