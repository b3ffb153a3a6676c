package migrate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kiln/kiln/internal/gen/load"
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
	env, err := r.goCommand("env", "-json", "GOWORK", "GOFLAGS", "GOOS", "GOARCH")
	if err != nil {
		return err
	}
	return json.Unmarshal(env, &r.module.env)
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

// goCommand runs the go command. If that fails, the error is its own message.
func (r *run) goCommand(args ...string) ([]byte, error) {
	out, err := exec.CommandContext(r.ctx, "go", args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return out, err
}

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

// editGoMod changes the go.mod file in dir.
func editGoMod(dir string, edit func(*modfile.File) error) error {
	path := filepath.Join(dir, "go.mod")
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := modfile.Parse(path, content, nil)
	if err != nil {
		return err
	}
	if err := edit(file); err != nil {
		return err
	}
	file.Cleanup()
	return os.WriteFile(path, modfile.Format(file.Syntax), 0o666)
}

// languageOf returns a module's language version, such as go1.26.
func languageOf(file *modfile.File) string {
	if file.Go == nil {
		return "go1.16" // as the go command assumes
	}
	return version.Lang("go" + file.Go.Version)
}

// swapTools makes Kiln a tool of the module, in place of the others.
func swapTools(file *modfile.File) error {
	for _, t := range tools {
		if err := file.DropTool(t.program); err != nil {
			return err
		}
	}
	return file.AddTool(kilnCommand)
}

// A relocation keeps the relative paths of a go.mod or go.work file right while it stands elsewhere.
type relocation struct {
	home     string                     // where the file belongs
	original map[modfile.Replace]string // the relative paths, by a directive with only Old set
}

func (l *relocation) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.home, path)
}

func (l *relocation) leave(replaces []*modfile.Replace) {
	l.original = map[modfile.Replace]string{}
	for _, r := range replaces {
		if r.New.Version == "" {
			l.original[modfile.Replace{Old: r.Old}] = r.New.Path
			setReplacement(r, l.absolute(r.New.Path))
		}
	}
}

func (l *relocation) comeBack(replaces []*modfile.Replace) {
	for _, r := range replaces {
		if path, ok := l.original[modfile.Replace{Old: r.Old}]; ok {
			setReplacement(r, path)
		}
	}
}

// setReplacement changes the folder of a directive in place, so that its comments and its neighbours stay.
func setReplacement(r *modfile.Replace, path string) {
	r.Syntax.Token[len(r.Syntax.Token)-1] = modfile.AutoQuote(path)
}

// relocateWorkspace returns the user's go.work with the copy at root in place of the module.
func (m *module) relocateWorkspace(root string) ([]byte, error) {
	content, err := os.ReadFile(m.env.GOWORK)
	if err != nil {
		return nil, err
	}
	file, err := modfile.ParseWork(m.env.GOWORK, content, nil)
	if err != nil {
		return nil, err
	}
	moved := relocation{home: filepath.Dir(m.env.GOWORK)}
	moved.leave(file.Replace)
	for _, use := range file.Use {
		dir := moved.absolute(use.Path)
		if filepath.Clean(dir) == m.root {
			dir = root
		}
		use.Syntax.Token[len(use.Syntax.Token)-1] = modfile.AutoQuote(dir)
	}
	return modfile.Format(file.Syntax), nil
}
