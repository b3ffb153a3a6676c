package migrate

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

// scan reads the Go files of the packages, whatever their build constraints.
func (r *run) scan() error {
	var calls []call
	for _, dir := range r.dirs {
		paths, err := source.GoFiles(dir)
		if err != nil {
			return err
		}
		files, contents := make([]*source.File, len(paths)), make([][]byte, len(paths))
		for i, path := range paths {
			if contents[i], err = os.ReadFile(path); err != nil {
				return err
			}
			files[i] = r.parser.Parse(path, contents[i])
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
func (r *run) scanFile(file *source.File, content []byte, forked []*tool) []call {
	dir := filepath.Dir(file.Path)
	// Zeros are what UTF-16 has between the letters.
	text := bytes.ReplaceAll(content, []byte{0}, nil)
	concerned := slices.ContainsFunc(tools, func(t *tool) bool {
		return bytes.Contains(text, []byte(t.name)) || bytes.Contains(text, []byte(t.library))
	})
	if !concerned {
		r.sources[dir] = append(r.sources[dir], file)
		return nil
	}
	if file.Err != nil {
		if !file.Ignored() {
			r.log.Errorf(file.Err.Pos, "%s", file.Err.Msg)
		}
		return nil
	}
	if t := generatorOf(file, content); t != nil && !file.Ignored() && !r.importsOnlyFork(t, file) {
		r.outputs[file.Path] = &output{tool: t, path: file.Path, old: file, content: content}
		return nil
	}
	r.sources[dir] = append(r.sources[dir], file)

	var done []string
	imported := r.rewriteImports(file, content)
	if !bytes.Equal(imported, content) {
		done = append(done, "imports")
	}
	rewritten, _ := rewriteLines(file, imported, forked...)
	if !bytes.Equal(rewritten, imported) {
		done = append(done, "go:generate")
	}
	if len(done) > 0 {
		r.changes[file.Path] = &rewrite.Change{Path: file.Path, Old: content, New: rewritten, Summary: "rewrote " + strings.Join(done, " and ")}
	}
	_, calls := rewriteLines(file, content, forked...) // with their positions in the file as it is
	return calls
}

// generatorOf returns the tool that wrote a file, or nil.
func generatorOf(file *source.File, content []byte) *tool {
	for _, t := range tools {
		match := t.signature.FindIndex(content)
		if match != nil && !inStringLiteral(file, match[1]) {
			return t
		}
	}
	return nil
}
