package breaking

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen"
)

// This file pairs the types that are gone with those that are new, since no format notices that a type was renamed or moved.

// findHeirs returns, by the name of each type that is gone, the subjects of the one added type that is most like it.
func (r *run) findHeirs(added []gen.Subject) map[string][]gen.Subject {
	type match struct {
		old, new gen.Subject
		likeness float64
	}
	var matches []match
	for _, old := range r.old.Subjects {
		if counterparts(r.new, old) != nil {
			continue
		}
		for _, s := range added {
			if likeness := likenessOf(old, s); likeness > 0.5 {
				matches = append(matches, match{old, s, likeness})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	heirs, taken := map[string][]gen.Subject{}, map[string]bool{}
	for _, m := range matches {
		if heirs[nameOf(m.old)] != nil || taken[nameOf(m.new)] {
			continue
		}
		heirs[nameOf(m.old)], taken[nameOf(m.new)] = counterparts(r.new, m.new), true
		r.log.Warnf(r.new.Position(m.new.Pos), "%s is taken to be the former %s.%s", localName(m.new), m.old.Package.Types.Path(), localName(m.old))
	}
	return heirs
}

// likenessOf is 2 for types of one name, and else the share of their fields' names that both have.
func likenessOf(old, s gen.Subject) float64 {
	before, after := partNames(old.Type), partNames(s.Type)
	if localName(old) == localName(s) {
		return 2
	}
	shared := 0
	for _, name := range before {
		if slices.Contains(after, name) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(before), len(after), 1))
}

// partNames returns the names of a struct's fields, or the spelling of any other type.
func partNames(t types.Type) (names []string) {
	s, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		return []string{types.TypeString(t.Underlying(), func(*types.Package) string { return "" })}
	}
	for f := range s.Fields() {
		if f.Name() != "_" {
			names = append(names, f.Name())
		}
	}
	return names
}
