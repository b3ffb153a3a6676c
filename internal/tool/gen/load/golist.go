package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gotool"
)

// A listing is what go list says about one package.
type listing struct {
	ImportPath string // for a package built for a test, "path [tested.test]"
	Name       string
	Dir        string
	ForTest    string
	Export     string
	Standard   bool
	Module     *struct {
		Main      bool
		GoVersion string
	}
	Error *struct{ Err string }

	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles, CompiledGoFiles []string

	Imports, Deps []string
	ImportMap     map[string]string
}

// path returns the path by which the package is imported.
func (l *listing) path() string {
	path, _, _ := strings.Cut(l.ImportPath, " ")
	return path
}

func (l *listing) inMainModule() bool { return l.Module != nil && l.Module.Main }

// files returns the base names of the Go files of the package and its tests.
func (l *listing) files() []string {
	return slices.Concat(l.GoFiles, l.CgoFiles, l.TestGoFiles, l.XTestGoFiles)
}

// maxArgBytes keeps a command line well below the limit of Windows.
const maxArgBytes = 16 << 10

// goList runs go list on the patterns. A faulty package is listed with its Error.
func goList(flags, patterns []string) ([]*listing, error) {
	var all []*listing
	for len(patterns) > 0 {
		n := 0
		for size := 0; n < len(patterns) && size < maxArgBytes; n++ {
			size += len(patterns[n]) + 1
		}
		out, err := gotool.Run(context.Background(), slices.Concat([]string{"list", "-e"}, flags, []string{"--"}, patterns[:n])...)
		if err != nil {
			return nil, err
		}
		for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
			l := new(listing)
			if err := dec.Decode(l); err != nil {
				return nil, fmt.Errorf("reading the output of go list: %w", err)
			}
			all = append(all, l)
		}
		patterns = patterns[n:]
	}
	return all, nil
}

// buildFlags returns the flags that select a build. With no tags, those of GOFLAGS hold.
func buildFlags(tags string, more ...string) []string {
	// Profile-guided builds list each dependency again, and have the same types.
	flags := append([]string{"-pgo=off"}, more...)
	if tags != "" {
		flags = append(flags, "-tags="+tags)
	}
	return flags
}

// Match returns the directories of the packages that the patterns name, sorted. They must be in a main module.
func Match(patterns []string, tags string) ([]string, error) { return match(patterns, tags, false) }

// MatchAnywhere is Match for packages that are only read, and so may be dependencies.
func MatchAnywhere(patterns []string, tags string) ([]string, error) {
	return match(patterns, tags, true)
}

func match(patterns []string, tags string, anywhere bool) ([]string, error) {
	flags := buildFlags(tags, "-find", "-json=ImportPath,Dir,Module,Error,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles")
	listings, err := goList(flags, patterns)
	if err != nil {
		return nil, err
	}
	dirs := map[string]bool{}
	var errs []error
	for _, l := range listings {
		switch {
		case l.inMainModule(), anywhere && l.Error == nil:
			dirs[l.Dir] = true
		case l.Error != nil:
			errs = append(errs, errors.New(l.Error.Err))
		default:
			errs = append(errs, fmt.Errorf("package %s is outside the main module; to generate for one of its types, mark an alias of it in a package of your own", l.ImportPath))
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}

	// A pattern such as ./... passes over packages whose files are all excluded
	// from this build, but their output may record the tags that include them.
	var passedOver []string
	for _, pattern := range patterns {
		passedOver = append(passedOver, slices.DeleteFunc(subtree(pattern), func(dir string) bool { return dirs[dir] })...)
	}
	listings, err = goList(flags, passedOver)
	if err != nil {
		return nil, err
	}
	for _, l := range listings {
		if l.inMainModule() && len(l.files()) == 0 {
			dirs[l.Dir] = true
		}
	}
	return slices.Sorted(maps.Keys(dirs)), nil
}

// subtree returns the directories with Go files that a pattern such as ./... spans.
func subtree(pattern string) []string {
	top, ok := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	if !ok || !build.IsLocalImport(top) && !filepath.IsAbs(top) {
		return nil
	}
	top, err := filepath.Abs(top)
	if err != nil {
		return nil
	}
	var dirs []string
	// The walk returns no error: go list has reported what cannot be read.
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == top:
		case entry.IsDir() && endsSubtree(path):
			return filepath.SkipDir
		case strings.HasSuffix(path, ".go"):
			dirs = append(dirs, filepath.Dir(path))
		}
		return nil
	})
	return slices.Compact(dirs)
}

func endsSubtree(dir string) bool {
	name := filepath.Base(dir)
	if name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" {
		return true
	}
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

// A Dependent is a package of a main module.
type Dependent struct{ Dir, ImportPath string }

// Dependents returns the packages in dirs, and those of the main modules that import one of them, directly or not.
func Dependents(dirs []string, tags string) ([]Dependent, error) {
	listings, err := goList(buildFlags(tags, "-json=ImportPath,Dir,Deps"), append([]string{"work"}, dirs...))
	if err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, l := range listings {
		named[l.ImportPath] = slices.Contains(dirs, l.Dir)
	}
	var dependents []Dependent
	for _, l := range listings {
		if named[l.ImportPath] || slices.ContainsFunc(l.Deps, func(path string) bool { return named[path] }) {
			dependents = append(dependents, Dependent{l.Dir, l.ImportPath})
		}
	}
	return dependents, nil
}
