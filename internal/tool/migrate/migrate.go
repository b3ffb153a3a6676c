// Package migrate moves a module from easyjson and codecgen to Kiln.
//
// Plan works out every change and writes none of them:
//
//   - scan: rewrite imports and go:generate lines, and find the tools' output, which package legacy reads;
//   - check: have package survey learn how each output was made, and look for what running the code could not show;
//   - stage: make the changes in a copy from package module, generate there, and compile the result;
//   - prove: run the old and the new code on the same values, by packages proof and probe.
//
// Package rewrite then makes the changes, all or none.
package migrate

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/module"
	"github.com/kiln/kiln/internal/tool/migrate/query"
	"github.com/kiln/kiln/internal/tool/migrate/survey"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

// A Request is one call of kiln migrate, made in the current directory.
type Request struct {
	Patterns []string
	// Accept makes warnings of what would change on the wire, or cannot be proved to stay.
	Accept bool
}

const (
	kilnModule  = schema.Module
	kilnCommand = kilnModule + "/cmd/kiln"
)

// A run is one migration.
type run struct {
	*survey.Survey
	ctx context.Context

	sources map[string][]*source.File  // the files to migrate, but for the tools' output, by folder
	changes map[string]*rewrite.Change // by path
	builds  module.Builds              // those that some affected file needs
	forks   []string                   // the import paths of those that have been reported
}

// Plan returns the changes that a request calls for, sorted by path. There are none if the log has Failed.
// It runs the module's code, and changes the directory and environment of the process while it runs.
func Plan(ctx context.Context, req Request) ([]*rewrite.Change, *report.Log) {
	log := new(survey.Log)
	changes, err := plan(ctx, req, log)
	if ctx.Err() != nil {
		err = context.Cause(ctx) // any other error is its echo
	}
	if err != nil {
		log.Errorf(token.Position{}, "%v", err)
	}
	level := report.Warning
	if log.Doubts.Failed() && !req.Accept {
		level = report.Error
		log.Errorf(token.Position{}, "the wire format is not proved to stay; mend what follows or, to migrate all the same, add -accept")
	}
	for _, m := range log.Doubts.Messages() {
		log.Add(level, m.Pos, "%s", m.Text)
	}
	if log.Failed() {
		return nil, &log.Log
	}
	return changes, &log.Log
}

func plan(ctx context.Context, req Request, log *survey.Log) ([]*rewrite.Change, error) {
	m, err := module.Find(ctx, req.Patterns)
	if err != nil {
		return nil, err
	}
	r := &run{
		Survey: survey.New(m, log), ctx: ctx,
		sources: map[string][]*source.File{}, changes: map[string]*rewrite.Change{}, builds: module.Builds{{}: nil},
	}
	err = r.steps(r.scan, r.checkBuilds, r.stage, r.reportMentions)
	return slices.SortedFunc(maps.Values(r.changes), func(a, b *rewrite.Change) int { return cmp.Compare(a.Path, b.Path) }), err
}

// steps runs each in turn, until one fails or logs an error, or the user interrupts.
func (r *run) steps(steps ...func() error) error {
	for _, step := range steps {
		if r.Log.Failed() || r.ctx.Err() != nil {
			break
		}
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// checkBuilds surveys the module under each build that an output, or a file that uses a library, needs.
func (r *run) checkBuilds() error {
	if len(r.changes)+len(r.Outputs) == 0 {
		return nil
	}
	for _, o := range r.SortedOutputs() {
		r.prepare(o)
	}
	for _, dir := range r.Module.Dirs {
		for _, file := range r.sources[dir] {
			if r.changes[file.Path] == nil || !importsLibrary(file.Syntax) {
				continue
			}
			if b, found := r.Module.BuildFor(file.Constraint); found {
				r.builds[b] = append(r.builds[b], dir)
			}
		}
	}
	for _, b := range r.builds.Sorted() {
		if r.Log.Failed() {
			break
		}
		if err := r.Check(r.ctx, b, r.builds[b]); err != nil {
			return err
		}
	}
	return nil
}

func importsLibrary(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return legacy.ToolOwning(query.ImportPath(spec)) != nil && spec.Name.String() != "_"
	})
}
