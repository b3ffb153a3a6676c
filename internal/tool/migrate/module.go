package migrate

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gotool"
)

// A module is the one that is being migrated.
type module struct {
	root string
	path string
	// goMod is the file that the go command reads: go.mod, or the one that GOFLAGS gives -modfile.
	goMod string
	// dirs holds the folders of the packages to migrate.
	dirs []string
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
	if err := gotool.Ask(r.ctx, &r.module.env, "env", "-json", "GOWORK", "GOFLAGS", "GOOS", "GOARCH"); err != nil {
		return err
	}
	if err := r.module.readGoMod(); err != nil {
		return err
	}
	return r.addLinkedPackages()
}

func (m *module) readGoMod() (err error) {
	m.goMod = filepath.Join(m.root, "go.mod")
	for flag := range strings.FieldsSeq(m.env.GOFLAGS) {
		if path, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "modfile="); ok {
			if m.goMod, err = filepath.Abs(path); err != nil {
				return err
			}
		}
	}
	content, err := os.ReadFile(m.goMod)
	m.path = modfile.ModulePath(content)
	return err
}

func (m *module) goSum() string { return strings.TrimSuffix(m.goMod, ".mod") + ".sum" }

func (m *module) hasOtherGoMod() bool { return m.goMod != filepath.Join(m.root, "go.mod") }

// buildFlags returns what flagsWith leaves out, and the module needs where it stands.
func (m *module) buildFlags() []string {
	if m.hasOtherGoMod() {
		return []string{"-modfile=" + m.goMod}
	}
	return nil
}

// addLinkedPackages adds the packages that lie behind symbolic links, which ./... passes over although others import them.
func (r *run) addLinkedPackages() error {
	const format = "{{if and .Module .Module.Main}}{{.ImportPath}}\t{{.Dir}}{{end}}"
	out, err := gotool.Run(r.ctx, slices.Concat([]string{"list", "-e", "-deps", "-test", "-f", format, "--"}, r.Patterns)...)
	for line := range strings.Lines(string(out)) {
		path, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		spans := func(pattern string) bool {
			top, recursive := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
			folder, _ := filepath.Abs(top) // Match has read the current directory
			return recursive && (within(dir, folder) || strings.HasPrefix(path, top+"/"))
		}
		if r.module.isLinked(dir) && !r.migrates(dir) && slices.ContainsFunc(r.Patterns, spans) {
			r.dirs = append(r.dirs, dir)
		}
	}
	slices.Sort(r.dirs)
	r.module.dirs = r.dirs
	return err
}

// isLinked reports whether the way from the root to one of the module's folders has a symbolic link.
func (m *module) isLinked(dir string) bool {
	for ; dir != m.root && within(dir, m.root); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

// within reports whether a path is dir, or is below it.
func within(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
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

// flagsWith returns the user's GOFLAGS with another -mod flag, which may be none, and without -modfile.
// That is no use in the copy, and go/packages runs a command outside the module that refuses it.
func (m *module) flagsWith(mod string) string {
	flags := slices.DeleteFunc(strings.Fields(m.env.GOFLAGS), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return name == "mod" || name == "modfile"
	})
	// The space keeps the result from being empty, which would give way to what go env -w has set.
	return strings.Join(flags, " ") + " " + mod
}

var repositoryFolders = []string{".git", ".hg", ".svn", ".jj"}

// walk visits the module's own files and folders. It visits a nested module's folder, but not its contents.
// It follows only the links that lead to packages to migrate.
func (m *module) walk(visit func(path string, entry fs.DirEntry) error) error {
	return m.walkFrom(m.root, visit)
}

func (m *module) walkFrom(top string, visit func(path string, entry fs.DirEntry) error) error {
	// The dot makes the walk enter a top that is a symbolic link.
	return filepath.WalkDir(top+string(filepath.Separator)+".", func(path string, entry fs.DirEntry, err error) error {
		path = filepath.Clean(path)
		switch {
		case err != nil && path != m.root:
			return nil // what cannot be read is in no build
		case err != nil:
			return err
		case entry.Type()&fs.ModeSymlink != 0 && slices.ContainsFunc(m.dirs, func(dir string) bool { return within(dir, path) }):
			return m.walkFrom(path, visit)
		case !entry.IsDir() || path == top:
			return visit(path, entry)
		case path == filepath.Join(m.root, "vendor") || entry.Name() == "node_modules" || slices.Contains(repositoryFolders, entry.Name()):
			return fs.SkipDir
		}
		if err := visit(path, entry); err != nil || !exists(filepath.Join(path, "go.mod")) {
			return err
		}
		return fs.SkipDir
	})
}
