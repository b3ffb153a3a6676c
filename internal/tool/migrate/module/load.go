package module

import (
	"cmp"
	"context"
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

	"github.com/kiln/kiln/internal/tool/gen/buildtag"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A Build is a platform and a set of tags. The zero value is what the go command does unasked.
type Build struct {
	GOOS, GOARCH string
	Tags         string // separated by commas
}

// Env returns the variables that select the build.
func (b Build) Env() []string {
	if b.GOOS == "" {
		return nil
	}
	return []string{"GOOS=" + b.GOOS, "GOARCH=" + b.GOARCH}
}

// Flags returns the go command's flags that select the build.
func (b Build) Flags() []string {
	if b.Tags == "" {
		return nil
	}
	return []string{"-tags=" + b.Tags}
}

// Builds holds the folders to load under each build.
type Builds map[Build][]string

// Sorted returns the builds in a fixed order, the default first.
func (all Builds) Sorted() []Build {
	return slices.SortedFunc(maps.Keys(all), func(a, b Build) int {
		return cmp.Or(cmp.Compare(a.GOOS, b.GOOS), cmp.Compare(a.GOARCH, b.GOARCH), cmp.Compare(a.Tags, b.Tags))
	})
}

// maxTags bounds the search among sets of tags.
const maxTags = 10

// BuildFor returns a build that meets a constraint, as near to the default as it finds one.
func (m *Module) BuildFor(c buildtag.Constraint) (Build, bool) {
	systems, arches, custom := buildtag.Tags(c)
	custom = slices.DeleteFunc(custom, isSetByGo)
	custom = custom[:min(len(custom), maxTags)]
	for _, goos := range slices.Concat([]string{m.Env.GOOS}, systems, []string{"linux", "windows", "darwin"}) {
		for _, goarch := range slices.Concat([]string{m.Env.GOARCH}, arches, []string{"amd64", "arm64", "wasm"}) {
			if (goos == "js" || goos == "wasip1") != (goarch == "wasm") {
				continue
			}
			for set := range 1 << len(custom) {
				tags := subset(custom, set)
				if !c.HoldsIn(goos, goarch, tags) {
					continue
				}
				if goos == m.Env.GOOS && goarch == m.Env.GOARCH {
					goos, goarch = "", ""
				}
				return Build{goos, goarch, strings.Join(tags, ",")}, true
			}
		}
	}
	return Build{}, false
}

func isSetByGo(tag string) bool {
	return strings.Contains(tag, ".") && (strings.HasPrefix(tag, "go1") || strings.HasPrefix(tag, "goexperiment")) ||
		slices.Contains([]string{"unix", "cgo", "gc", "gccgo", "race", "ignore"}, tag)
}

// subset returns the tags whose bits are in set.
func subset(tags []string, set int) (chosen []string) {
	for i, tag := range tags {
		if set>>i&1 == 1 {
			chosen = append(chosen, tag)
		}
	}
	slices.Sort(chosen)
	return chosen
}

// Load type-checks the packages in some folders, and their tests. It reads all
// from source, which takes far less time than compiling generated code does.
func (m *Module) Load(ctx context.Context, fset *token.FileSet, b Build, dirs []string) ([]*packages.Package, error) {
	// Without its -mod flag, the go command leaves go.mod alone.
	return loadFrom(ctx, fset, b, m.Root, m.patterns(b, dirs), m.BuildFlags(), "GOFLAGS="+m.FlagsWith(""))
}

// Load is [Module.Load] for the copy, which must have been entered.
func (c *Copy) Load(ctx context.Context, fset *token.FileSet, b Build, dirs []string) ([]*packages.Package, error) {
	return loadFrom(ctx, fset, b, c.Root, c.module.patterns(b, dirs), nil)
}

func loadFrom(ctx context.Context, fset *token.FileSet, b Build, root string, patterns, flags []string, env ...string) ([]*packages.Package, error) {
	config := &packages.Config{
		Mode:    packages.LoadAllSyntax | packages.NeedModule | packages.NeedForTest | packages.NeedEmbedFiles,
		Context: ctx, Dir: root, Fset: fset, Tests: true, BuildFlags: slices.Concat(flags, b.Flags()),
		Env: slices.Concat(os.Environ(), b.Env(), env),
		ParseFile: func(fset *token.FileSet, path string, content []byte) (*ast.File, error) {
			file, err := parser.ParseFile(fset, path, content, parser.SkipObjectResolution|parser.ParseComments)
			if file != nil && isDependency(root, path) {
				file = source.WithoutBodies(file)
			}
			return file, err
		},
	}
	loaded, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, fmt.Errorf("loading the packages: %w", err)
	}
	return slices.DeleteFunc(loaded, func(p *packages.Package) bool { return strings.HasSuffix(p.ID, ".test") }), nil
}

// isDependency reports whether a file is another module's. What cgo makes of a file has no extension.
func isDependency(root, path string) bool {
	own := within(path, root) && !within(path, filepath.Join(root, "vendor"))
	return !own && filepath.Ext(path) == ".go"
}

// patterns returns what to load under a build. The default one takes the whole
// module, since packages that are left out may use those that are migrated.
func (m *Module) patterns(b Build, dirs []string) (patterns []string) {
	if b == (Build{}) {
		patterns = []string{"./..."}
		dirs = slices.DeleteFunc(slices.Clone(m.Dirs), func(dir string) bool { return !m.isLinked(dir) })
	}
	for _, dir := range dirs {
		relative, _ := filepath.Rel(m.Root, dir) // it is below the root
		patterns = append(patterns, "./"+filepath.ToSlash(relative))
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// A CompileError is a reason why a package does not build.
type CompileError struct {
	Pos     token.Position
	Message string
}

var errorPlace = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// CompileErrors returns the errors of a package below root. It prefers those of
// the type checker, which the go command's only repeat.
func CompileErrors(p *packages.Package, root string) []CompileError {
	own := slices.ContainsFunc(p.Errors, func(err packages.Error) bool { return err.Kind != packages.ListError })
	var errs []CompileError
	for _, err := range p.Errors {
		if own && err.Kind == packages.ListError || strings.HasPrefix(err.Msg, "\t") {
			continue
		}
		e := CompileError{Message: err.Msg}
		if place := errorPlace.FindStringSubmatch(err.Pos); place != nil {
			e.Pos.Filename = place[1]
			if !filepath.IsAbs(place[1]) {
				e.Pos.Filename = filepath.Join(root, place[1])
			}
			e.Pos.Line, _ = strconv.Atoi(place[2])
			e.Pos.Column, _ = strconv.Atoi(cmp.Or(place[3], "1"))
		}
		errs = append(errs, e)
	}
	return errs
}
