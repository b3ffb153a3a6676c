package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"go/version"
	"os"
	"path/filepath"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/backends"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gotool"
)

// The files that the overlay adds to the package.
const (
	generatedFile = "kilnbench_kiln_test.go"
	subjectFile   = "kilnbench_subject_test.go"
	// runFile is the last file of the external tests, so its init function runs after all others.
	runFile = "zzzz_kilnbench_run_test.go"
)

const subjectSource = `package %s

import kilnbenchdoor %q

func init() { kilnbenchdoor.Subject = (*%s)(nil) }
`

const runSource = `package %s_test

import (
	kilnbenchdoor %q
	_ %q
)

func init() { kilnbenchdoor.Run() }
`

// build returns the path of the program that measures the subject.
func build(ctx context.Context, scratch string, s *subject, tags string) (program string, err error) {
	overlay, err := writeOverlay(scratch, s)
	if err != nil {
		return "", err
	}
	program = filepath.Join(scratch, "trial.exe") // Windows needs the extension, and others do not mind it
	args := []string{"test", "-c", "-vet=off", "-pgo=off", "-ldflags=-w", "-overlay=" + overlay, "-o=" + program}
	if tags != "" {
		args = append(args, "-tags="+tags)
	}
	if _, err := gotool.Run(ctx, append(args, s.folder.Path)...); err != nil {
		return "", fmt.Errorf("building the benchmark failed:\n%w", err)
	}
	return program, nil
}

// writeOverlay adds the program's files to the package, and hides the tests that the subject does not need.
func writeOverlay(scratch string, s *subject) (path string, err error) {
	generated, err := s.generate()
	if err != nil {
		return "", err
	}
	replace := map[string]string{}
	for _, file := range s.folder.Sources {
		if s.folder.Role(file) > s.role {
			replace[file.Path] = ""
		}
	}
	for _, old := range s.folder.Outputs {
		if strings.HasSuffix(old.Path, "_test.go") && s.role != source.ExternalTest {
			replace[old.Path] = ""
		}
	}

	tested, testedPath := s.pkg.Types.Name(), s.pkg.Types.Path()
	if s.role == source.ExternalTest {
		tested, testedPath = strings.TrimSuffix(tested, "_test"), strings.TrimSuffix(testedPath, "_test")
	}
	for name, content := range map[string][]byte{
		generatedFile: generated,
		subjectFile:   fmt.Appendf(nil, subjectSource, s.pkg.Types.Name(), doorPath, s.expression),
		runFile:       fmt.Appendf(nil, runSource, tested, doorPath, testedPath),
	} {
		stored := filepath.Join(scratch, name)
		replace[filepath.Join(s.folder.Path, name)] = stored
		err = errors.Join(err, os.WriteFile(stored, content, 0o600))
	}
	text, errText := json.Marshal(struct{ Replace map[string]string }{replace})
	path = filepath.Join(scratch, "overlay.json")
	return path, errors.Join(err, errText, os.WriteFile(path, text, 0o600))
}

// generate returns Kiln's code for the subject, in every format that takes it.
// The trial finds out why any other does not.
func (s *subject) generate() ([]byte, error) {
	var formats []string
	for _, format := range trial.Formats() {
		if code, notes := s.emit(format); code != nil {
			formats = append(formats, format)
		} else if format == schema.JSON.Name {
			return nil, s.explain(notes) // the samples could not be read
		}
	}
	code, notes := s.emit(formats...)
	if code == nil {
		return nil, s.explain(notes)
	}
	return code, nil
}

func (s *subject) emit(formats ...string) ([]byte, []emit.Note) {
	return backends.Functions(emit.File{
		Name: generatedFile,
		// The constraint raises the file's language version, in a module that asks for an older one.
		Header:     "//go:build " + version.Lang("go"+kilnGoVersion) + "\n",
		Fset:       s.fset,
		Package:    s.pkg.Types,
		Roots:      []emit.Root{{Type: s.typ, Pos: s.pos, Formats: formats}},
		Taken:      s.folder.Taken(s.pkg.Types.Name()),
		Portable:   func(types.Object) bool { return true }, // there is only this build
		Importable: s.pkg.Importable,
	})
}

// explain lists the errors among the notes, each after the type error that causes it.
func (s *subject) explain(notes []emit.Note) error {
	var errs []error
	for _, note := range notes {
		if note.Severity != emit.Error {
			continue
		}
		if causes := s.build.ErrorsAround(note.Pos); len(causes) > 0 {
			errs = append(errs, causes[0])
		}
		errs = append(errs, fmt.Errorf("%v: %s", s.fset.Position(note.Pos), note.Message))
	}
	return errors.Join(errs...)
}
