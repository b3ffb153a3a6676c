// Package extension holds the insides of kiln.Extension, where Kiln's other packages can reach them.
package extension

import "reflect"

// A Spec is the underlying type of kiln.Extension.
type Spec struct{ rule *Rule }

// A Rule says how one type is written as an extension.
type Rule struct {
	Tag        int64
	Type, Wire reflect.Type
	// To takes a pointer to a Type, and returns one to a Wire.
	To func(pointer any) (wire any, err error)
	// From takes a pointer to a Wire, and sets the Type at pointer.
	From func(wire, pointer any) error
}

// New wraps a rule.
func New(rule *Rule) Spec { return Spec{rule} }

// RuleOf returns nil for the zero Spec.
func RuleOf(s Spec) *Rule { return s.rule }
