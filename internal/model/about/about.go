// Package about holds what a schema says of a type beyond its plan: its name, its comments, its constants and its variants.
package about

import "github.com/kiln/kiln/internal/model/schema"

// A Source knows the types of one front end. That of a running program has only the unions.
type Source interface {
	Type(t schema.Type) Type
	Field(f schema.Step) Comment
	// Union returns nil for an interface that has no variants, and an error if they cannot be known.
	Union(t schema.Type) (*Union, error)
}

// A Type is what the source says of a named type.
type Type struct {
	Comment
	// Name, if not empty, is that of the alias by which the user knows the type.
	Name      string
	Constants []Constant
	// Values has those of all the constants by name, the unexported ones too, but for any that only counts the others.
	Values map[string]any
	// Closed says that a value is always one of the Constants.
	Closed bool
	// Forms are the alternatives that a directive gives for what the type's methods write and read.
	Forms []Form
}

// A Comment is the documentation of a declaration.
type Comment struct {
	Text string
	// Deprecation is the paragraph of Text that starts with "Deprecated:", without that word.
	Deprecation string
	Deprecated  bool
}

// A Constant is a named value of a type.
type Constant struct {
	Name string
	// Value is a bool, an int64, a uint64, a float64 or a string.
	Value any
	Comment
}

// A Form is one alternative of a directive. One of Word, Value and Type is set.
type Form struct {
	// Word is a type of JSON Schema, or "any". Format may go with it.
	Word, Format string
	Value        any // as in a Constant
	Type         schema.Type
}

// A Union is an interface with declared variants.
type Union struct {
	Key      string
	Variants []Variant // by name
}

// In returns the variants as nodes of a plan.
func (u *Union) In(plan *schema.Plan) (variants []schema.Variant) {
	for _, v := range u.Variants {
		variants = append(variants, schema.Variant{Name: v.Name, Node: plan.Root(v.Type)})
	}
	return variants
}

// A Variant is one of a union's types.
type Variant struct {
	Name string
	Type schema.Type
}

// VariantsIn returns the variants of unions as nodes of a plan. It gives fail the error of a union that cannot be known.
func VariantsIn(plan *schema.Plan, source Source, fail func(error)) schema.Variants {
	return func(n *schema.Node) []schema.Variant {
		union, err := source.Union(n.Type)
		if err != nil {
			fail(err)
		}
		if union == nil {
			return nil
		}
		return union.In(plan)
	}
}
