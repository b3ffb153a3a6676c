package migrate

import (
	"go/types"
	"slices"
)

// reportCodecgenQuirks points out where codecgen's output differs from go-codec's reflection, which Kiln follows.
func (s *survey) reportCodecgenQuirks(layouts []layout) {
	var collections []member
	for _, l := range layouts {
		for _, m := range l.members {
			if m.guard != "" && isCollection(m.field.Type()) {
				collections = append(collections, m)
			}
			if method := unpairedMethod(elementOf(m.field.Type())); method != "" {
				s.warnf(s.position(m.field.Pos()), "%s has a %s without its opposite; codecgen called it, but like go-codec's reflection, Kiln calls only pairs", m.field.Name(), method)
			}
		}
	}
	if len(collections) > 0 {
		first := collections[0].field
		s.warnf(s.position(first.Pos()), "%s, like any slice or map with omitempty, will be written when it is empty but not nil, as go-codec's reflection does; codecgen left it out", first.Name())
	}
}

func isCollection(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return true
	}
	return false
}

func unpairedMethod(t types.Type) string {
	for _, form := range []string{"Binary", "JSON", "Text"} {
		present := slices.DeleteFunc([]string{"Marshal" + form, "Unmarshal" + form}, func(name string) bool { return methodOf(t, name) == nil })
		if len(present) == 1 && methodOf(t, codecgen.encode) == nil {
			return present[0]
		}
	}
	return ""
}
