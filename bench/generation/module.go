package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/test/shareddata"
)

// A module is a scratch copy of this one's requirements.
type module struct {
	root  folder
	types map[string][]byte // the files that declare marked types, by name
	tools map[string]string // programs, by import path
}

func newModule(dir, sources string) (*module, error) {
	m := &module{root: folder(dir), types: map[string][]byte{}, tools: map[string]string{}}
	files, _ := filepath.Glob(sources) // the pattern is well-formed
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		// The roots are marked for easyjson alone, since Kiln's code for them lies in another package.
		if mark := "\n//easyjson:json"; bytes.Contains(source, []byte(mark)) {
			m.types[filepath.Base(file)] = bytes.ReplaceAll(source, []byte(mark), []byte("\n//kiln:generate"+mark))
		}
	}
	if len(m.types) == 0 {
		return nil, fmt.Errorf("no types in %s: run this program in its own folder", sources)
	}

	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join("..", name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o666)
		}
		if err != nil {
			return nil, err
		}
	}
	checkout, err := shareddata.Checkout()
	if err != nil {
		return nil, err
	}
	if _, _, err := m.root.run("go", "mod", "edit", "-replace", "github.com/kiln/kiln="+checkout); err != nil {
		return nil, err
	}
	for _, g := range generators {
		program, _, err := m.root.run("go", "tool", "-n", g.tool) // builds it, and says where it is
		if err != nil {
			return nil, err
		}
		m.tools[g.tool] = strings.TrimSpace(program)
	}
	return m, nil
}

// newFolder copies the types to a new path, of which the build cache knows nothing.
func (m *module) newFolder() (folder, error) {
	dir, err := os.MkdirTemp(string(m.root), "types")
	for name, source := range m.types {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), source, 0o666)
		}
	}
	return folder(dir), err
}

func (m *module) generate(f folder, g generator) (time.Duration, error) {
	_, took, err := f.run(m.tools[g.tool], g.args...)
	return took, err
}

type folder string

// run returns a command's output, and how long it took.
func (f folder) run(program string, args ...string) (string, time.Duration, error) {
	var complaints strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = string(f), &complaints
	start := time.Now()
	out, err := cmd.Output()
	if err != nil {
		return "", 0, fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &complaints)
	}
	return string(out), time.Since(start), nil
}
