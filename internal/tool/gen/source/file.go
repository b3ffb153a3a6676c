// Package source reads what syntax alone can tell about a folder of Go files,
// for every platform at once: declarations, directives and Kiln's own output.
package source

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"

	"github.com/kiln/kiln/internal/tool/gen/buildtag"
)

// A File is one parsed Go file.
type File struct {
	Path       string
	Syntax     *ast.File // partial if Err is set
	Err        *scanner.Error
	Constraint buildtag.Constraint
	// HasDirective is whether the text holds a directive, even if a syntax error hides it.
	HasDirective bool
}

// Name returns the file's base name.
func (f *File) Name() string { return filepath.Base(f.Path) }

// Package returns the name in the file's package clause.
func (f *File) Package() string { return f.Syntax.Name.Name }

// Ignored reports whether the file is kept out of all builds, in the customary way.
func (f *File) Ignored() bool { return f.Constraint.String() == "ignore" }

// A Parser parses each file once.
type Parser struct {
	Fset  *token.FileSet
	files map[string]*File
}

// NewParser returns a Parser with a file set of its own.
func NewParser() *Parser {
	return &Parser{Fset: token.NewFileSet(), files: map[string]*File{}}
}

// File returns the file at path. A syntax error is not returned, but kept in the File.
func (p *Parser) File(path string) (*File, error) {
	if f, ok := p.files[path]; ok {
		return f, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p.files[path] = p.Parse(path, content)
	return p.files[path], nil
}

// Parse parses content as the file at path, whatever is stored there.
func (p *Parser) Parse(path string, content []byte) *File {
	// Without AllErrors the parser gives up, and returns nothing, after ten errors.
	const mode = parser.ParseComments | parser.SkipObjectResolution | parser.AllErrors
	syntax, err := parser.ParseFile(p.Fset, path, content, mode)
	f := &File{
		Path:         path,
		Syntax:       syntax,
		Constraint:   buildtag.OfFile(filepath.Base(path), syntax),
		HasDirective: bytes.Contains(content, []byte(directivePrefix)),
	}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		f.Err = list[0]
	}
	return f
}
