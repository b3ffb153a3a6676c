package about

import (
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// Program is the Source of the types that [schema.Reflect] returns.
type Program struct{}

func (Program) Type(schema.Type) Type     { return Type{} }
func (Program) Field(schema.Step) Comment { return Comment{} }

func (Program) Union(t schema.Type) (*Union, error) {
	declared := registry.UnionOf(schema.ReflectType(t))
	if declared == nil {
		return nil, nil
	}
	union := &Union{Key: declared.Key}
	for _, name := range declared.Names {
		union.Variants = append(union.Variants, Variant{name, schema.Reflect(declared.Types[name])})
	}
	return union, nil
}
