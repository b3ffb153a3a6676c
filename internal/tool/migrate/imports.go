package migrate

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// rewriteImports returns content with Kiln's packages in place of the libraries'.
// Only the declarations that change are formatted, so nothing else in the file does.
func (r *run) rewriteImports(file *source.File, content []byte) []byte {
	for _, decl := range slices.Backward(file.Syntax.Decls) {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT {
			continue
		}
		start, end := offset(file, decl.Pos()), offset(file, decl.End())
		text := content[start:end]
		for _, spec := range slices.Backward(decl.Specs) {
			spec := spec.(*ast.ImportSpec)
			if path, ok := r.successor(spec); ok {
				text = slices.Concat(text[:offset(file, spec.Path.Pos())-start], []byte(strconv.Quote(path)), text[offset(file, spec.Path.End())-start:])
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
	path := importPath(spec)
	t := toolOwning(path)
	if t == nil {
		return "", false
	}
	if folder := strings.TrimPrefix(path, t.library); slices.Contains(t.folders, folder) {
		return t.compat + folder, true
	}
	switch blank := spec.Name != nil && spec.Name.Name == "_"; {
	case blank && path == t.program: // a tools.go file
		return kilnCommand, true
	case blank: // there to make the generator work when vendored
		return t.compat, true
	}
	r.warnf(r.position(spec.Path.Pos()), "%s has no counterpart in Kiln; have this code run `go tool kiln %s` instead", path, t.name)
	return "", false
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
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
