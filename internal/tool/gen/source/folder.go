package source

import (
	"bufio"
	"bytes"
	"errors"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/buildtag"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
)

// A Folder is the Go files of one directory, whatever their build constraints.
type Folder struct {
	Path    string
	Sources []*File // the user's files, by name
	Outputs []*Output
	Types   []*Type // in the order of the source
	Lines   []Line
}

// An Output is a file that Kiln wrote earlier.
type Output struct {
	Path       string
	Content    []byte
	Constraint buildtag.Constraint
	Record     recipe.Record
	Err        error // why there is no record
}

// IsPlaceholder reports whether the file is only waiting to be removed.
func (o *Output) IsPlaceholder() bool { return errors.Is(o.Err, recipe.ErrPlaceholder) }

// A Line is a go:generate line that runs kiln gen on its own package.
type Line struct {
	Pos    token.Position
	Record recipe.Record
}

// A Role says which of a folder's three packages a file is first compiled in.
type Role uint8

const (
	Main         Role = iota
	Test              // a test file of the package itself
	ExternalTest      // a test file of the package whose name ends in _test
)

// Folder reads the directory at path, and logs its faulty directives.
func (p *Parser) Folder(path string, log *report.Log) (*Folder, error) {
	paths, err := GoFiles(path)
	if err != nil {
		return nil, err
	}
	folder := &Folder{Path: path}
	for _, path := range paths {
		if out := ReadOutput(path); out != nil {
			folder.Outputs = append(folder.Outputs, out)
			continue
		}
		file, err := p.File(path)
		if err != nil {
			return nil, err
		}
		folder.Sources = append(folder.Sources, file)
		folder.Types = append(folder.Types, readTypes(p.Fset, file, log)...)
		folder.Lines = append(folder.Lines, readLines(p.Fset, file)...)
	}
	return folder, nil
}

// MayUseKiln reports false for a directory that has neither directives nor
// output, at a fraction of the cost of parsing it.
func MayUseKiln(dir string) bool {
	paths, err := GoFiles(dir)
	return err != nil || slices.ContainsFunc(paths, func(path string) bool {
		content, err := os.ReadFile(path)
		return err != nil || mentionsKiln(bytes.ToLower(content))
	})
}

// Mentions reports whether a pattern, all of whose matches have the word "kiln", matches a file of a directory that is no test.
func Mentions(dir string, pattern *regexp.Regexp) bool {
	paths, _ := GoFiles(dir) // the loader reports a folder that cannot be read
	return slices.ContainsFunc(paths, func(path string) bool {
		if strings.HasSuffix(path, "_test.go") {
			return false
		}
		content, _ := os.ReadFile(path)
		return bytes.Contains(content, []byte("kiln")) && pattern.Match(content)
	})
}

// ReadOutput returns the file at path if Kiln wrote it, and nil otherwise.
func ReadOutput(path string) *Output {
	if !recipe.IsOutput(path, readHead(path)) {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	record, err := recipe.ParseHeader(content)
	head, _ := parser.ParseFile(token.NewFileSet(), path, content, parser.PackageClauseOnly|parser.ParseComments) // it may be broken
	return &Output{path, content, buildtag.OfFile(filepath.Base(path), head), record, err}
}

// readHead returns what precedes the package clause of a file, or as much of it as can be read.
func readHead(path string) (head []byte) {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	for lines := bufio.NewReader(f); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		if bytes.HasPrefix(line, []byte("package ")) {
			break
		}
		head = append(head, line...)
	}
	return head
}

// GoFiles lists the files that the go command would consider on some platform.
func GoFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && strings.HasSuffix(name, ".go") && name[0] != '_' && name[0] != '.' {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}

func readLines(fset *token.FileSet, file *File) []Line {
	if file.Ignored() {
		return nil // go generate never runs them
	}
	var lines []Line
	for _, group := range file.Syntax.Comments {
		for _, comment := range group.List {
			record, ok := recipe.ParseLine(comment.Text, file.Name(), file.Package())
			if ok && fset.PositionFor(comment.Pos(), false).Column == 1 {
				lines = append(lines, Line{fset.Position(comment.Pos()), record})
			}
		}
	}
	return lines
}

// Role returns the role of one of the folder's files.
func (d *Folder) Role(file *File) Role {
	isTest := func(f *File) bool { return strings.HasSuffix(f.Path, "_test.go") }
	inMain := func(f *File) bool { return !isTest(f) && f.Package() == file.Package() }
	switch {
	case !isTest(file):
		return Main
	case strings.HasSuffix(file.Package(), "_test") && !slices.ContainsFunc(d.Sources, inMain):
		return ExternalTest
	}
	return Test
}

// Source returns the user's file of the given base name, or nil.
func (d *Folder) Source(name string) *File {
	if i := slices.IndexFunc(d.Sources, func(f *File) bool { return f.Name() == name }); i >= 0 {
		return d.Sources[i]
	}
	return nil
}

// Output returns Kiln's file of the given base name, or nil.
func (d *Folder) Output(name string) *Output {
	if i := slices.IndexFunc(d.Outputs, func(o *Output) bool { return filepath.Base(o.Path) == name }); i >= 0 {
		return d.Outputs[i]
	}
	return nil
}

// Line returns the first go:generate line that asks for r, or nil.
func (d *Folder) Line(r recipe.Recipe) *Line {
	if i := slices.IndexFunc(d.Lines, func(l Line) bool { return l.Record.Recipe.Equal(r) }); i >= 0 {
		return &d.Lines[i]
	}
	return nil
}

// Taken returns the names that the user's files of a package declare, and where.
func (d *Folder) Taken(pkg string) map[string]token.Pos {
	taken := map[string]token.Pos{}
	for _, file := range d.Sources {
		if file.Package() != pkg {
			continue
		}
		for name, pos := range file.Declared() {
			taken[name] = pos
		}
	}
	return taken
}
