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
	"iter"
	"os"
	"path/filepath"
	"slices"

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

// Declared yields the names that f declares at package level, and its methods as "Type.Method".
func (f *File) Declared() iter.Seq2[string, token.Pos] {
	return func(yield func(string, token.Pos) bool) {
		for _, decl := range f.Syntax.Decls {
			prefix, names := declaredBy(decl)
			for _, name := range names {
				mayRepeat := name.Name == "_" || prefix+name.Name == "init"
				if !mayRepeat && !yield(prefix+name.Name, name.Pos()) {
					return
				}
			}
		}
	}
}

func declaredBy(decl ast.Decl) (prefix string, names []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() > 0 {
			prefix = ReceiverName(decl) + "."
		}
		names = append(names, decl.Name)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return prefix, names
}

// ReceiverName returns the name of a method's type, or "" for a function.
func ReceiverName(fn *ast.FuncDecl) string {
	if fn.Recv.NumFields() > 0 {
		for name := range Nodes[*ast.Ident](fn.Recv.List[0].Type) {
			return name.Name
		}
	}
	return ""
}

// Embeds reports whether a struct anywhere in f has an embedded field.
func (f *File) Embeds() bool {
	for s := range Nodes[*ast.StructType](f.Syntax) {
		if slices.ContainsFunc(s.Fields.List, func(field *ast.Field) bool { return len(field.Names) == 0 }) {
			return true
		}
	}
	return false
}

// Nodes yields the nodes of one kind in a tree, each before those within it.
func Nodes[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		for node := range ast.Preorder(root) {
			if n, ok := node.(N); ok && !yield(n) {
				return
			}
		}
	}
}

// WithoutBodies returns a copy of a file whose functions have no bodies, which spares the type checker most of its work.
func WithoutBodies(file *ast.File) *ast.File {
	stripped := *file
	stripped.Decls = slices.Clone(file.Decls)
	for i, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			stripped.Decls[i] = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
		}
	}
	return &stripped
}
