package schema

import (
	"errors"
	"fmt"
	"slices"
)

// This file holds the former keys of fields, which are read but never written.

func (t *fieldTag) addAlias(key string) error {
	if key == "" {
		return errors.New(`option "alias" needs a value`)
	}
	t.aliases = append(t.aliases, key)
	return nil
}

// Aliases gives the field, by its index, for each former key. It is nil if there is none.
func (n *Node) Aliases() (fields map[string]int) {
	for index := range n.Fields {
		for _, alias := range n.Fields[index].Aliases {
			if fields == nil {
				fields = map[string]int{}
			}
			fields[alias] = index
		}
	}
	return fields
}

// HasKey reports whether the field is read from a key, in exactly that spelling.
func (f *Field) HasKey(key string) bool { return key == f.Key || slices.Contains(f.Aliases, key) }

// addAliases gives f its former keys, and reports those that a field which competes with it has already.
func (n *Node) addAliases(f *Field, aliases []string, competes func(other *Field) bool) {
	for _, alias := range aliases {
		rival := slices.IndexFunc(n.Fields, func(other Field) bool { return other.HasKey(alias) && competes(&other) })
		switch {
		case f.HasKey(alias): // one tag serves all formats, and this one has kept the key
		case rival >= 0:
			n.report(f.Declared(), fmt.Sprintf("kiln tag: alias=%s is a key of the field %s too, so stored data could mean either", alias, n.Fields[rival].Declared().Name))
		default:
			f.Aliases = append(f.Aliases, alias)
		}
	}
}

// planAliases is for a struct whose first fields are the winners, less the one for unknown members.
func (n *Node) planAliases(winners []candidate) {
	index := 0
	for _, c := range winners {
		if c.tag.unknown {
			continue
		}
		f := &n.Fields[index]
		n.addAliases(f, c.tag.aliases, func(*Field) bool { return true })
		for _, alias := range c.tag.foreignAliases {
			if alias != "" && !slices.ContainsFunc(n.Fields, func(other Field) bool { return other.HasKey(alias) }) {
				f.Aliases = append(f.Aliases, alias)
			}
		}
		index++
	}
}
