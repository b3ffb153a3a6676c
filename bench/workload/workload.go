// Package workload says what a workload is, and lists those on which every format is measured.
//
// A workload has two types with the same fields. The plain one lies in a package that imports
// nothing of Kiln, and has the peers' generated methods. Kiln's code is generated for a type that
// is defined from it. No other type holds that one, so the engine never meets generated code.
package workload

import (
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Workload is one JSON document, or many that are taken in rotation, with the types that can hold them.
type Workload struct {
	Name      string // "group/name" in a group
	Documents Source
	// HeldOut keeps a workload from those who tune Kiln, so that it shows whether their gains carry over.
	HeldOut bool
	// DecodeOnly says that encoding the value would not give the document's shape.
	DecodeOnly bool
	// NewSender, if set, returns a pointer to a new value of the type that writes the input in binary formats.
	NewSender func() any

	constructors [formCount]func() any
	hasKilnCode  [formCount]func(format string) bool
}

// A Form is one of the Go types that can hold a workload's document.
type Form int

const (
	Generated Form = iota // the type with Kiln's generated code
	Plain                 // a type with the same fields, and none of Kiln's code
	Untyped               // any
	formCount
)

// Group returns the name of the workload's group, or "".
func (w Workload) Group() string {
	if group, _, ok := strings.Cut(w.Name, "/"); ok {
		return group
	}
	return ""
}

// New returns a pointer to a new zero value of the given form.
func (w Workload) New(form Form) any { return w.constructors[form]() }

// Constructor returns the function behind [Workload.New], for a loop that is timed.
func (w Workload) Constructor(form Form) func() any { return w.constructors[form] }

// HasKilnCode reports whether Kiln has current generated code for a form, in a format that is named as for kiln gen.
func (w Workload) HasKilnCode(form Form, format string) bool { return w.hasKilnCode[form](format) }

// Define makes a workload of a type G with generated code, and its copy P without.
func Define[G, P any](name string, documents Source) Workload {
	return Workload{
		Name:        name,
		Documents:   documents,
		hasKilnCode: [formCount]func(string) bool{Generated: hasKilnCode[G], Plain: hasKilnCode[P], Untyped: hasKilnCode[any]},
		constructors: [formCount]func() any{
			Generated: func() any { return new(G) },
			Plain:     func() any { return new(P) },
			Untyped:   func() any { return new(any) },
		},
	}
}

// SentAs makes a workload one of decoding what the type S has written.
func SentAs[S any](w Workload) Workload {
	w.NewSender = func() any { return new(S) }
	return OnlyDecoded(w)
}

// OnlyDecoded sets a workload's DecodeOnly.
func OnlyDecoded(w Workload) Workload {
	w.DecodeOnly = true
	return w
}

// HoldOut sets a workload's HeldOut.
func HoldOut(w Workload) Workload {
	w.HeldOut = true
	return w
}

func hasKilnCode[T any](format string) bool {
	view := registry.For(catalog.Named(format).Format, schema.Dialect{})
	return len(view.Code(view.Root(reflect.TypeFor[T]()))) > 0
}
