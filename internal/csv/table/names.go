package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Names are the keys of a row's fields.
type Names struct {
	Keys []string
	// numeric marks the fields whose cells start with a digit or a sign.
	numeric []bool
	exact   map[string]int
	folded  map[string][]int
}

// NewNames indexes some keys.
func NewNames(keys []string, numeric []bool) *Names {
	n := &Names{keys, numeric, map[string]int{}, map[string][]int{}}
	for field, key := range keys {
		if n.exact[key] = field; fold(key) != "" {
			n.folded[fold(key)] = append(n.folded[fold(key)], field)
		}
	}
	return n
}

// fold makes "Unit Price", "unit_price" and "UnitPrice" the same.
func fold(name string) string {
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
	// Clash says why a column, the one at ClashAt, could not be given to a field without a guess.
	Clash   error
	ClashAt int
}

// Bind matches a header to the fields: exactly where it can and then, unless it is strict, by folded names.
func (n *Names) Bind(header []string, strict bool) Binding {
	b := Binding{Columns: slices.Repeat([]int{NoColumn}, len(n.Keys))}
	var loose []int
	for column, name := range header {
		if field, ok := n.exact[name]; ok {
			b.give(n, header, column, field)
		} else if !strict {
			loose = append(loose, column)
		}
	}
	if len(loose) == 0 {
		return b
	}
	exact := slices.Clone(b.Columns)
	for _, column := range loose {
		fields := slices.DeleteFunc(slices.Clone(n.folded[fold(header[column])]), func(field int) bool { return exact[field] != NoColumn })
		if len(fields) > 1 && b.Clash == nil {
			b.Clash, b.ClashAt = fmt.Errorf("the column %q could be %q or %q", header[column], n.Keys[fields[0]], n.Keys[fields[1]]), column
		}
		if len(fields) > 0 {
			b.give(n, header, column, fields[0])
		}
	}
	return b
}

func (b *Binding) give(n *Names, header []string, column, field int) {
	if earlier := b.Columns[field]; earlier == NoColumn {
		b.Columns[field] = column
		b.matched++
	} else if b.Clash == nil {
		b.ClashAt = column
		b.Clash = fmt.Errorf("columns %d (%q) and %d (%q) both match the field %q", earlier+1, header[earlier], column+1, header[column], n.Keys[field])
	}
}

// IsEmpty reports whether no field has a column, though there are fields.
func (b *Binding) IsEmpty() bool { return b.matched == 0 && len(b.Columns) > 0 }
