// Package json writes the generated code for JSON, which calls package rt/json.
package json

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/walk"
)

// Backend describes the emitter.
var Backend = &emit.Backend{
	Family:    "json",
	Locals:    walk.Locals,
	WhyEngine: whyEngine,
	New:       newEmitter,
}

// An emitter implements [walk.Family].
type emitter struct{ *walk.Walker }

func newEmitter(u *emit.Unit) emit.Emitter {
	g := new(emitter)
	g.Walker = walk.New(u, g, walk.Primitives{
		EndArray:     "EndArray",
		RunWriters:   []string{"PutBool", "PutInt"},
		SliceWriters: []string{"Ints", "Int64s", "Float64s", "Strings"},
		SliceReaders: []string{"Strings"},
	})
	return g
}

// Functions returns the fields of a root's registration.
func (g *emitter) Functions(n *schema.Node) []string {
	fields := g.Walker.Functions(n)
	if g.Format().Format == schema.JSONv2 {
		fields = append(fields, "V2: true")
	}
	return fields
}

// whyEngine adds the forms of other libraries that are rare in JSON alone.
func whyEngine(n *schema.Node) string {
	switch why := walk.WhyEngine(n); {
	case n.Delegated != "":
		return "it goes to encoding/json/v2, since " + n.Delegated
	case why != "" || !n.Rules.IsForeign():
		return why
	case n.KeyKind != reflect.Invalid:
		return "the keys of " + n.Type.String() + " are numbers"
	case n.ToArray:
		return n.Type.String() + " is written as an array"
	case n.Key != nil:
		return "the keys of " + n.Type.String() + " are not strings"
	case n.Builtin == schema.Special:
		return n.Type.String() + " is raw"
	}
	return ""
}

var casingNames = [...]string{schema.CaseByOptions: "CaseByOptions", schema.CaseStrict: "CaseStrict", schema.CaseIgnored: "CaseIgnored"}

func (g *emitter) KeyFields(n *schema.Node) []string {
	var fields []string
	if casings := n.Casings(); casings != nil {
		var names []string
		for _, casing := range casings {
			names = append(names, g.Runtime(casingNames[casing]))
		}
		fields = append(fields, "Casings: []"+g.Runtime("Casing")+emit.List("%s", names))
	}
	if strict, verbatim := n.Switches.Has(schema.DisallowUnknown), n.Switches.Has(schema.VerbatimKeys); strict || verbatim {
		fields = append(fields, fmt.Sprintf("KeyOptions: %s{Strict: %t, Verbatim: %t}", g.Runtime("KeyOptions"), strict, verbatim))
	}
	return fields
}
