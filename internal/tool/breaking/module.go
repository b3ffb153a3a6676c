package breaking

import (
	"context"
	"errors"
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
	there, _ := c.counterpart(here)
	if err := os.MkdirAll(there, 0o700); err != nil {
		return false, err
	}
	modules, workspace, err := c.modules(env)
	if err != nil || len(modules) == 0 {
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

// modules returns the copy's folders of today's main modules, and the value of GOWORK that makes them so there.
func (c *checkout) modules(env gotool.Env) (dirs []string, workspace string, err error) {
	if env.GOWORK == "" {
		if dir, ok := c.counterpart(filepath.Dir(env.GOMOD)); ok && env.GOMOD != "" && hasModule(dir) {
			dirs = append(dirs, dir)
		}
		return dirs, "off", nil
	}
	work, err := gotool.ReadWorkspace(env.GOWORK)
	if err != nil {
		return nil, "", err
	}
	for _, use := range slices.Clone(work.Use) {
		switch dir, isWithin := c.counterpart(use.Path); {
		case isWithin && hasModule(dir):
			gotool.SetFolder(use.Syntax, dir)
			dirs = append(dirs, dir)
		case isWithin:
			err = errors.Join(err, work.DropUse(use.Path))
		}
	}
	workspace = filepath.Join(c.scratch, "go.work")
	return dirs, workspace, errors.Join(err, work.Write(workspace))
}

// mendReplacements points a module's replace directives at the copy where that has the folder, and else at the real one.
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
		if r.New.Version != "" {
			continue
		}
		target := gotool.Absolute(home, r.New.Path)
		if copied, isWithin := c.counterpart(target); isWithin && hasModule(copied) {
			target = copied
		}
		gotool.SetFolder(r.Syntax, target)
	}
	// The commit's go.mod could be a link to a file of the user's, so it is replaced and not written through.
	return errors.Join(os.Remove(path), os.WriteFile(path, modfile.Format(file.Syntax), 0o600))
}
