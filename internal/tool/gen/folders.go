package gen

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// folders reads the directories that the call names.
func (r *run) folders() ([]*folder, error) {
	dirs, err := load.Match(r.patterns(), r.Tags)
	if err != nil {
		return nil, err
	}
	takesUnmarked := r.Recipe.All || !r.Recipe.Type.IsZero()
	var folders []*folder
	for _, dir := range dirs {
		if r.OutputDir != "" && !sameFile(r.OutputDir, dir) {
			return nil, fmt.Errorf("-o names the folder %s, but output belongs beside its package, in %s", r.OutputDir, dir)
		}
		if len(r.Files) == 0 && !takesUnmarked && !source.MayUseKiln(dir) {
			continue
		}
		read, err := r.parser.Folder(dir, r.log)
		if err != nil {
			return nil, err
		}
		folders = append(folders, &folder{Folder: read, files: r.filesIn(read)})
	}
	return folders, nil
}

// patterns returns the packages of the call, or those of its files.
func (r *run) patterns() []string {
	if len(r.Packages) > 0 {
		return r.Packages
	}
	if len(r.Files) == 0 {
		return []string{"."}
	}
	var patterns []string
	for _, path := range r.Files {
		dir := filepath.Dir(path)
		if !filepath.IsAbs(dir) {
			dir = "." + string(filepath.Separator) + dir
		}
		if _, err := os.Stat(path); err != nil {
			r.log.Errorf(token.Position{}, "%s: no such file", path)
		} else {
			patterns = append(patterns, dir)
		}
	}
	return patterns
}

// filesIn returns the base names of the call's files that are in d.
func (r *run) filesIn(d *source.Folder) []string {
	var names []string
	for _, path := range r.Files {
		name := filepath.Base(path)
		switch {
		case !sameFile(path, filepath.Join(d.Path, name)) || slices.Contains(names, name):
		case d.Source(name) != nil:
			names = append(names, name)
		case d.Output(name) == nil: // output may have been caught by *.go
			r.log.Errorf(token.Position{}, "%s: go ignores a file of this name", path)
		}
	}
	return names
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
