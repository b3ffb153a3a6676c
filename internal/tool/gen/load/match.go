package load

import (
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Match returns the directories of the packages that the patterns name, sorted.
func Match(patterns []string, tags string) ([]string, error) {
	flags := buildFlags(tags, "-find", "-json=ImportPath,Dir,Module,Error,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles")
	listings, err := goList(flags, patterns)
	if err != nil {
		return nil, err
	}
	dirs := map[string]bool{}
	var errs []error
	for _, l := range listings {
		switch {
		case l.inMainModule():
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
	if listings, err = goList(flags, passedOver); err != nil {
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
