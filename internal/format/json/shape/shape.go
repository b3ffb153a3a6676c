// Package shape describes the JSON that a plan writes or reads, and spells that as JSON Schema.
// It reads no tag: all that it says follows from the plan, and from what package about adds.
package shape

import (
	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Kind is a sort of shape.
type Kind uint8

const (
	Never Kind = iota // no value, or only null
	Any
	Boolean
	Integer
	Number
	String
	Array
	Object
	Either    // any of the Options
	Union     // one of the Options, which are references to objects, as the Key says
	Reference // a Definition
)

// A Shape is a set of JSON values. The zero Shape is empty.
type Shape struct {
	Kind Kind
	// Null adds null to the set.
	Null bool
	// Note says in a sentence what the rest cannot, such as a unit.
	Note string

	// Values, if there are any, are the only ones. Excluded are never taken, and Known are those that have names.
	Values, Excluded []any
	Known            []about.Constant

	// Min and Max bound a number. They are its digits, since no one Go type holds them all.
	Min, Max string
	// Format, Pattern and Encoding are the keywords of JSON Schema. Numeric marks a string that holds a number.
	Format, Pattern, Encoding string
	Numeric                   bool
	// Length, if Sized, is that of a string or an array.
	Length int
	Sized  bool

	// Elem is an array's element, or the value of an object's members beyond its Members. There nil stands for none.
	Elem *Shape
	// Keys, if not nil, bounds the keys of those further members.
	Keys    *Shape
	Members []Member
	// Open says that an object's further members are skipped, whatever they hold.
	Open bool

	Options []Shape
	// Key names the variants of a Union. Names has them in the order of the Options, unless there is a fallback.
	Key   string
	Names []string

	Definition *Definition
}

// A Member is a key of an object.
type Member struct {
	Key string
	Shape
	about.Comment
	// Required says that the object has the key, or one of the Aliases, which are further members.
	Required bool
	Aliases  []string
	Default  any
}

// A Definition is the shape of a named type. Each use adds the null of a nil slice, map or pointer, so it can be left out where that is omitted.
type Definition struct {
	Name string
	about.Comment
	Shape

	claim about.Claim
	uses  int
}

// A Finding is a type of which the shape says little or nothing.
type Finding struct {
	Type schema.Type
	// Via is the first field that leads there, or nil for a root.
	Via    *schema.Field
	Reason string
}

func (s Shape) orNull() Shape {
	s.Null = true
	return s
}

// either returns the shape that has the values of all the options.
func either(options ...Shape) Shape {
	all := Shape{Kind: Either}
	for _, option := range options {
		all.Null = all.Null || option.Null
		option.Null = false
		last := len(all.Options) - 1
		switch {
		case option.Kind == Any:
			return option
		case option.Kind == Never:
		case last >= 0 && all.Options[last].Kind == option.Kind && all.Options[last].Values != nil && option.Values != nil:
			all.Options[last].Values = append(all.Options[last].Values, option.Values...)
		default:
			all.Options = append(all.Options, option)
		}
	}
	switch len(all.Options) {
	case 0:
		return Shape{Null: all.Null}
	case 1:
		all.Options[0].Null = all.Null
		return all.Options[0]
	}
	return all
}

// constant returns the shape of one value.
func constant(value any) Shape {
	s := Shape{Kind: Integer, Values: []any{value}}
	switch value.(type) {
	case bool:
		s.Kind = Boolean
	case float64:
		s.Kind = Number
	case string:
		s.Kind = String
	}
	return s
}
