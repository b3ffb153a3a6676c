//go:build go1.27 && goexperiment.jsonv2

package schemas_test

import (
	"errors"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/json/v2"
)

const format = "jsonv2"

func marshal(v any) ([]byte, error)      { return json.Marshal(v, json.Deterministic(true)) }
func unmarshal(data []byte, v any) error { return json.Unmarshal(data, v) }

// unmarshalLiteral refuses the members that TypeScript does in a literal.
func unmarshalLiteral(data []byte, v any) error {
	return json.Unmarshal(data, v, json.RejectUnknownMembers(true))
}

// offsetOf reports false for the error of a type's own method.
func offsetOf(err error) (int64, bool) {
	if placed, ok := errors.AsType[*json.SemanticError](err); ok && placed.GoType != nil {
		for n := range schema.NewPlan(schema.JSONv2, schema.Dialect{}).Root(schema.Reflect(placed.GoType)).Reachable() {
			if n.Decode != schema.NoMethod && n.Builtin != schema.Time {
				return 0, false
			}
		}
		return placed.ByteOffset, true
	}
	if placed, ok := errors.AsType[*kiln.Error](err); ok {
		return placed.Offset, true
	}
	return 0, false
}

func moreSuites() map[string]suite { return nil }
