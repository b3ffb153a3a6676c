package harness

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"go/version"
	"path/filepath"
	"strings"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/schema"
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

import kilnbenchbridge %q

func init() { kilnbenchbridge.Subject = (*%s)(nil) }
`

const runSource = `package %s_test

import (
	kilnbenchbridge %q
	_ %q
)

func init() { kilnbenchbridge.Run() }
`

// buildProgram returns the path of the program that measures the subject.
func (s *subject) buildProgram(ctx context.Context, scratch, tags string) (string, error) {
	generated, err := s.generate()
	if err != nil {
		return "", err
	}
	tested, testedPath := s.pkg.Types.Name(), s.pkg.Types.Path()
	if s.role == source.ExternalTest {
		tested, testedPath = strings.TrimSuffix(tested, "_test"), strings.TrimSuffix(testedPath, "_test")
	}
	dir := s.folder.Path
	overlay := gotool.Overlay{
		filepath.Join(dir, generatedFile): generated,
		filepath.Join(dir, subjectFile):   fmt.Appendf(nil, subjectSource, s.pkg.Types.Name(), bridgePath, s.expression),
		filepath.Join(dir, runFile):       fmt.Appendf(nil, runSource, tested, bridgePath, testedPath),
	}
	// The tests that the subject does not need are hidden, so they need not compile.
	for _, file := range s.folder.Sources {
		if s.folder.Role(file) > s.role {
			overlay[file.Path] = nil
		}
	}
	for _, old := range s.folder.Outputs {
		if strings.HasSuffix(old.Path, "_test.go") && s.role != source.ExternalTest {
			overlay[old.Path] = nil
		}
	}

	args := []string{"-pgo=off", "-ldflags=-w"}
	if tags != "" { // with none, those of GOFLAGS hold
		args = append(args, "-tags="+tags)
	}
	program, err := gotool.BuildTest(ctx, "", nil, overlay, scratch, append(args, dir)...)
	if err != nil {
		return "", fmt.Errorf("building the benchmark failed:\n%w", err)
	}
	return program, nil
}

// generate returns Kiln's code for the subject, in every format that takes it.
// The trial finds out why any other does not.
func (s *subject) generate() ([]byte, error) {
	var formats []string
	for _, format := range catalog.Names() {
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
		Complete:   s.pkg.Complete,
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
