package gen

import (
	"go/token"
	"path/filepath"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/backends"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/report"
)

// render gives f's outputs their content, and type-checks it.
func (r *run) render(f *folder) {
	for _, o := range f.outputs {
		content := r.emit(o)
		r.checkOneofs(o)
		if content == nil {
			continue
		}
		parsed := r.parser.Parse(filepath.Join(f.Path, o.name), content)
		if parsed.Err != nil {
			r.reportBadOutput(o, parsed.Err.Pos, parsed.Err.Msg)
			continue
		}
		if err, failed := o.pkg.CheckOutput(parsed.Syntax)[parsed.Syntax]; failed {
			r.reportBadOutput(o, r.position(err.Pos), err.Msg)
			continue
		}
		o.content, o.parsed = content, parsed
	}
}

// emit returns the source of o, or nil after logging why there is none.
func (r *run) emit(o *output) []byte {
	var formats []string
	illTyped := false
	for _, root := range o.roots {
		formats = append(formats, root.Formats...)
		illTyped = r.reportTypeErrors(o.job.build, root.Pos) || illTyped
	}
	if path, found := o.pkg.ImporterAmong(o.job.imports(formats)); found {
		r.log.Errorf(r.position(o.roots[0].Pos), "generated code imports %s, which imports this package; mark an alias in another package", path)
		return nil
	}
	write := backends.Functions
	if o.part == methodsPart {
		write = emit.Methods
	}
	content, notes := write(emit.File{
		Name:          o.name,
		Header:        o.job.Header(o.constraint()),
		Fset:          r.parser.Fset,
		Package:       o.pkg.Types,
		Roots:         o.roots,
		Dialect:       o.job.Recipe.Dialect,
		Only:          o.job.Recipe.Only,
		StdMarshalers: o.job.Recipe.StdMarshalers,
		Taken:         o.job.folder.Taken(o.pkg.Types.Name()),
		Portable:      o.pkg.Portable(o.constraint()),
		Importable:    o.pkg.Importable,
		Complete:      o.pkg.Complete,
	})
	for _, note := range notes {
		r.note(note)
		if note.Severity == emit.Error {
			r.reportTypeErrors(o.job.build, note.Pos)
		}
	}
	if illTyped {
		return nil
	}
	return content
}

// note logs a note at the level that the flags give it.
func (r *run) note(note emit.Note) {
	level := report.Error
	switch {
	case note.Severity == emit.Warning:
		level = report.Warning
	case note.Severity == emit.Fallback && !r.Strict:
		level = report.Detail
	}
	r.log.Add(level, r.position(note.Pos), "%s", note.Message)
}

// reportTypeErrors logs the errors in the type declaration at pos, and reports whether there are any.
func (r *run) reportTypeErrors(build *load.Build, pos token.Pos) bool {
	errs := build.ErrorsAround(pos)
	for _, err := range errs {
		summary, _, _ := strings.Cut(err.Msg, "\n")
		r.log.Errorf(r.position(err.Pos), "%s", strings.TrimSuffix(summary, ":"))
	}
	return len(errs) > 0
}

func (r *run) reportBadOutput(o *output, at token.Position, message string) {
	r.log.Errorf(r.position(o.roots[0].Pos),
		"the code generated for %s does not compile (line %d: %s); run kiln as `go tool kiln`, so that it matches the runtime, or else report this as a fault in Kiln",
		o.name, at.Line, message)
}
