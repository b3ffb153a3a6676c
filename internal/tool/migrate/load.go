package migrate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// load type-checks packages and their tests, from the module at root. It reads
// all from source, which takes far less time than compiling generated code does.
func (r *run) load(b build, root string, flags []string, env ...string) ([]*packages.Package, error) {
	config := &packages.Config{
		Mode:    packages.LoadAllSyntax | packages.NeedModule | packages.NeedForTest | packages.NeedEmbedFiles,
		Context: r.ctx, Dir: root, Fset: r.parser.Fset, Tests: true, BuildFlags: slices.Concat(flags, b.flags()),
		Env: slices.Concat(os.Environ(), b.env(), env),
		ParseFile: func(fset *token.FileSet, path string, content []byte) (*ast.File, error) {
			file, err := parser.ParseFile(fset, path, content, parser.SkipObjectResolution|parser.ParseComments)
			if file != nil && isDependency(root, path) {
				dropBodies(file)
			}
			return file, err
		},
	}
	loaded, err := packages.Load(config, r.patterns(b)...)
	if err != nil {
		return nil, fmt.Errorf("loading the packages: %w", err)
	}
	return slices.DeleteFunc(loaded, func(p *packages.Package) bool { return strings.HasSuffix(p.ID, ".test") }), nil
}

// isDependency reports whether a file is another module's. What cgo makes of a file has no extension.
func isDependency(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	own := err == nil && filepath.IsLocal(relative) && !strings.HasPrefix(relative, "vendor"+string(filepath.Separator))
	return !own && filepath.Ext(path) == ".go"
}

func dropBodies(file *ast.File) {
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			fn.Body = nil
		}
	}
}

// patterns returns what to load under a build. The default one takes the whole
// module, since packages that are left out may use those that are migrated.
func (r *run) patterns(b build) []string {
	dirs, patterns := r.builds[b], []string(nil)
	if b == (build{}) {
		dirs, patterns = slices.DeleteFunc(slices.Clone(r.dirs), func(dir string) bool { return !r.module.isLinked(dir) }), []string{"./..."}
	}
	for _, dir := range dirs {
		relative, _ := filepath.Rel(r.module.root, dir) // it is below the root
		patterns = append(patterns, "./"+filepath.ToSlash(relative))
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

func (r *run) sortedBuilds() []build { return slices.SortedFunc(maps.Keys(r.builds), compareBuilds) }

// A compileError is a reason why a package does not build.
type compileError struct {
	at      token.Position
	message string
}

var errorPlace = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// compileErrors prefers those of the type checker, which the go command's only repeat.
func compileErrors(p *packages.Package, root string) []compileError {
	own := slices.ContainsFunc(p.Errors, func(err packages.Error) bool { return err.Kind != packages.ListError })
	var errs []compileError
	for _, err := range p.Errors {
		if own && err.Kind == packages.ListError || strings.HasPrefix(err.Msg, "\t") {
			continue
		}
		e := compileError{message: err.Msg}
		if place := errorPlace.FindStringSubmatch(err.Pos); place != nil {
			e.at.Filename = place[1]
			if !filepath.IsAbs(place[1]) {
				e.at.Filename = filepath.Join(root, place[1])
			}
			e.at.Line, _ = strconv.Atoi(place[2])
			e.at.Column, _ = strconv.Atoi(cmp.Or(place[3], "1"))
		}
		errs = append(errs, e)
	}
	return errs
}

// key is the same for an error before and after the migration, which moves lines and renames packages.
func (e compileError) key() string {
	message := e.message
	for _, t := range tools {
		message = strings.ReplaceAll(message, t.compat, t.library)
	}
	return e.at.Filename + ": " + message
}
