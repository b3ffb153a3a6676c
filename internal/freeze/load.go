package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/gen/recipe"
	"github.com/kiln/kiln/internal/schema"
)

// A module is what the record is made from.
type module struct {
	public []*types.Package
	// frozen is what the frozen output uses of the doors, and committed what all other output does.
	frozen, committed uses
	// frozenTags are the struct tags of the frozen sets.
	frozenTags []string
}

// A listed is a package as go list prints it.
type listed struct {
	ImportPath, Name, Dir, Export string
	GoFiles, Imports              []string
}

func list(args ...string) (packages []listed, err error) {
	output, err := goCommand(append([]string{"list", "-json=ImportPath,Name,Dir,Export,GoFiles,Imports"}, args...)...)
	for d := json.NewDecoder(strings.NewReader(output)); err == nil && d.More(); {
		packages = append(packages, listed{})
		err = d.Decode(&packages[len(packages)-1])
	}
	return packages, err
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// A source is a parsed package.
type source struct {
	path            string
	files, fromKiln []*ast.File
}

// loadModule reads the public packages from their export data. Generated code is only type-checked, which costs far less than compiling it.
func loadModule() (*module, error) {
	packages, err := list(append(setPatterns(), "./...")...)
	if err != nil {
		return nil, err
	}
	m, fset := &module{frozen: uses{}, committed: uses{}}, token.NewFileSet()
	var public, imports []string
	var generated []source
	for _, p := range packages {
		if p.Name != "main" && len(p.GoFiles) > 0 && !isInternal(p.ImportPath) {
			public = append(public, p.ImportPath)
		}
		if !slices.Contains(p.Imports, schema.Module+"/rt") {
			continue
		}
		s, err := parse(fset, p)
		if err != nil {
			return nil, err
		}
		if len(s.fromKiln) > 0 {
			generated, imports = append(generated, s), append(imports, p.Imports...)
		}
	}

	config, err := configFor(fset, append(imports, public...))
	if err != nil {
		return nil, err
	}
	for _, path := range public {
		pkg, err := config.Importer.Import(path)
		if err != nil {
			return nil, err
		}
		m.public = append(m.public, pkg)
	}
	for _, s := range generated {
		if err := m.addUses(config, fset, s); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func parse(fset *token.FileSet, p listed) (source, error) {
	s := source{path: p.ImportPath}
	for _, name := range p.GoFiles {
		path := filepath.Join(p.Dir, name)
		text, err := os.ReadFile(path)
		if err != nil {
			return s, err
		}
		file, err := parser.ParseFile(fset, path, text, parser.SkipObjectResolution)
		if err != nil {
			return s, err
		}
		if s.files = append(s.files, file); recipe.IsOutput(name, text) {
			s.fromKiln = append(s.fromKiln, file)
		}
	}
	return s, nil
}

// configFor returns a type checker's configuration that can import the given packages.
func configFor(fset *token.FileSet, paths []string) (*types.Config, error) {
	slices.Sort(paths)
	packages, err := list(append([]string{"-export", "-deps"}, slices.Compact(paths)...)...)
	exports := map[string]string{}
	for _, p := range packages {
		exports[p.ImportPath] = p.Export
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
	return &types.Config{Importer: importer.ForCompiler(fset, "gc", open)}, err
}

// addUses notes what a package's generated files use.
func (m *module) addUses(config *types.Config, fset *token.FileSet, s source) error {
	info := &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	if _, err := config.Check(s.path, fset, s.files, info); err != nil {
		return fmt.Errorf("generated code no longer compiles: %w", err)
	}
	into := m.committed
	if strings.Contains(s.path, setsDir) {
		into, m.frozenTags = m.frozen, append(m.frozenTags, structTags(s.files)...)
	}
	for _, file := range s.fromKiln {
		into.add(file, info)
	}
	return nil
}

func structTags(files []*ast.File) (tags []string) {
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if field, ok := node.(*ast.Field); ok && field.Tag != nil {
				tag, _ := strconv.Unquote(field.Tag.Value) // it has been parsed
				tags = append(tags, tag)
			}
		}
	}
	return tags
}
