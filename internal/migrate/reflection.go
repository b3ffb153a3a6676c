package migrate

import (
	"go/types"
	"slices"
)

// A quirk is a way in which codecgen's output differs from go-codec's reflection, which Kiln follows.
type quirk struct {
	affects func(member) bool
	text    string // follows the field's name
	common  bool   // so it is reported once for each output
}

var codecgenQuirks = []quirk{
	{
		func(m member) bool { return m.guard != "" && isCollection(m.field.Type()) },
		", like any slice or map with omitempty, will be written when it is empty but not nil, as go-codec's reflection does; codecgen left it out", true,
	},
	{
		func(m member) bool {
			return m.guard != "" && isStruct(m.field.Type()) && methodOf(m.field.Type(), "IsZero") != nil
		},
		" will be omitted only when all of it is zero, as go-codec's reflection does; codecgen asked its IsZero", false,
	},
	{
		func(m member) bool {
			t := elementOf(m.field.Type())
			return methodOf(t, "MapBySlice") != nil && methodOf(t, codecgen.encode) == nil
		},
		" holds a MapBySlice, which will be written as a map, as go-codec's reflection does; codecgen may have written an array", false,
	},
	{
		func(m member) bool { return pointee(m.field.Type()) != m.field.Type() },
		", like any pointer that is already set, will point to zero after nil is read, as in go-codec's reflection; codecgen made it nil", true,
	},
	{
		func(m member) bool {
			held, ok := m.field.Type().Underlying().(*types.Map)
			return ok && isStruct(held.Elem())
		},
		", like any map that already holds structs, will have what is read merged into them, as in go-codec's reflection; codecgen replaced them", true,
	},
}

func (s *survey) reportCodecgenQuirks(layouts []layout) {
	var members []member
	for _, l := range layouts {
		members = append(members, l.members...)
	}
	for _, m := range members {
		if method := unpairedMethod(elementOf(m.field.Type())); method != "" {
			s.warnf(s.position(m.field.Pos()), "%s has a %s without its opposite; codecgen called it, but like go-codec's reflection, Kiln calls only pairs", m.field.Name(), method)
		}
	}
	for _, q := range codecgenQuirks {
		for _, m := range members {
			if q.affects(m) {
				if s.warnf(s.position(m.field.Pos()), "%s%s", m.field.Name(), q.text); q.common {
					break
				}
			}
		}
	}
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
