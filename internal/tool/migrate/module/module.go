// Package module finds, loads and copies the Go module that is being migrated.
// It knows the ways of the go command, and nothing of serializers.
package module

import (
	"context"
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

// A Module is the one that is being migrated.
type Module struct {
	Root string
	Path string
	// GoMod is the file that the go command reads: go.mod, or the one that GOFLAGS gives -modfile.
	GoMod string
	// Dirs holds the folders of the packages to migrate, sorted.
	Dirs []string
	Env  gotool.Env
}

// Find returns the one module that holds the packages which some patterns match.
func Find(ctx context.Context, patterns []string) (*Module, error) {
	dirs, err := load.Match(patterns, "")
	if err != nil {
		return nil, err
	}
	if len(dirs) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	m := &Module{Root: moduleRoot(dirs[0]), Dirs: dirs}
	for _, dir := range dirs {
		if other := moduleRoot(dir); other != m.Root {
			return nil, fmt.Errorf("the packages are in several modules, %s and %s; migrate one at a time, dependencies first", m.Root, other)
		}
	}
	if m.Env, err = gotool.ReadEnv(ctx); err != nil {
		return nil, err
	}
	if err := m.readGoMod(); err != nil {
		return nil, err
	}
	return m, m.addLinkedPackages(ctx, patterns)
}

func (m *Module) readGoMod() (err error) {
	m.GoMod = filepath.Join(m.Root, "go.mod")
	for flag := range strings.FieldsSeq(m.Env.GOFLAGS) {
		if path, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "modfile="); ok {
			if m.GoMod, err = filepath.Abs(path); err != nil {
				return err
			}
		}
	}
	content, err := os.ReadFile(m.GoMod)
	m.Path = modfile.ModulePath(content)
	return err
}

// GoSum returns the path of the checksums that go with GoMod.
func (m *Module) GoSum() string { return strings.TrimSuffix(m.GoMod, ".mod") + ".sum" }

// HasOtherGoMod reports whether GOFLAGS has a -modfile in place of go.mod.
func (m *Module) HasOtherGoMod() bool { return m.GoMod != filepath.Join(m.Root, "go.mod") }

// BuildFlags returns what FlagsWith leaves out, and the module needs where it stands.
func (m *Module) BuildFlags() []string {
	if m.HasOtherGoMod() {
		return []string{"-modfile=" + m.GoMod}
	}
	return nil
}

// addLinkedPackages adds the packages that lie behind symbolic links, which ./... passes over although others import them.
func (m *Module) addLinkedPackages(ctx context.Context, patterns []string) error {
	const format = "{{if and .Module .Module.Main}}{{.ImportPath}}\t{{.Dir}}{{end}}"
	out, err := gotool.Run(ctx, slices.Concat([]string{"list", "-e", "-deps", "-test", "-f", format, "--"}, patterns)...)
	for line := range strings.Lines(string(out)) {
		path, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		spans := func(pattern string) bool {
			top, recursive := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
			folder, _ := filepath.Abs(top) // Match has read the current directory
			return recursive && (within(dir, folder) || strings.HasPrefix(path, top+"/"))
		}
		if m.isLinked(dir) && !m.Migrates(dir) && slices.ContainsFunc(patterns, spans) {
			m.Dirs = append(m.Dirs, dir)
		}
	}
	slices.Sort(m.Dirs)
	return err
}

// isLinked reports whether the way from the root to one of the module's folders has a symbolic link.
func (m *Module) isLinked(dir string) bool {
	for ; dir != m.Root && within(dir, m.Root); dir = filepath.Dir(dir) {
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
	for !Exists(filepath.Join(dir, "go.mod")) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	return dir
}

// Exists reports whether there is a file or folder at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Migrates reports whether a folder holds one of the packages to migrate.
func (m *Module) Migrates(dir string) bool { return slices.Contains(m.Dirs, dir) }

// Vendors reports whether a module or workspace has a vendor folder in use.
func Vendors(root string) bool { return Exists(filepath.Join(root, "vendor", "modules.txt")) }

// FlagsWith returns the user's GOFLAGS with another -mod flag, which may be none, and without -modfile.
// That is no use in the copy, and go/packages runs a command outside the module that refuses it.
func (m *Module) FlagsWith(mod string) string {
	flags := slices.DeleteFunc(strings.Fields(m.Env.GOFLAGS), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return name == "mod" || name == "modfile"
	})
	// The space keeps the result from being empty, which would give way to what go env -w has set.
	return strings.Join(flags, " ") + " " + mod
}

var repositoryFolders = []string{".git", ".hg", ".svn", ".jj"}

// Walk visits the module's own files and folders. It visits a nested module's folder, but not its contents.
// It follows only the links that lead to packages to migrate.
func (m *Module) Walk(visit func(path string, entry fs.DirEntry) error) error {
	return m.walkFrom(m.Root, visit)
}

func (m *Module) walkFrom(top string, visit func(path string, entry fs.DirEntry) error) error {
	// The dot makes the walk enter a top that is a symbolic link.
	return filepath.WalkDir(top+string(filepath.Separator)+".", func(path string, entry fs.DirEntry, err error) error {
		path = filepath.Clean(path)
		switch {
		case err != nil && path != m.Root:
			return nil // what cannot be read is in no build
		case err != nil:
			return err
		case entry.Type()&fs.ModeSymlink != 0 && slices.ContainsFunc(m.Dirs, func(dir string) bool { return within(dir, path) }):
			return m.walkFrom(path, visit)
		case !entry.IsDir() || path == top:
			return visit(path, entry)
		case path == filepath.Join(m.Root, "vendor") || entry.Name() == "node_modules" || slices.Contains(repositoryFolders, entry.Name()):
			return fs.SkipDir
		}
		if err := visit(path, entry); err != nil || !Exists(filepath.Join(path, "go.mod")) {
			return err
		}
		return fs.SkipDir
	})
}
