// Package emit writes the source of one generated file from the plans of its types.
package emit

import (
	"go/token"
	"go/types"

	"github.com/kiln/kiln/internal/model/schema"
)

// A File says what one output file is to hold. Every output file stands alone:
// it calls nothing in another, so any of them can be deleted or left out of a build.
type File struct {
	// Name is the file's base name. Declared names are derived from it, so
	// that two outputs in one package never clash.
	Name string
	// Header is all that precedes the package clause: the "Code generated"
	// line, the recorded flags and the build constraint.
	Header string

	Fset    *token.FileSet
	Package *types.Package
	Roots   []Root

	Dialect       schema.Dialect
	Only          Direction
	StdMarshalers bool

	// Taken reports whether the user's code has a name at package level, in
	// any file of the package (tests and other platforms' files too).
	Taken func(name string) bool
	// Portable reports whether a declaration is compiled whenever this file
	// is. One that is not may differ between builds, and is left to the engine.
	Portable func(types.Object) bool
	// Importable reports whether this file may import a package.
	Importable func(*types.Package) bool
}

// A Root is a type to generate and register.
type Root struct {
	Type    types.Type // may be an alias or an instance of a generic type, and only for Methods the generic type itself
	Pos     token.Pos  // where the user asked for it
	Formats []string   // members of Formats()
}

// Direction limits what is generated.
type Direction uint8

const (
	Both Direction = iota
	EncodeOnly
	DecodeOnly
)

// A Note is something to tell the user about a place in their source.
type Note struct {
	Pos      token.Pos
	Severity Severity
	Message  string
}

// Severity says what a Note means for the run.
type Severity uint8

const (
	Fallback Severity = iota // a field or type is left to the engine: shown by -v, an error under -strict
	Warning                  // always shown
	Error                    // no file may be written
)
