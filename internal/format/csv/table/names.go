package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// A Kind sorts fields by what their cells look like.
type Kind uint8

const (
	Text Kind = iota
	Number
	Date
	Bool
)

// Names are the keys of a row's fields.
type Names struct {
	Keys  []string
	kinds []Kind
	// open says that the row has a map for further columns.
	open   bool
	exact  map[string]int
	folded map[string][]int
}

// NewNames indexes some fields. open says that the row keeps the other columns too.
func NewNames(keys []string, kinds []Kind, open bool) *Names {
	n := &Names{Keys: keys, kinds: kinds, open: open, exact: map[string]int{}, folded: map[string][]int{}}
	for field, key := range keys {
		n.Add(key, field)
	}
	return n
}

// Add gives a field a further name that a header may have for it.
func (n *Names) Add(name string, field int) {
	n.exact[name] = field
	if folded := Fold(name); folded != "" && !slices.Contains(n.folded[folded], field) {
		n.folded[folded] = append(n.folded[folded], field)
	}
}

// IsAlias reports whether a name is such a further one.
func (n *Names) IsAlias(name string) bool {
	field, ok := n.exact[name]
	return ok && n.Keys[field] != name
}

// AllText reports whether every field would take a column's name for its value.
func (n *Names) AllText() bool {
	return !slices.ContainsFunc(n.kinds, func(kind Kind) bool { return kind != Text })
}

// areWrittenAs reports whether Kiln would write a header for these fields.
func (n *Names) areWrittenAs(header []string) bool {
	if n.open {
		header = header[:min(len(header), len(n.Keys))]
	}
	return slices.Equal(header, n.Keys)
}

// Fold makes "Unit Price", "unit_price" and "UnitPrice" the same.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '\ufeff' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name)
}

// NoColumn is the column of a field that has none.
const NoColumn = -1

// A Binding says which column each field has.
type Binding struct {
	Columns []int // by field
	matched int
	// Duplicates are the further columns that match a field, from left to right.
	Duplicates []Duplicate
	// Clash says why a column, the one at ClashAt, could not be given to a field without a guess.
	Clash   error
	ClashAt int
}

// A Duplicate is a column that repeats a field's.
type Duplicate struct{ Field, Column int }

// Bind matches a header to the fields: exactly where it can and then, unless it is strict, by folded names.
func (n *Names) Bind(header []string, strict bool) Binding {
	b := Binding{Columns: slices.Repeat([]int{NoColumn}, len(n.Keys))}
	var loose []int
	for column, name := range header {
		if field, ok := n.exact[name]; ok {
			b.give(column, field)
		} else if !strict {
			loose = append(loose, column)
		}
	}
	if len(loose) == 0 {
		return b
	}
	// A field that has its exact name takes no other, so name and Name can be two fields.
	exact := slices.Clone(b.Columns)
	for _, column := range loose {
		fields := slices.DeleteFunc(slices.Clone(n.folded[Fold(header[column])]), func(field int) bool { return exact[field] != NoColumn })
		if len(fields) > 1 && b.Clash == nil {
			b.Clash, b.ClashAt = fmt.Errorf("the column %s could be %q or %q", excerpt.Quote(header[column]), n.Keys[fields[0]], n.Keys[fields[1]]), column
		}
		if len(fields) > 0 {
			b.give(column, fields[0])
		}
	}
	slices.SortFunc(b.Duplicates, func(a, b Duplicate) int { return a.Column - b.Column })
	return b
}

func (b *Binding) give(column, field int) {
	if b.Columns[field] != NoColumn {
		b.Duplicates = append(b.Duplicates, Duplicate{field, column})
		return
	}
	b.Columns[field] = column
	b.matched++
}

// IsEmpty reports whether no field has a column, though there are fields.
func (b *Binding) IsEmpty() bool { return b.matched == 0 && len(b.Columns) > 0 }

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
			if name = Fold(name); name != "" {
				bit := uint16(1) << (len(s.folded) % 16)
				s.folded[name] = true
				s.first[byteClass[name[0]]] |= bit
				s.last[byteClass[name[len(name)-1]]] |= bit
			}
		}
	}
	// A byte that Fold drops says nothing of the name within.
	s.first[' '], s.last[' '] = 1<<16-1, 1<<16-1
	return s
}

// byteClass maps the bytes that Fold may turn into each other to one, and those that it drops to a space.
var byteClass = func() (classes [256]byte) {
	for b := range rune(len(classes)) {
		switch {
		case b >= utf8.RuneSelf:
			classes[b] = utf8.RuneSelf
		case Fold(string(b)) == "":
			classes[b] = ' '
		default:
			classes[b] = byte(unicode.ToLower(b))
		}
	}
	return classes
}()

// Has reports whether text is one of the names.
func (s *NameSet) Has(text []byte) bool {
	return len(text) > 0 && s.first[byteClass[text[0]]]&s.last[byteClass[text[len(text)-1]]] != 0 && s.folded[Fold(mem.String(text))]
}
