package emit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
)

// keysOf returns the address of a struct's keys.
func (g *emitter) keysOf(n *schema.Node) string {
	return "&" + g.once("Keys", n, func(c *code, name string) {
		fields := []string{"Names: " + g.stringList(n.Keys())}
		if integers := n.IntegerKeys(); integers != nil {
			var flags []string
			for _, integer := range integers {
				flags = append(flags, g.boolean(integer))
			}
			fields = append(fields, "Integers: []"+g.predeclared("bool")+list("%s", flags))
		}
		if n.ToArray {
			fields = append(fields, "ToArray: "+g.boolean(true))
		}
		if n.KeepsUnknown() {
			fields = append(fields, "KeepUnknown: "+g.boolean(true))
		}
		if casings := n.Casings(); casings != nil {
			var names []string
			for _, casing := range casings {
				names = append(names, g.runtime()+"."+casingNames[casing])
			}
			fields = append(fields, "Casings: []"+g.runtime()+".Casing"+list("%s", names))
		}
		if g.packed {
			fields = append(fields, g.packedKeyFields(n)...)
		}
		fields = append(fields, g.foreignKeyFields(n)...)
		c.line("var %s = %s.Keys{%s}", name, g.runtime(), strings.Join(fields, ", "))
	})
}

var casingNames = [...]string{schema.CaseByOptions: "CaseByOptions", schema.CaseStrict: "CaseStrict", schema.CaseIgnored: "CaseIgnored"}

func (g *emitter) packedKeyFields(n *schema.Node) (fields []string) {
	s := n.Packed()
	if s.Aliases != nil {
		var entries []string
		for _, alias := range slices.Sorted(maps.Keys(s.Aliases)) {
			entries = append(entries, fmt.Sprintf("%q: %d", alias, s.Aliases[alias]))
		}
		fields = append(fields, "Aliases: map["+g.predeclared("string")+"]"+g.predeclared("int")+list("%s", entries))
	}
	if s.Shared != nil {
		fields = append(fields, "Shared: "+g.stringList(s.Shared))
	}
	if s.Unlisted != "" {
		fields = append(fields, fmt.Sprintf("Unlisted: %q", s.Unlisted))
	}
	if s.Unwritable != "" {
		fields = append(fields, fmt.Sprintf("Unwritable: %q", s.Unwritable))
	}
	if foreign := n.ForeignKeys(); len(foreign) > 0 {
		fields = append(fields, "Foreign: "+g.stringList(foreign))
	}
	return fields
}

func (g *emitter) stringList(texts []string) string {
	return "[]" + g.predeclared("string") + list("%q", texts)
}
