// Package easy holds the engine of easyjson's rules, for the packages that stand in for that library.
//
// A type that has generated methods is handled under the flags that it was generated with.
package easy

import (
	"github.com/kiln/kiln/internal/compat"
	shared "github.com/kiln/kiln/internal/compat/engine"
	"github.com/kiln/kiln/internal/compat/json/engine"
	"github.com/kiln/kiln/internal/model/schema"
)

// Unflagged is the engine of easyjson without flags, which has nothing to be wrong with it.
var Unflagged, _ = engine.ForDialect(schema.Dialect{Rules: compat.EasyJSON})

// Generated reports whether the methods of v are generated ones, its own or promoted.
func Generated(v any) (marshal, unmarshal bool) {
	if v == nil {
		return false, false
	}
	generated := shared.MethodsOf(Unflagged.TypeOf(v)).Generated
	return generated.Encode != schema.NoMethod, generated.Decode != schema.NoMethod
}
