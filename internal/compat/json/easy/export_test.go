package easy

import (
	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/compat/json/engine"
	"github.com/kiln/kiln/internal/model/schema"
)

// WithoutGeneratedCode has calls run on the engine alone until restore is called.
// It sets a switch that means nothing to easyjson, and for which nothing is generated.
func WithoutGeneratedCode() (restore func()) {
	before := Unflagged
	Unflagged, _ = engine.ForDialect(schema.Dialect{Rules: compat.EasyJSON, Switches: compat.RecursiveEmpty})
	return func() { Unflagged = before }
}
