package harness

import (
	"errors"
	"fmt"
	"go/types"
	"go/version"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/backends"
)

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
	taken := s.folder.Taken(s.pkg.Types.Name())
	return backends.Functions(emit.File{
		Name: generatedFile,
		// The constraint raises the file's language version, in a module that asks for an older one.
		Header:     "//go:build " + version.Lang("go"+kilnGoVersion) + "\n",
		Fset:       s.fset,
		Package:    s.pkg.Types,
		Roots:      []emit.Root{{Type: s.typ, Pos: s.pos, Formats: formats}},
		Taken:      taken,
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
