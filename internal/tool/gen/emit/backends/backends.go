// Package backends lists the emitters.
package backends

import (
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/csv"
	"github.com/kiln/kiln/internal/tool/gen/emit/fixed"
	"github.com/kiln/kiln/internal/tool/gen/emit/json"
	"github.com/kiln/kiln/internal/tool/gen/emit/pack"
	"github.com/kiln/kiln/internal/tool/gen/emit/protobuf"
	"github.com/kiln/kiln/internal/tool/gen/emit/xml"
)

// all has an emitter for each family of formats in the catalog.
var all = []*emit.Backend{
	json.Backend,
	pack.Backend,
	protobuf.Backend,
	csv.Backend,
	xml.Backend,
	fixed.Backend,
}

// Functions is [emit.Functions] with all the emitters.
func Functions(f emit.File) ([]byte, []emit.Note) { return emit.Functions(f, all) }
