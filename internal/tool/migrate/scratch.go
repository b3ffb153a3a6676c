package migrate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kiln/kiln/internal/tool/gotool"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

// A scratch is a copy of the module, in which the migration is tried.
type scratch struct {
	*run
	// top is a temporary folder, and root is the copy within it.
	top, root string
	// migrated says that the copy has the changes, and lacks the tools' output.
	migrated bool
	moved    relocation
	// env points the go command at the copy. userEnv is the whole environment without it.
	env, userEnv []string
	// language is the go line that the module had.
	language string
	// shownInUse holds the tools for which a proof.DiffersInUse has been reported.
	shownInUse map[*tool]bool
}

// newScratch copies the module to a place below top.
func (r *run) newScratch(top string, migrated bool) (*scratch, error) {
	disk := filepath.Join(top, "disk")
	s := &scratch{
		run: r, top: top, root: filepath.Join(disk, strings.TrimPrefix(r.module.root, filepath.VolumeName(r.module.root))),
		migrated: migrated, moved: relocation{home: r.module.root}, userEnv: os.Environ(), shownInUse: map[*tool]bool{},
	}
	if err := r.module.walk(s.copy); err != nil {
		return nil, err
	}
	s.linkSurroundings()
	if err := s.copyModuleFiles(); err != nil {
		return nil, err
	}
	s.env = []string{"PWD=" + s.root, "GOWORK=off", "GOFLAGS=" + s.module.flagsWith("-mod=mod")}
	if !s.module.inWorkspace() {
		return s, nil
	}
	work := filepath.Join(top, "go.work")
	s.env = []string{"PWD=" + s.root, "GOWORK=" + work, "GOFLAGS=" + s.module.flagsWith("")}
	content, err := s.module.relocateWorkspace(s.root)
	sums, _ := os.ReadFile(s.module.env.GOWORK + ".sum") // there may be none
	return s, errors.Join(err, os.WriteFile(work, content, 0o666), os.WriteFile(work+".sum", sums, 0o666))
}

// staged returns the path in the copy of one of the module's files.
func (s *scratch) staged(path string) string {
	switch path {
	case s.module.goMod:
		return filepath.Join(s.root, "go.mod")
	case s.module.goSum():
		return filepath.Join(s.root, "go.sum")
	}
	return s.root + strings.TrimPrefix(path, s.module.root)
}

// home turns the copy's paths in a text into the module's.
func (s *scratch) home(text string) string { return strings.ReplaceAll(text, s.root, s.module.root) }

// copy copies one entry. What nothing writes and is dear to copy becomes a link: large data, and other modules.
func (s *scratch) copy(path string, entry fs.DirEntry) error {
	isOtherModule := entry.IsDir() && path != s.module.root && exists(filepath.Join(path, "go.mod"))
	if entry.IsDir() && !isOtherModule {
		return os.MkdirAll(s.staged(path), 0o777)
	}
	switch info, err := os.Stat(path); {
	case err != nil || s.migrated && s.outputs[path] != nil || s.isModuleFile(path):
		return nil
	case s.migrated && s.changes[path] != nil:
		return os.WriteFile(s.staged(path), s.changes[path].New, 0o666)
	case info.IsDir(), info.Size() > largeFile && filepath.Ext(path) != ".go" && !s.embedded[path]: // go:embed takes no link
		link(path, s.staged(path))
		return nil
	case !info.Mode().IsRegular():
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil && filepath.Ext(path) == ".go" {
		return err
	}
	return os.WriteFile(s.staged(path), content, 0o666)
}

func (s *scratch) isModuleFile(path string) bool {
	root := s.module.root
	return slices.Contains([]string{s.module.goMod, s.module.goSum(), filepath.Join(root, "go.mod"), filepath.Join(root, "go.sum")}, path)
}

// copyModuleFiles gives the copy the go.mod that is in use, with its replacements still in reach.
func (s *scratch) copyModuleFiles() error {
	for _, path := range []string{s.module.goMod, s.module.goSum()} {
		content, err := rewrite.ReadIfPresent(path)
		if err == nil && content != nil {
			err = os.WriteFile(s.staged(path), content, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return editGoMod(s.root, func(file *modfile.File) error {
		s.moved.leave(file.Replace)
		return nil
	})
}

// linkSurroundings fills the folders above the copy with links to what is around the
// module, so that a path which leaves it, as that of a C header may, still leads there.
func (s *scratch) linkSurroundings() {
	for dir, twin := s.module.root, s.root; filepath.Dir(dir) != dir; dir, twin = filepath.Dir(dir), filepath.Dir(twin) {
		entries, _ := os.ReadDir(filepath.Dir(dir)) // what cannot be listed is left out
		for _, entry := range entries {
			// A repository's own folder would have the go command take the copy for a checkout.
			if name := entry.Name(); name != filepath.Base(dir) && !slices.Contains(repositoryFolders, name) {
				link(filepath.Join(filepath.Dir(dir), name), filepath.Join(filepath.Dir(twin), name))
			}
		}
	}
}

// link makes a symbolic link where the system allows it. Few builds need one, and they then fail with the missing path.
func link(target, path string) { _ = os.Symlink(target, path) }

// enter points the go command at the copy, until leave is called.
func (s *scratch) enter() (leave func(), err error) {
	dir, err := os.Getwd()
	restore := gotool.SetEnv(s.env...)
	return func() { restore(); os.Chdir(dir) }, errors.Join(err, os.Chdir(s.root))
}
