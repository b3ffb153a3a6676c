package breaking

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/kiln/kiln/internal/tool/gotool"
)

// This file makes the copy's modules load where they now stand.

// enter runs step in the copy's counterpart of the current directory. It reports false if the commit has no module there.
func (c *checkout) enter(step func() error) (hasModule bool, err error) {
	env, err := gotool.ReadEnv(context.Background())
	if err != nil {
		return false, err
	}
	here, err := os.Getwd()
	if err != nil {
		return false, err
	}
	modules, workspace, err := c.modules(env)
	if err != nil || len(modules) == 0 {
		return false, err
	}
	there, _ := c.counterpart(here)
	if err := os.MkdirAll(there, 0o700); err != nil {
		return false, err
	}
	for _, dir := range modules {
		if err := c.mendReplacements(dir); err != nil {
			return false, err
		}
	}
	if err := os.Chdir(there); err != nil {
		return false, err
	}
	defer gotool.SetEnv("PWD="+there, "GOWORK="+workspace)()
	return true, errors.Join(step(), os.Chdir(here))
}

func hasModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

// findModule returns the copy's folder of one of today's modules, which may have moved since. It is empty if there is none.
func (c *checkout) findModule(today string) (found string) {
	switch dir, isWithin := c.counterpart(today); {
	case !isWithin:
		return ""
	case hasModule(dir):
		return dir
	}
	pathOf := func(dir string) string {
		content, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // without which there is no path
		return modfile.ModulePath(content)
	}
	wanted := pathOf(today)
	// The walk returns no error, since a folder that cannot be read holds no module.
	_ = filepath.WalkDir(c.copy, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "go.mod" && found == "" && pathOf(filepath.Dir(path)) == wanted {
			found = filepath.Dir(path)
			c.moved[today] = found
		}
		return nil
	})
	return found
}

// modules returns the copy's folders of today's main modules, and the value of GOWORK that makes them so there.
func (c *checkout) modules(env gotool.Env) (dirs []string, workspace string, err error) {
	if env.GOWORK == "" {
		if dir := c.findModule(filepath.Dir(env.GOMOD)); dir != "" {
			dirs = append(dirs, dir)
		}
		return dirs, "off", nil
	}
	work, err := gotool.ReadWorkspace(env.GOWORK)
	if err != nil {
		return nil, "", err
	}
	for _, use := range slices.Clone(work.Use) {
		_, isWithin := c.counterpart(use.Path)
		switch dir := c.findModule(use.Path); {
		case dir != "":
			gotool.SetFolder(use.Syntax, dir)
			dirs = append(dirs, dir)
		case isWithin:
			err = errors.Join(err, work.DropUse(use.Path))
		}
	}
	for _, r := range work.Replace {
		if r.New.Version == "" {
			gotool.SetFolder(r.Syntax, c.replacement(gotool.Absolute(filepath.Dir(env.GOWORK), r.New.Path)))
		}
	}
	workspace = filepath.Join(c.scratch, "go.work")
	return dirs, workspace, errors.Join(err, work.Write(workspace))
}

// replacement returns the copy's folder for a replace directive or, if the commit lacks that module, the real one.
func (c *checkout) replacement(dir string) string {
	if copied, isWithin := c.counterpart(dir); isWithin && hasModule(copied) {
		return copied
	}
	return dir
}

// mendReplacements makes a module's replace directives hold where it now stands.
func (c *checkout) mendReplacements(dir string) error {
	path := filepath.Join(dir, "go.mod")
	file, err := gotool.ReadMod(path)
	if err != nil {
		return err
	}
	// The folders of a vendored module are never read, and its list must match go.mod.
	if _, err := os.Stat(filepath.Join(dir, "vendor", "modules.txt")); err == nil {
		return nil
	}
	home, _ := c.original(dir)
	for _, r := range file.Replace {
		if r.New.Version == "" {
			gotool.SetFolder(r.Syntax, c.replacement(gotool.Absolute(home, r.New.Path)))
		}
	}
	// The commit's go.mod could be a link to a file of the user's, so it is replaced and not written through.
	return errors.Join(os.Remove(path), os.WriteFile(path, modfile.Format(file.Syntax), 0o600))
}
