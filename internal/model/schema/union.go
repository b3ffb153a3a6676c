package schema

import (
	"fmt"
	"reflect"
	"slices"
)

// This file holds what the plan knows of unions. Their variants are declared apart from the types, so callers supply them.

// A Variant is one of a union's types. Its Node is that of a value or of a pointer to one.
type Variant struct {
	Name string
	Node *Node
}

// Variants returns those of an interface in the order of their names, or nil if it is no union.
type Variants func(union *Node) []Variant

// IsFallback reports whether a struct, or a pointer to one, takes the kinds that its union does not know.
func IsFallback(t Type) bool {
	var options structOptions
	for f := range FieldsOf(TargetOf(t)) {
		if f.holdsOptions() {
			readOwnTag(f.Tag, &options, structOptionTable) // whose mistakes the plan reports
		}
	}
	return options.fallback
}

// KindField returns the field in which a fallback keeps the value of its union's key, or else why it could not keep all of a variant.
func (n *Node) KindField(key string) (*Field, error) {
	at := slices.IndexFunc(n.Fields, func(f Field) bool {
		return f.Key == key && f.Node.Kind == reflect.String && f.Node.Builtin == Ordinary && f.Node.Encode|f.Node.Decode == NoMethod &&
			!f.Quoted && !f.BehindPointer()
	})
	switch {
	case n.Encode|n.Decode != NoMethod:
		return nil, fmt.Errorf("the fallback %v must be written by its fields, and not by a method", n.Type)
	case at < 0:
		return nil, fmt.Errorf("the fallback %v needs a string field with the key %q, to keep the variant's name", n.Type, key)
	case n.Unknown == nil:
		return nil, fmt.Errorf(`the fallback %v needs a map tagged kiln:",unknown", to keep the variant's members`, n.Type)
	}
	return &n.Fields[at], nil
}
