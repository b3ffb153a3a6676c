package schema

import (
	"errors"
	"fmt"
)

// A Problem is a mistake in a field's tag.
type Problem struct {
	Field   Step
	Message string
}

func (p Problem) Error() string {
	return "field " + p.Field.Owner.String() + "." + p.Field.Name + ": " + p.Message
}

func (n *Node) report(field Step, messages ...string) {
	for _, message := range messages {
		n.problems = append(n.problems, Problem{field, message})
	}
}

// OwnProblems returns the mistakes in the tags of n's own fields.
func (n *Node) OwnProblems() []Problem { return n.problems }

// Problems returns the mistakes in the tags of all that n reaches.
func (n *Node) Problems() []Problem {
	var list []Problem
	for reached := range n.Reachable() {
		list = append(list, reached.problems...)
	}
	return list
}

// TagError joins the Problems of n under the format's name. It is nil if there are none.
func (f *Format) TagError(n *Node) error {
	var list []error
	for _, problem := range n.Problems() {
		list = append(list, fmt.Errorf("%s: %w", f.Name, problem))
	}
	return errors.Join(list...)
}

// A Flaw is why a format cannot hold a type.
type Flaw struct {
	Field  *Field // nil if it is the type itself
	Type   Type
	Reason string
}

func (f *Flaw) Error() string {
	if f.Field == nil {
		return f.Reason
	}
	return Problem{f.Field.Declared(), f.Reason}.Error()
}
