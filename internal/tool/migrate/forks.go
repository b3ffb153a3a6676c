package migrate

import (
	"go/ast"
	"path"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// This file knows the forks of the libraries. Each has changed in ways of its own, so Kiln stands in for none.

// forkOf returns the tool of whose library an import is a fork, or nil. It goes by the package's name and what the file uses of it.
func (r *run) forkOf(file *source.File, spec *ast.ImportSpec) *tool {
	imported := importPath(spec)
	isOwn := imported == r.module.path || strings.HasPrefix(imported, r.module.path+"/")
	if toolOwning(imported) != nil || isOwn || strings.HasPrefix(imported, kilnModule+"/") {
		return nil
	}
	name := path.Base(imported)
	if slices.Contains([]string{"easyjson", "jlexer", "jwriter"}, name) {
		return easyjson
	}
	if name != "codec" {
		return nil
	}
	if spec.Name != nil {
		name = spec.Name.Name
	}
	telling := append([]string{"Handle", "Selfer", "GenVersion", "NewEncoderBytes", "NewDecoderBytes"}, handleTypes...)
	for selector := range nodes[*ast.SelectorExpr](file.Syntax) {
		if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == name && slices.Contains(telling, selector.Sel.Name) {
			return codecgen
		}
	}
	if strings.Contains(imported, "/go-msgpack/") {
		return codecgen
	}
	return nil
}

// findForks reports the forks that a package imports. It returns the tools whose own library the package does not import beside them.
func (r *run) findForks(files []*source.File) []*tool {
	for _, file := range files {
		for _, spec := range file.Syntax.Imports {
			if t := r.forkOf(file, spec); t != nil && !slices.Contains(r.forks, importPath(spec)) {
				r.forks = append(r.forks, importPath(spec))
				r.warnf(r.position(spec.Pos()), "%s is a fork of %s, and Kiln does not stand in for it; it stays, with its generated code", importPath(spec), t.library)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(tools), func(t *tool) bool { return !r.importsOnlyFork(t, files...) })
}

func (r *run) importsOnlyFork(t *tool, files ...*source.File) bool {
	fork := false
	for _, file := range files {
		for _, spec := range file.Syntax.Imports {
			if t.owns(importPath(spec)) {
				return false
			}
			fork = fork || r.forkOf(file, spec) == t
		}
	}
	return fork
}

// isForFork reports whether a call of codecgen names another library with -c.
func (c call) isForFork() bool {
	for i, arg := range c.args {
		name, library, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(c.args) {
			library = c.args[i+1]
		}
		if c.tool == codecgen && strings.HasPrefix(arg, "-") && name == "c" {
			return library != codecgen.library && library != codecgen.compat
		}
	}
	return false
}
