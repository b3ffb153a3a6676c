package load

import (
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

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
