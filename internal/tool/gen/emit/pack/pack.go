// Package pack writes the generated code for MessagePack, CBOR, Binc and Simple, which calls package rt/pack.
package pack

import (
	"fmt"
	"slices"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/walk"
)

// Backend describes the emitter. The Encoder and the Decoder know their format, so the code for a plan serves all four.
// Only the direct functions are written for each.
var Backend = &emit.Backend{
	Family:        "pack",
	SharesRuntime: true,
	Locals:        append([]string{"left", "present", "count", "unknown", "depth", "space", "key", "value"}, walk.Locals...),
	WhyEngine:     walk.WhyEngine,
	New:           newEmitter,
}

// An emitter implements [walk.Family].
type emitter struct {
	*walk.Walker
	format *format.Format
	// plain says for each node that has been looked at whether it is plain data, apart from what it holds.
	plain map[*schema.Node]bool
}

func newEmitter(u *emit.Unit) emit.Emitter {
	id := slices.IndexFunc(format.All[:], func(f *format.Format) bool { return f.Schema == u.Format().Format })
	g := &emitter{format: format.All[id], plain: map[*schema.Node]bool{}}
	g.Walker = walk.New(u, g, walk.Primitives{
		EndArray:     "End",
		RunWriters:   []string{"PutBool", "PutInt", "PutUint", "PutFloat64"},
		SliceWriters: []string{"Ints", "Int64s", "Float32s", "Float64s", "Strings"},
		SliceReaders: []string{"Ints", "Int64s", "Float64s", "Strings"},
	})
	return g
}

func (g *emitter) KeyFields(n *schema.Node) []string {
	var fields []string
	s := n.Packed()
	if s.Shared != nil {
		fields = append(fields, "Shared: "+emit.Strings(s.Shared))
	}
	if s.Unlisted != "" {
		fields = append(fields, fmt.Sprintf("Unlisted: %q", s.Unlisted))
	}
	if s.Unwritable != "" {
		fields = append(fields, fmt.Sprintf("Unwritable: %q", s.Unwritable))
	}
	if foreign := n.ForeignKeys(); len(foreign) > 0 {
		fields = append(fields, "Foreign: "+emit.Strings(foreign))
	}
	if n.NeverArray {
		fields = append(fields, "NeverArray: true")
	}
	return fields
}
