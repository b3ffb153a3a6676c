package module

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kiln/kiln/internal/tool/gotool"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

// LargeFile is a size above that of any script, and of what is worth copying.
const LargeFile = 1 << 20

// A Copy is a copy of a module in a temporary folder, where it can be changed and built.
type Copy struct {
	module *Module
	Root   string
	// Env holds the variables that point the go command at the copy.
	Env []string
	// folders holds those that go.mod's replace directives had, by the module replaced. The copy's are absolute.
	folders map[string]string
}

// CopyTo copies the module to a place below top. The files in changed get that content
// instead, or are left out if it is nil. embedded holds those that go:embed lines name.
func (m *Module) CopyTo(top string, changed map[string][]byte, embedded map[string]bool) (*Copy, error) {
	// The copy lies as deep as the module does, to leave room for its surroundings.
	root := filepath.Join(top, "disk", strings.TrimPrefix(m.Root, filepath.VolumeName(m.Root)))
	c := &Copy{module: m, Root: root, folders: map[string]string{}}
	err := m.Walk(func(path string, entry fs.DirEntry) error {
		switch content, isChanged := changed[path]; {
		case !isChanged:
			return c.copyEntry(path, entry, embedded[path])
		case content != nil:
			return os.WriteFile(c.PathOf(path), content, 0o666)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.linkSurroundings()
	if err := c.copyModuleFiles(); err != nil {
		return nil, err
	}
	if m.Env.GOWORK == "" {
		c.Env = []string{"PWD=" + root, "GOWORK=off", "GOFLAGS=" + m.FlagsWith("-mod=mod")}
		return c, nil
	}
	work := filepath.Join(top, "go.work")
	c.Env = []string{"PWD=" + root, "GOWORK=" + work, "GOFLAGS=" + m.FlagsWith("")}
	return c, c.copyWorkspace(work)
}

// PathOf returns the path in the copy of one of the module's files.
func (c *Copy) PathOf(path string) string {
	switch path {
	case c.module.GoMod:
		return filepath.Join(c.Root, "go.mod")
	case c.module.GoSum():
		return filepath.Join(c.Root, "go.sum")
	}
	return c.Root + strings.TrimPrefix(path, c.module.Root)
}

// OriginalPaths turns the copy's paths in a text into the module's.
func (c *Copy) OriginalPaths(text string) string {
	return strings.ReplaceAll(text, c.Root, c.module.Root)
}

// copyEntry copies a file or folder. What nothing writes and is dear to copy becomes a link: large data, and other modules.
func (c *Copy) copyEntry(path string, entry fs.DirEntry, embedded bool) error {
	m := c.module
	isOtherModule := entry.IsDir() && path != m.Root && Exists(filepath.Join(path, "go.mod"))
	if entry.IsDir() && !isOtherModule {
		return os.MkdirAll(c.PathOf(path), 0o777)
	}
	moduleFiles := []string{m.GoMod, m.GoSum(), filepath.Join(m.Root, "go.mod"), filepath.Join(m.Root, "go.sum")}
	switch info, err := os.Stat(path); {
	case err != nil || slices.Contains(moduleFiles, path):
		return nil
	case info.IsDir(), info.Size() > LargeFile && filepath.Ext(path) != ".go" && !embedded: // go:embed takes no link
		link(path, c.PathOf(path))
		return nil
	case !info.Mode().IsRegular():
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil && filepath.Ext(path) == ".go" { // any other file may well be in no build
		return err
	}
	return os.WriteFile(c.PathOf(path), content, 0o666)
}

// linkSurroundings fills the folders above the copy with links to what is around the
// module, so that a path which leaves it, as that of a C header may, still leads there.
func (c *Copy) linkSurroundings() {
	for dir, twin := c.module.Root, c.Root; filepath.Dir(dir) != dir; dir, twin = filepath.Dir(dir), filepath.Dir(twin) {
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

// copyModuleFiles gives the copy the go.mod that is in use, with its replacements still in reach.
func (c *Copy) copyModuleFiles() error {
	for _, path := range []string{c.module.GoMod, c.module.GoSum()} {
		content, err := rewrite.ReadIfPresent(path)
		if err == nil && content != nil {
			err = os.WriteFile(c.PathOf(path), content, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return c.EditGoMod(func(file *modfile.File) error {
		for _, r := range file.Replace {
			if r.New.Version == "" {
				c.folders[r.Old.String()] = r.New.Path
				gotool.SetFolder(r.Syntax, gotool.Absolute(c.module.Root, r.New.Path))
			}
		}
		return nil
	})
}

// copyWorkspace writes the user's go.work at path, with the copy in place of the module.
func (c *Copy) copyWorkspace(path string) error {
	w, err := gotool.ReadWorkspace(c.module.Env.GOWORK)
	if err != nil {
		return err
	}
	for _, use := range w.Use {
		if use.Path == c.module.Root {
			gotool.SetFolder(use.Syntax, c.Root)
		}
	}
	return w.Write(path)
}

// EditGoMod changes the copy's go.mod.
func (c *Copy) EditGoMod(edit func(*modfile.File) error) error {
	path := filepath.Join(c.Root, "go.mod")
	file, err := gotool.ReadMod(path)
	if err != nil {
		return err
	}
	if err := edit(file); err != nil {
		return err
	}
	file.Cleanup()
	return os.WriteFile(path, modfile.Format(file.Syntax), 0o666)
}

// RestoreReplacements gives the folders in go.mod and vendor/modules.txt their
// first spelling, so that both can be copied back. The copy then no longer builds.
func (c *Copy) RestoreReplacements() error {
	if Vendors(c.Root) {
		path := filepath.Join(c.Root, "vendor", "modules.txt")
		list, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for _, dir := range c.folders {
			list = bytes.ReplaceAll(list, []byte("=> "+gotool.Absolute(c.module.Root, dir)+"\n"), []byte("=> "+dir+"\n"))
		}
		if err := os.WriteFile(path, list, 0o666); err != nil {
			return err
		}
	}
	return c.EditGoMod(func(file *modfile.File) error {
		for _, r := range file.Replace {
			if dir, ok := c.folders[r.Old.String()]; ok {
				gotool.SetFolder(r.Syntax, dir)
			}
		}
		return nil
	})
}

// Enter moves this process into the copy, and points the go command at it, until leave is called.
func (c *Copy) Enter() (leave func(), err error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if err := os.Chdir(c.Root); err != nil {
		return nil, err
	}
	restore := gotool.SetEnv(c.Env...)
	return func() {
		restore()
		_ = os.Chdir(dir) // all that follows uses absolute paths
	}, nil
}
