// Package emit writes the source of one generated file from the plans of its types.
//
// This package has what all formats share: it plans the roots, reports their mistakes, decides what generated
// code can name and reach, and registers the result. A package below it writes the functions of each family of
// formats, and describes itself in a [Backend].
package emit

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/kiln/kiln/internal/format/catalog"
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

	// Taken has the names that the user's code declares at package level, in
	// any file of the package (tests and other platforms' files too).
	Taken map[string]token.Pos
	// Portable reports whether a declaration is compiled whenever this file
	// is. One that is not may differ between builds, and is left to the engine.
	Portable func(types.Object) bool
	// Importable reports whether this file may import a package.
	Importable func(*types.Package) bool
	// Complete is [typeinfo.Universe.Complete].
	Complete func(*types.Package)
}

// A Root is a type to generate and register.
type Root struct {
	Type    types.Type // may be an alias or an instance of a generic type, and only for Methods the generic type itself
	Pos     token.Pos  // where the user asked for it
	Formats []string
	Node    *schema.Node // its plan in one format, once a Unit has it
}

// Direction limits what is generated.
type Direction uint8

const (
	Both Direction = iota
	EncodeOnly
	DecodeOnly
)

// Encodes reports whether encoders are generated.
func (d Direction) Encodes() bool { return d != DecodeOnly }

// Decodes reports whether decoders are generated.
func (d Direction) Decodes() bool { return d != EncodeOnly }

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

// A Backend describes the emitter of one family of formats.
type Backend struct {
	// Family is that of its formats in the catalog. It begins the names of its functions.
	Family string
	// SharesRuntime says that a registration must name its formats, since one runtime serves several.
	SharesRuntime bool
	// Locals are the names of all variables in the family's functions. No import or type is spelled with one of them.
	Locals []string
	// WhyEngine, if set, returns the family's own reason to leave a value to the engine, or "".
	WhyEngine func(*schema.Node) string
	// New returns the emitter for one format in one file.
	New func(*Unit) Emitter
}

// An Emitter writes the functions of one format.
type Emitter interface {
	// Select returns the root to register for one that the user asked for. If there is none, it notes why.
	Select(Root) (Root, bool)
	// Functions returns the fields of a root's registration, and declares the functions that they name.
	Functions(*schema.Node) []string
}

const rtPath = schema.Module + "/rt"

// Imports returns the Kiln packages that the output for some formats may import.
func Imports(formats []string) []string {
	paths := []string{rtPath}
	for _, name := range formats {
		if path := catalog.Named(name).Runtime(); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Functions returns the source of a file's encoders and decoders, or nil if one of the notes is an Error.
func Functions(f File, backends []*Backend) ([]byte, []Note) {
	o := newOutput(f)
	if f.Dialect.Rules.IsForeign() {
		o.dropRootsWithOwnMethods()
	}
	// All formats are planned before any is written, since the file has one list of unchecked fields.
	var units []*Unit
	for _, b := range backends {
		for _, format := range catalog.All {
			if format.Family != b.Family {
				continue
			}
			if u := newUnit(o, b, format); len(u.roots) > 0 {
				o.reserve(b.Locals)
				units = append(units, u)
			}
		}
	}
	if o.failed() {
		return nil, o.notes
	}
	o.uncheckedIDs = slices.Sorted(maps.Keys(o.unchecked))
	for _, u := range units {
		u.emit()
	}
	if len(o.registrations) > 0 {
		o.writeRegistrations(&o.body)
		o.writeDeclarations(&o.body)
		o.describeFile(&o.body)
	}
	if name, hidden := o.hiddenName(); hidden {
		return o.leaveAllToEngine(name)
	}
	return o.finish(o.versionGuard())
}

// leaveAllToEngine returns a file without code, for a package that hides a predeclared name which the code needs.
// The file still records its command, so the code returns with the next run after the name is free.
func (o *Output) leaveAllToEngine(name string) ([]byte, []Note) {
	empty := newOutput(o.File)
	empty.notes = slices.DeleteFunc(o.notes, func(n Note) bool { return n.Severity == Fallback })
	empty.Notef(o.Taken[name], Warning, "this hides the predeclared %s, which generated code needs, so the slower engine serves the types of %s; rename it", name, o.Name)
	for _, r := range o.Roots {
		empty.Notef(r.Pos, Fallback, "type %v is left to the engine: its package hides the predeclared %s", o.universe.Of(r.Type), name)
	}
	return empty.finish(empty.versionGuard())
}
