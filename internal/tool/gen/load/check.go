package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A Package is a package checked from source.
type Package struct {
	Types  *types.Package
	Syntax []*ast.File
	// Exprs holds the type of every expression, and Defs what every name declares, for a Target with Bodies.
	Exprs map[ast.Expr]types.TypeAndValue
	Defs  map[*ast.Ident]types.Object
	// Errors need not stop a run: the code may call what is not generated yet.
	Errors []types.Error

	build *Build
	node  *node
}

// Package returns the package of a prepared target.
func (b *Build) Package(dir string, role source.Role) (*Package, error) {
	n := b.variant(dir, role)
	if n == nil {
		return nil, errors.New("the go command does not list the package")
	}
	return b.check(n)
}

func (b *Build) check(n *node) (*Package, error) {
	switch {
	case n.checked != nil:
		return n.checked, nil
	case n.checking:
		return nil, errors.New("import cycle")
	case n.Error != nil && len(n.GoFiles)+len(n.CgoFiles) == 0:
		return nil, errors.New(strings.Join(strings.Fields(n.Error.Err), " "))
	}
	n.checking = true
	defer func() { n.checking = false }()

	cgoFiles := n.cgoOutput
	if len(cgoFiles) == 0 {
		cgoFiles = b.paths(n, n.CgoFiles)
	}
	p := &Package{build: b, node: n}
	for _, path := range slices.Concat(b.paths(n, n.GoFiles), cgoFiles) {
		file, err := b.parser.File(path)
		if err != nil {
			return nil, err
		}
		if file.Package() != "" {
			p.Syntax = append(p.Syntax, file.Syntax)
		}
	}
	p.Syntax = append(p.Syntax, b.easyJSONMethods(n)...)
	if n.withBodies {
		p.Exprs, p.Defs = map[ast.Expr]types.TypeAndValue{}, map[*ast.Ident]types.Object{}
	}
	config := b.config(n, func(err types.Error) { p.Errors = append(p.Errors, err) })
	config.IgnoreFuncBodies = !n.withBodies
	p.Types, _ = config.Check(n.path(), b.parser.Fset, p.Syntax, &types.Info{Types: p.Exprs, Defs: p.Defs}) // errors are in p.Errors
	n.checked = p
	return p, nil
}

func (b *Build) config(n *node, report func(types.Error)) *types.Config {
	return &types.Config{
		Importer:    importerFunc(func(path string) (*types.Package, error) { return b.importFrom(n, path) }),
		FakeImportC: true, // for when cgo could not be run
		Sizes:       b.sizes,
		Error:       func(err error) { report(err.(types.Error)) },
	}
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func (b *Build) importFrom(importer *node, path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	n := b.nodes[importer.ImportMap[path]]
	if n == nil {
		n = b.resolve(path, importer.ForTest)
	}
	switch {
	case n == nil:
		return nil, fmt.Errorf("package %s is not among the dependencies", path)
	case !n.fromSource && b.exportFiles[n.ImportPath] != "":
		return b.exports.Import(n.ImportPath)
	}
	p, err := b.check(n)
	if err != nil {
		return nil, err
	}
	return p.Types, nil
}

// CheckOutput checks output together with the package, and returns the first error of each file that has any.
// The rest would be its echoes.
func (p *Package) CheckOutput(output ...*ast.File) map[*ast.File]types.Error {
	var files []*ast.File
	for _, file := range p.Syntax {
		files = append(files, source.WithoutBodies(file))
	}
	errs := map[*ast.File]types.Error{}
	config := p.build.config(p.node, func(err types.Error) {
		for _, file := range output {
			if _, has := errs[file]; !has && contains(file, err.Pos) {
				errs[file] = err
			}
		}
	})
	// The output comes last, so that it is blamed for a name declared twice.
	_, _ = config.Check(p.Types.Path(), p.build.parser.Fset, append(files, output...), nil) // errors are in errs
	return errs
}

func contains(file *ast.File, pos token.Pos) bool {
	return file.FileStart <= pos && pos <= file.FileEnd
}

// ErrorsAround returns the errors in the type declaration at pos, which may be in any package of the build.
// If the declaration names a package that could not be imported, that error is among them.
func (b *Build) ErrorsAround(pos token.Pos) []types.Error {
	for _, n := range b.nodes {
		if n.checked == nil || len(n.checked.Errors) == 0 {
			continue
		}
		for _, file := range n.checked.Syntax {
			if contains(file, pos) {
				return n.checked.errorsAround(file, pos)
			}
		}
	}
	return nil
}

func (p *Package) errorsAround(file *ast.File, pos token.Pos) []types.Error {
	var errs []types.Error
	add := func(within ast.Node) {
		for _, err := range p.Errors {
			continues := strings.HasPrefix(err.Msg, "\t")
			if within.Pos() <= err.Pos && err.Pos < within.End() && !err.Soft && !continues {
				errs = append(errs, err)
			}
		}
	}
	for spec := range source.Nodes[*ast.TypeSpec](file) {
		if spec.Pos() <= pos && pos < spec.End() {
			add(spec)
			for _, imported := range file.Imports {
				if mentionsImport(spec, imported) {
					add(imported)
				}
			}
		}
	}
	return errs
}

// mentionsImport goes by the import's path, since a package that cannot be imported has no known name.
func mentionsImport(spec *ast.TypeSpec, imported *ast.ImportSpec) bool {
	for selector := range source.Nodes[*ast.SelectorExpr](spec) {
		qualifier := types.ExprString(selector.X)
		if imported.Name != nil && imported.Name.Name == qualifier ||
			imported.Name == nil && strings.Contains(imported.Path.Value, qualifier) {
			return true
		}
	}
	return false
}

// dependency returns p itself or a package that it can import, or nil.
func (p *Package) dependency(path string) *node { return p.build.resolve(path, p.node.ForTest) }

// FileAt returns the file of pkg that holds pos. It is nil for what cgo
// declares, and where a //line comment has hidden the file from export data.
func (p *Package) FileAt(pkg *types.Package, pos token.Pos) *source.File {
	n := p.dependency(pkg.Path())
	if n == nil {
		return nil
	}
	for _, followLineComments := range []bool{false, true} {
		// Export data has the right base name, in a directory such as $GOROOT/src/time.
		name := filepath.Base(p.build.parser.Fset.PositionFor(pos, followLineComments).Filename)
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		if file, err := p.build.parser.File(filepath.Join(n.Dir, name)); err == nil {
			return file
		}
	}
	return nil
}

// Importable reports whether a file of p may import a package that its types reach.
// That cannot close a cycle, since p depends on the package already.
func (p *Package) Importable(pkg *types.Package) bool {
	path := pkg.Path()
	if path == p.node.ForTest {
		return true // even package main, for its own tests
	}
	if pkg.Name() == "main" || strings.HasPrefix(path, "vendor/") {
		return false
	}
	// An external test stands where the tested package does.
	importer := p.build.byDir[p.node.Dir].ImportPath
	i := strings.LastIndex("/"+path+"/", "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix(importer+"/", path[:i])
}

// ImporterAmong returns the first of the packages that depends on p, so that p cannot import it.
func (p *Package) ImporterAmong(paths []string) (path string, found bool) {
	for _, path := range paths {
		imported := p.build.closure(p.dependency(path))
		if slices.ContainsFunc(imported, func(n *node) bool { return n.path() == p.node.path() }) {
			return path, true
		}
	}
	return "", false
}
