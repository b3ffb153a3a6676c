// Package load type-checks the user's packages as if Kiln's output were not there.
//
// The go command says which files make up each package. Packages that are being
// generated, that hold output or that do not compile are checked from source,
// and so are their importers. All others are read from the compiler's export data.
package load

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A Build is a graph of packages under one set of build tags, on the platform of GOOS and GOARCH.
type Build struct {
	// Rules are those of the output to be written. They may be set before Prepare.
	Rules *schema.Rules

	parser  *source.Parser
	tags    string
	runtime []string
	sizes   types.Sizes

	nodes map[string]*node // by ImportPath
	byDir map[string]*node // neither tests nor packages built for them

	exportFiles map[string]string
	exports     types.Importer
}

// A node is a package of the graph.
type node struct {
	*listing
	fromSource bool
	withBodies bool
	cgoOutput  []string // what cgo makes of CgoFiles
	checking   bool
	checked    *Package
	index      index
}

// List finds the packages in dirs, their tests, the runtime packages, and all that these import.
func List(parser *source.Parser, tags string, dirs, runtime []string) (*Build, error) {
	const fields = "-json=ImportPath,Name,Dir,ForTest,Standard,Module,Error,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Imports,ImportMap"
	user, err := goList(buildFlags(tags, "-deps", "-test", fields), dirs)
	if err != nil {
		return nil, err
	}
	// A call of its own, or -test would bring in the imports of Kiln's tests.
	kiln, err := goList(buildFlags(tags, "-deps", fields), runtime)
	if err != nil {
		return nil, err
	}
	b := &Build{
		parser: parser, tags: tags, runtime: runtime,
		nodes: map[string]*node{}, byDir: map[string]*node{},
	}
	for _, l := range slices.Concat(user, kiln) {
		isTestBinary := l.Name == "main" && b.nodes[strings.TrimSuffix(l.ImportPath, ".test")] != nil
		if b.nodes[l.ImportPath] != nil || isTestBinary {
			continue
		}
		n := &node{listing: l}
		b.nodes[l.ImportPath] = n
		if l.ForTest == "" {
			b.byDir[l.Dir] = n
		}
	}
	for _, l := range kiln {
		if l.Error != nil {
			return nil, missingRuntime(l)
		}
	}
	return b, nil
}

// missingRuntime says what to run when a package that output needs cannot be found.
func missingRuntime(l *listing) error {
	reason, _, _ := strings.Cut(l.Error.Err, "\n")
	reason, _, _ = strings.Cut(reason, "; to add")
	const tool = schema.Module + "/cmd/kiln"
	remedy := "go get -tool " + tool
	switch {
	case strings.Contains(reason, "replaced but not required"):
		remedy = "go mod edit -tool " + tool + " && go mod tidy" // go get would look for a published version
	case strings.Contains(reason, "-mod=vendor"):
		remedy += " && go mod vendor"
	case strings.Contains(reason, "go.sum"):
		remedy += " && go mod tidy"
	}
	return fmt.Errorf("generated code needs package %s: %s; run:\n\t%s", l.ImportPath, reason, remedy)
}

// Includes reports whether a file in one of the listed directories is part of this build or its tests.
func (b *Build) Includes(file *source.File) bool {
	n := b.byDir[filepath.Dir(file.Path)]
	return n != nil && slices.Contains(n.files(), file.Name())
}

// Folders returns those of all the packages outside the standard library, sorted.
func (b *Build) Folders() (dirs []string) {
	for dir, n := range b.byDir {
		if !n.Standard && dir != "" {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}

// variant returns the package of a directory in which files of a role are compiled, or nil.
func (b *Build) variant(dir string, role source.Role) *node {
	n := b.byDir[dir]
	if n == nil || role == source.Main {
		return n
	}
	if role == source.ExternalTest {
		return b.nodes[forTest(n.ImportPath+"_test", n.ImportPath)]
	}
	return b.resolve(n.ImportPath, n.ImportPath)
}

// resolve returns a package as the tests of another see it, or nil. With no tested package it is the plain one.
func (b *Build) resolve(path, tested string) *node {
	if n := b.nodes[forTest(path, tested)]; n != nil {
		return n
	}
	return b.nodes[path]
}

func forTest(path, tested string) string { return path + " [" + tested + ".test]" }

// closure returns the given packages and all that they import.
func (b *Build) closure(roots ...*node) []*node {
	var list []*node
	seen := map[*node]bool{}
	var visit func(*node)
	visit = func(n *node) {
		if n == nil || seen[n] {
			return
		}
		seen[n] = true
		for _, id := range n.Imports {
			visit(b.nodes[id])
		}
		list = append(list, n)
	}
	for _, n := range roots {
		visit(n)
	}
	return list
}

// paths returns the paths of the named files of n that are not hidden.
func (b *Build) paths(n *node, names []string) []string {
	var paths []string
	for _, name := range names {
		if path := filepath.Join(n.Dir, name); !b.hides(n, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (b *Build) holdsOutput(n *node) bool { return len(b.paths(n, n.GoFiles)) < len(n.GoFiles) }

// hides reports whether a file of n is Kiln's output, or that of the tool which Kiln is about to stand in for.
func (b *Build) hides(n *node, path string) bool {
	if n.Standard {
		return false
	}
	if source.ReadOutput(path) != nil {
		return true
	}
	if !b.Rules.IsForeign() || !n.inMainModule() {
		return false
	}
	file, err := b.parser.File(path)
	return err == nil && file.WrittenBy() == b.Rules
}

// easyJSONMethods returns the MarshalJSON and UnmarshalJSON methods that kiln easyjson has written for n.
// They decide their types' JSON for all but that command, as the original tool's do, so they are not hidden from others.
func (b *Build) easyJSONMethods(n *node) (files []*ast.File) {
	if b.Rules == compat.EasyJSON || n.Standard {
		return nil
	}
	for _, name := range n.GoFiles {
		old := source.ReadOutput(filepath.Join(n.Dir, name))
		if old == nil || old.Record.Recipe.Dialect.Rules != compat.EasyJSON {
			continue
		}
		if file := b.parser.Parse(old.Path, old.Content); file.Package() != "" {
			files = append(files, file.JSONMethods())
		}
	}
	return files
}
