package migrate

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/query"
	"github.com/kiln/kiln/internal/tool/migrate/survey"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

// scan reads the Go files of the packages, whatever their build constraints.
func (r *run) scan() error {
	var calls []legacy.GenerateLine
	for _, dir := range r.Module.Dirs {
		paths, err := source.GoFiles(dir)
		if err != nil {
			return err
		}
		files, contents := make([]*source.File, len(paths)), make([][]byte, len(paths))
		for i, path := range paths {
			if contents[i], err = os.ReadFile(path); err != nil {
				return err
			}
			files[i] = r.Parser.Parse(path, contents[i])
		}
		forked := r.findForks(files)
		for i, file := range files {
			calls = append(calls, r.scanFile(file, contents[i], forked)...)
		}
	}
	for _, c := range calls {
		r.follow(c)
	}
	return nil
}

// scanFile records the changes to one file, and returns what its go:generate lines ask of the tools.
// The lines of the forked tools stay.
func (r *run) scanFile(file *source.File, content []byte, forked []*legacy.Tool) []legacy.GenerateLine {
	dir := filepath.Dir(file.Path)
	// Zeros are what UTF-16 has between the letters.
	text := bytes.ReplaceAll(content, []byte{0}, nil)
	concerned := slices.ContainsFunc(legacy.Tools, func(t *legacy.Tool) bool {
		return bytes.Contains(text, []byte(t.Name)) || bytes.Contains(text, []byte(t.Library))
	})
	if !concerned {
		r.sources[dir] = append(r.sources[dir], file)
		return nil
	}
	if file.Err != nil {
		if !file.Ignored() {
			r.Log.Errorf(file.Err.Pos, "%s", file.Err.Msg)
		}
		return nil
	}
	if old := legacy.Recognize(file, content); old != nil && !file.Ignored() && !r.importsOnlyFork(old.Tool, file) {
		r.Outputs[file.Path] = &legacy.Output{Tool: old.Tool, Path: file.Path, Old: old}
		return nil
	}
	r.sources[dir] = append(r.sources[dir], file)

	var done []string
	imported := r.rewriteImports(file, content)
	if !bytes.Equal(imported, content) {
		done = append(done, "imports")
	}
	rewritten, _ := legacy.RewriteLines(file, imported, forked...)
	if !bytes.Equal(rewritten, imported) {
		done = append(done, "go:generate")
	}
	if len(done) > 0 {
		r.changes[file.Path] = &rewrite.Change{Path: file.Path, Old: content, New: rewritten, Summary: "rewrote " + strings.Join(done, " and ")}
	}
	_, calls := legacy.RewriteLines(file, content, forked...) // with their positions in the file as it is
	return calls
}

// rewriteImports returns content with Kiln's packages in place of the libraries'.
// Only the declarations that change are formatted, so nothing else in the file does.
func (r *run) rewriteImports(file *source.File, content []byte) []byte {
	for _, decl := range slices.Backward(file.Syntax.Decls) {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT {
			continue
		}
		start, end := query.Offset(file, decl.Pos()), query.Offset(file, decl.End())
		text := content[start:end]
		for _, spec := range slices.Backward(decl.Specs) {
			spec := spec.(*ast.ImportSpec)
			if path, ok := r.successor(spec); ok {
				text = slices.Concat(text[:query.Offset(file, spec.Path.Pos())-start], []byte(strconv.Quote(path)), text[query.Offset(file, spec.Path.End())-start:])
			}
		}
		if !bytes.Equal(text, content[start:end]) {
			content = slices.Concat(content[:start], sortImports(text), content[end:])
		}
	}
	return content
}

// successor returns the path to import instead, if there is one.
func (r *run) successor(spec *ast.ImportSpec) (string, bool) {
	path := query.ImportPath(spec)
	t := legacy.ToolOwning(path)
	if t == nil {
		return "", false
	}
	if folder := strings.TrimPrefix(path, t.Library); slices.Contains(t.Folders, folder) {
		return t.Compat + folder, true
	}
	switch blank := spec.Name != nil && spec.Name.Name == "_"; {
	case blank && path == t.Program: // a tools.go file
		return kilnCommand, true
	case blank: // there to make the generator work when vendored
		return t.Compat, true
	}
	r.Log.Warnf(r.Position(spec.Path.Pos()), "%s has no counterpart in Kiln; have this code run `go tool kiln %s` instead", path, t.Name)
	return "", false
}

// sortImports formats an import declaration, and keeps its kind of line ends.
func sortImports(decl []byte) []byte {
	const clause = "package p\n\n"
	formatted, err := format.Source(append([]byte(clause), decl...))
	if err != nil {
		return decl
	}
	formatted = bytes.TrimSpace(formatted[len(clause):])
	if bytes.Contains(decl, []byte("\r\n")) {
		return bytes.ReplaceAll(formatted, []byte("\n"), []byte("\r\n"))
	}
	return formatted
}

// forkOf returns the tool of whose library an import is a fork, or nil. It goes by the package's name and what the file uses of it.
// Each fork has changed in ways of its own, so Kiln stands in for none.
func (r *run) forkOf(file *source.File, spec *ast.ImportSpec) *legacy.Tool {
	imported := query.ImportPath(spec)
	isOwn := imported == r.Module.Path || strings.HasPrefix(imported, r.Module.Path+"/")
	if legacy.ToolOwning(imported) != nil || isOwn || strings.HasPrefix(imported, kilnModule+"/") {
		return nil
	}
	name := path.Base(imported)
	if slices.Contains([]string{"easyjson", "jlexer", "jwriter"}, name) {
		return legacy.EasyJSON
	}
	if name != "codec" {
		return nil
	}
	if spec.Name != nil {
		name = spec.Name.Name
	}
	telling := append([]string{"Handle", "Selfer", "GenVersion", "NewEncoderBytes", "NewDecoderBytes"}, survey.HandleTypes...)
	for selector := range source.Nodes[*ast.SelectorExpr](file.Syntax) {
		if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == name && slices.Contains(telling, selector.Sel.Name) {
			return legacy.Codecgen
		}
	}
	if strings.Contains(imported, "/go-msgpack/") {
		return legacy.Codecgen
	}
	return nil
}

// findForks reports the forks that a package imports. It returns the tools whose own library the package does not import beside them.
func (r *run) findForks(files []*source.File) []*legacy.Tool {
	for _, file := range files {
		for _, spec := range file.Syntax.Imports {
			if t := r.forkOf(file, spec); t != nil && !slices.Contains(r.forks, query.ImportPath(spec)) {
				r.forks = append(r.forks, query.ImportPath(spec))
				r.Log.Warnf(r.Position(spec.Pos()), "%s is a fork of %s, and Kiln does not stand in for it; it stays, with its generated code", query.ImportPath(spec), t.Library)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(legacy.Tools), func(t *legacy.Tool) bool { return !r.importsOnlyFork(t, files...) })
}

func (r *run) importsOnlyFork(t *legacy.Tool, files ...*source.File) bool {
	fork := false
	for _, file := range files {
		for _, spec := range file.Syntax.Imports {
			if t.Owns(query.ImportPath(spec)) {
				return false
			}
			fork = fork || r.forkOf(file, spec) == t
		}
	}
	return fork
}
