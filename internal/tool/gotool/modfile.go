package gotool

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/kiln/kiln/internal/tool/rewrite"
)

// ReadMod parses a go.mod file.
func ReadMod(path string) (*modfile.File, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(path, content, nil)
}

// A Workspace is a go.work file that holds wherever it is written, with the checksums that go with it.
type Workspace struct {
	*modfile.WorkFile
	sums []byte
}

// ReadWorkspace parses a go.work file, and makes its folders absolute.
func ReadWorkspace(path string) (Workspace, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return Workspace{}, err
	}
	file, err := modfile.ParseWork(path, content, nil)
	if err != nil {
		return Workspace{}, err
	}
	for _, use := range file.Use {
		use.Path = Absolute(filepath.Dir(path), use.Path)
		SetFolder(use.Syntax, use.Path)
	}
	for _, r := range file.Replace {
		if r.New.Version == "" {
			SetFolder(r.Syntax, Absolute(filepath.Dir(path), r.New.Path))
		}
	}
	sums, err := rewrite.ReadIfPresent(path + ".sum")
	return Workspace{file, sums}, err
}

// Write stores the workspace as the go.work file at path.
func (w Workspace) Write(path string) error {
	w.Cleanup()
	return errors.Join(os.WriteFile(path, modfile.Format(w.Syntax), 0o600), os.WriteFile(path+".sum", w.sums, 0o600))
}

// SetFolder changes the folder of a use or replace directive in place, so that its comments and its neighbours stay.
func SetFolder(directive *modfile.Line, dir string) {
	directive.Token[len(directive.Token)-1] = modfile.AutoQuote(dir)
}

// Absolute resolves a path that the go command takes to be relative to dir.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
