package migrate

import (
	"go/version"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// This file edits go.mod and go.work files.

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
