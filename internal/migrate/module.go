package migrate

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/gen/load"
	"github.com/kiln/kiln/internal/gotool"
)

// A module is the one that is being migrated.
type module struct {
	root string
	env  struct{ GOWORK, GOFLAGS, GOOS, GOARCH string }
}

func (r *run) findModule() (err error) {
	if r.dirs, err = load.Match(r.Patterns, ""); err != nil {
		return err
	}
	if len(r.dirs) == 0 {
		return fmt.Errorf("no packages match %s", strings.Join(r.Patterns, " "))
	}
	r.module = &module{root: moduleRoot(r.dirs[0])}
	for _, dir := range r.dirs {
		if other := moduleRoot(dir); other != r.module.root {
			return fmt.Errorf("the packages are in several modules, %s and %s; migrate one at a time, dependencies first", r.module.root, other)
		}
	}
	return gotool.Ask(r.ctx, &r.module.env, "env", "-json", "GOWORK", "GOFLAGS", "GOOS", "GOARCH")
}

func moduleRoot(dir string) string {
	for !exists(filepath.Join(dir, "go.mod")) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r *run) migrates(dir string) bool { return slices.Contains(r.dirs, dir) }

func (m *module) inWorkspace() bool { return m.env.GOWORK != "" && m.env.GOWORK != "off" }

func (m *module) vendors() bool { return exists(filepath.Join(m.root, "vendor", "modules.txt")) }

// flagsWith returns the user's GOFLAGS with another -mod flag, which may be none.
func (m *module) flagsWith(mod string) string {
	flags := slices.DeleteFunc(strings.Fields(m.env.GOFLAGS), func(flag string) bool {
		return strings.HasPrefix(strings.TrimLeft(flag, "-"), "mod=")
	})
	return strings.Join(append(flags, mod), " ")
}

// walk visits the module's own files and folders. It visits a nested module's folder, but not its contents.
func (m *module) walk(visit func(path string, entry fs.DirEntry) error) error {
	// The dot makes the walk enter a root that is a symbolic link.
	return filepath.WalkDir(m.root+string(filepath.Separator)+".", func(path string, entry fs.DirEntry, err error) error {
		path = filepath.Clean(path)
		switch {
		case err != nil && path != m.root:
			return nil // what cannot be read is in no build
		case err != nil:
			return err
		case !entry.IsDir() || path == m.root:
			return visit(path, entry)
		case path == filepath.Join(m.root, "vendor") || slices.Contains([]string{".git", ".hg", ".svn", ".jj", "node_modules"}, entry.Name()):
			return fs.SkipDir
		}
		if err := visit(path, entry); err != nil || !exists(filepath.Join(path, "go.mod")) {
			return err
		}
		return fs.SkipDir
	})
}
